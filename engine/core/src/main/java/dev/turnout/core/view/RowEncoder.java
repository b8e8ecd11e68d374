package dev.turnout.core.view;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Turns the {@code world} rows of a view into the records of its topic. */
public interface RowEncoder extends Serializable {
    /**
     * Where the message that a row of a stream stems from stood in its topic.
     *
     * @param order sorts the rows of one partition as their messages came
     * @param rowTime epoch milliseconds
     */
    record Place(int partition, String order, long rowTime) {}

    String view();

    String topic();

    /** Null for a message without a key. */
    byte @Nullable [] key(ViewRow row);

    byte[] value(ViewRow row);

    /** For a topic whose keys repeat, and which is not compacted: the header that tells a row from the others. */
    default @Nullable String identity(String rowKey) {
        return null;
    }

    /** Null unless the view is one of a stream. */
    default @Nullable Place place(String rowKey) {
        return null;
    }

    /** Whether other programs write to its topic too. Turnout reads theirs, and takes its own records there for copies. */
    default boolean sharesTopic() {
        return false;
    }

    /** False for a row that such a topic has already, since it was read from there. */
    default boolean writes(String rowKey) {
        return true;
    }

    default boolean isCompacted() {
        return true;
    }

    /** Whether a value has the form of those that it writes. */
    boolean resembles(byte[] value);
}
