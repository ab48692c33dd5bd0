package dev.belay.cli.shared;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.belay.api.JobKey;
import dev.belay.api.Level;
import dev.belay.spi.Durations;
import dev.belay.spi.PolicySpec;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;

/**
 * JSON as scripts get it: instants in ISO 8601, durations in seconds, an empty optional as null, and enums in lower
 * case but for {@link Level}.
 */
public final class Json {
    private static final ObjectWriter WRITER = JsonMapper.builder()
            .addModules(new Jdk8Module(), new JavaTimeModule(), forms())
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS, SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .build()
            .writerWithDefaultPrettyPrinter();

    private Json() {}

    public static String write(Object value) {
        try {
            return WRITER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    private static SimpleModule forms() {
        return new SimpleModule()
                .addSerializer(Enum.class, as(value -> TextTable.word((Enum<?>) value)))
                .addSerializer(Duration.class, as(Json::seconds))
                .addSerializer(Path.class, as(Object::toString))
                .addSerializer(JobKey.class, as(Object::toString))
                .addSerializer(PolicySpec.class, as(Object::toString));
    }

    private static Object seconds(Duration duration) {
        if (duration.toNanosPart() == 0) {
            return duration.toSeconds();
        }
        return Durations.toSeconds(duration);
    }

    private static <T> JsonSerializer<T> as(Function<T, Object> form) {
        return new JsonSerializer<>() {
            @Override
            public void serialize(T value, JsonGenerator out, SerializerProvider provider) throws IOException {
                provider.defaultSerializeValue(form.apply(value), out);
            }
        };
    }
}
