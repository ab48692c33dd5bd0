package dev.belay.itests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;

/** How a process ended. */
public record Result(int exit, String out, String err) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Fails the test unless the process exited 0. */
    public Result ok() {
        assertThat(exit).as("exit status; standard error was:%n%s", err).isZero();
        return this;
    }

    public JsonNode json() {
        try {
            return JSON.readTree(out);
        } catch (IOException e) {
            throw new AssertionError("not JSON: " + out, e);
        }
    }
}
