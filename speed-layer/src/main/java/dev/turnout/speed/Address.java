package dev.turnout.speed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.turnout.core.view.RowEncoder;
import dev.turnout.core.view.ViewRow;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Which row of a view a record of its topic is about. Spark cannot group by an array, so the key's bytes are one
 * character each.
 *
 * @param identity the value of the header {@link Headers#ROW}, on a topic whose keys repeat
 */
record Address(String topic, @Nullable String key, @Nullable String identity) implements Serializable {
    static Address of(RowEncoder output, ViewRow row) {
        return of(output.topic(), output.key(row), output.identity(row.key()));
    }

    static Address of(String topic, byte @Nullable [] key, @Nullable String identity) {
        return new Address(topic, key == null ? null : new String(key, ISO_8859_1), identity);
    }
}
