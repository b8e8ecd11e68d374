package dev.turnout.sql.lower;

import dev.turnout.sql.analyse.Kind;
import dev.turnout.sql.analyse.Read;
import dev.turnout.sql.format.Serde;
import dev.turnout.sql.format.WindowKey;
import dev.turnout.sql.run.Outlet;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What can stand in {@code FROM}: a stream or a table over a topic, a built-in table, or a view.
 *
 * @param schema its columns, and then those that {@code *} leaves out, such as {@code ROWTIME}
 * @param keys which columns are its key. Of a window's, the last two are its start and its end
 * @param level the last level of operators that its rows come through
 * @param step its node in the pipeline's graph
 * @param part its name in the plan's {@link dev.turnout.core.plan.Lineage}
 * @param topic for a stream, the topic of the messages that its rows stem from; else null
 * @param timedBy the declared column that its ROWTIME is read from; else null
 */
public record Relation(
        String name,
        StructType schema,
        int visible,
        List<Integer> keys,
        Kind kind,
        int level,
        Outlet rows,
        Serde.Format keyFormat,
        Serde.Format valueFormat,
        String step,
        String part,
        @Nullable String topic,
        @Nullable String timedBy,
        WindowKey window)
        implements Read.Input {
    static final String ROWTIME = "ROWTIME";

    boolean isTimed() {
        return schema.size() > visible;
    }

    public StructType columns() {
        return new StructType(Arrays.copyOf(schema.fields(), visible));
    }

    /** The columns and then the hidden ones, which give way to a column of the same name. */
    static StructType withHidden(StructType columns, String... hidden) {
        StructType schema = columns;
        for (String name : hidden) {
            schema = schema.add(
                    Stream.of(columns.fieldNames()).anyMatch(name::equalsIgnoreCase) ? name + " " : name,
                    DataTypes.LongType);
        }
        return schema;
    }
}
