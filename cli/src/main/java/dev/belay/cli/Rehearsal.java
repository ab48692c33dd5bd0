package dev.belay.cli;

import dev.belay.cli.shared.Home;
import dev.belay.client.agent.Sockets;
import dev.belay.launcher.agent.Agent;
import dev.belay.runtime.Folders;
import dev.belay.runtime.Settings;
import java.io.IOException;

/** Loads the classes that commands usually need, for the script's class archive. It runs in a scratch home and folder. */
public final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] arguments) throws IOException {
        Logging.configure(false);
        Settings settings = Home.settings();
        Agent agent = Agent.start(settings);
        try (agent) {
            Main.execute("run", "--state", "state", "--", "sh", "-c", "echo > state; exit 1");
            Main.execute("run", "--", "true");
            Main.execute("jobs");
            Main.execute("jobs", "--json");
        } finally {
            Folders.deleteTree(Sockets.folder(settings.home()));
        }
    }
}
