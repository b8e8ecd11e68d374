package dev.turnout.sql;

import dev.turnout.core.entity.Fact;
import org.jspecify.annotations.Nullable;
import java.io.Serializable;
import org.apache.spark.sql.types.StructType;

import org.apache.spark.sql.catalyst.InternalRow;

/** What can stand in {@code FROM}. */
interface Relation<T extends Fact> extends Serializable {
    Class<T> input();

    StructType schema();

    /** Null if the fact belongs to another table. */
    @Nullable InternalRow row(T fact);
}
