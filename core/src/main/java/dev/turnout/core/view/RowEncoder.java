package dev.turnout.core.view;

import java.io.Serializable;

/** Turns the {@code world} rows of a view into the records of a compacted topic. */
public interface RowEncoder extends Serializable {
    String view();

    String topic();

    byte[] key(String rowKey);

    byte[] value(ViewRow row);
}
