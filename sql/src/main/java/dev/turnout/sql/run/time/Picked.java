package dev.turnout.sql.run.time;

import dev.turnout.sql.format.Texts;
import dev.turnout.sql.run.Tuple;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * {@code FIRST_VALUE}, {@code LAST_VALUE}, {@code MIN} and {@code MAX}. The state is the text of the value.
 */
public record Picked(Which which, int column, DataType type, boolean ignoresNulls) implements Fold<String> {
    public enum Which {
        FIRST,
        LAST,
        MIN,
        MAX
    }

    @Override
    public @Nullable String of(Tuple row) {
        Object value = row.values()[column];
        return value == null && ignoresNulls ? null : Texts.toText(value, type);
    }

    @Override
    public String then(String earlier, String later) {
        boolean stays =
                switch (which) {
                    case FIRST -> true;
                    case LAST -> false;
                    case MIN, MAX ->
                        (TypeUtils.getInterpretedOrdering(type).compare(result(earlier), result(later)) < 0)
                                == (which == Which.MIN);
                };
        return stays ? earlier : later;
    }

    @Override
    public @Nullable Object result(@Nullable String state) {
        return state == null ? null : Texts.fromText(state, type);
    }

    @Override
    public String write(String state) {
        return state;
    }

    @Override
    public String read(String text) {
        return text;
    }
}
