package dev.turnout.sql;

import dev.turnout.core.entity.Fact;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** What can stand in {@code FROM}. */
interface Relation<T extends Fact> extends Serializable {
    Class<T> input();

    StructType schema();

    /** Null if the fact belongs to another table. */
    @Nullable
    InternalRow row(T fact);
}
