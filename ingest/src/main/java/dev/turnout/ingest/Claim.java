package dev.turnout.ingest;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** Takes records before the built-in sources see them. */
public interface Claim {
    Claim NONE = json -> Optional.empty();

    /**
     * Empty to leave it to the built-in sources.
     *
     * @throws UnreadableException if it is a reject
     */
    Optional<Item> of(byte[] json);

    /** Whether a file that looks like a dump of Kafka messages is read all the same. */
    default boolean readsDumps() {
        return false;
    }

    /** A claim that reads CSV too. */
    interface OfTables extends Claim {
        Rows rows(String file, InputStream text) throws IOException;

        /** Empty unless each line has a key before its value; the text is then left where it was. */
        Optional<Rows> keyed(String file, InputStream text) throws IOException;
    }

    interface Rows {
        /** Empty at the end. */
        Optional<Item> next() throws IOException;
    }
}
