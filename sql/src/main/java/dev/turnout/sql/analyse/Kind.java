package dev.turnout.sql.analyse;

/** What tells the rows of a relation apart. */
public enum Kind {
    /** Each row stems from one message. */
    STREAM,
    /** No two rows have the same key. */
    TABLE,
    /** A table with a row for each key in each window. */
    WINDOWED,
    /** Any other rows, such as a table's that were exploded, or given another key. */
    LIST;

    public boolean isKeyed() {
        return this == TABLE || this == WINDOWED;
    }

    Kind unkeyed() {
        return this == STREAM ? STREAM : LIST;
    }
}
