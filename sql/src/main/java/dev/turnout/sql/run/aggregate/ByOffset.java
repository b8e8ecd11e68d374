package dev.turnout.sql.run.aggregate;

import dev.turnout.sql.format.Texts;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** {@code LATEST_BY_OFFSET} and {@code EARLIEST_BY_OFFSET}, of one value or of several. */
public final class ByOffset extends Shortlisted {
    private static final long serialVersionUID = 1;

    private final DataType type;
    private final Arrivals arrivals;
    private final Wanted wanted;

    /**
     * Which values are asked for.
     *
     * @param listed how many values an array is to have; 0 for one by itself
     */
    public record Wanted(boolean earliest, int listed, boolean ignoresNulls) implements Serializable {}

    public ByOffset(Slots slots, boolean onlyGrows, DataType type, Arrivals arrivals, Wanted wanted) {
        super(slots, onlyGrows);
        this.type = type;
        this.arrivals = arrivals;
        this.wanted = wanted;
    }

    @Override
    @Nullable
    String element(@Nullable Object[] values, String id) {
        return values[0] == null && wanted.ignoresNulls ? null : Arrivals.element(Texts.toText(values[0], type), id);
    }

    @Override
    List<String> candidates(Map<String, Long> elements) {
        return arrivals.ordered(elements.keySet(), wanted.earliest, Math.max(1, wanted.listed));
    }

    @Override
    @Nullable
    Object resultOf(List<String> candidates) {
        if (wanted.listed == 0) {
            return candidates.isEmpty() ? null : Arrivals.valueIn(candidates.get(0), type);
        }
        Object[] values = new Object[Math.min(wanted.listed, candidates.size())];
        Arrays.setAll(values, i -> Arrivals.valueIn(candidates.get(wanted.earliest ? i : values.length - 1 - i), type));
        return new GenericArrayData(values);
    }
}
