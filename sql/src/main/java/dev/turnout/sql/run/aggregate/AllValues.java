package dev.turnout.sql.run.aggregate;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.view.Tally;
import dev.turnout.sql.format.Texts;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** {@code COLLECT_SET}, {@code HISTOGRAM}, {@code PERCENTILE} and {@code MEDIAN}. The group itself counts how often it has each value. */
public record AllValues(char mark, DataType type, Summary summary) implements Aggregator {
    /** Makes the result from each distinct value and its count, in ascending order. */
    public interface Summary extends Serializable {
        @Nullable
        Object of(List<Map.Entry<Object, Long>> values);
    }

    public static AllValues set(Slots slots, DataType type) {
        return new AllValues(
                slots.takeMark(),
                type,
                values -> new GenericArrayData(
                        values.stream().map(Map.Entry::getKey).toArray()));
    }

    /**
     * Interpolates between the two nearest values, as {@code PERCENTILE_CONT} does.
     *
     * @param asList whether the result is an array, with one number for each fraction
     */
    public static AllValues percentiles(
            Slots slots, DataType type, List<Double> fractions, boolean asList, boolean descending) {
        return new AllValues(slots.takeMark(), type, values -> {
            if (values.isEmpty()) {
                return null;
            }
            List<Map.Entry<Object, Long>> ordered = new ArrayList<>(values);
            if (descending) {
                Collections.reverse(ordered);
            }
            Object[] results = fractions.stream()
                    .map(fraction -> percentile(ordered, fraction))
                    .toArray();
            return asList ? new GenericArrayData(results) : results[0];
        });
    }

    private static double percentile(List<Map.Entry<Object, Long>> values, double fraction) {
        double position = (values.stream().mapToLong(Map.Entry::getValue).sum() - 1) * fraction;
        double lower = valueAt(values, (long) Math.floor(position));
        double upper = valueAt(values, (long) Math.ceil(position));
        return lower == upper
                ? lower
                : (Math.ceil(position) - position) * lower + (position - Math.floor(position)) * upper;
    }

    private static double valueAt(List<Map.Entry<Object, Long>> values, long position) {
        int at = 0;
        for (long passed = values.get(0).getValue();
                passed <= position;
                passed += values.get(at).getValue()) {
            at++;
        }
        Object value = values.get(at).getKey();
        return value instanceof org.apache.spark.sql.types.Decimal decimal
                ? decimal.toDouble()
                : ((Number) value).doubleValue();
    }

    @Override
    public void add(@Nullable Object[] values, String id, Contribution to) {
        if (values[0] != null) {
            to.group().withElement(mark + Texts.toText(values[0], type));
        }
    }

    @Override
    public @Nullable Object result(Tally group) {
        Comparator<Object> order = TypeUtils.getInterpretedOrdering(type);
        return summary.of(group.elements(mark).entrySet().stream()
                .map(value -> Map.entry(requireNonNull(Texts.fromText(value.getKey(), type)), value.getValue()))
                .sorted(Map.Entry.comparingByKey(order))
                .toList());
    }

    public static AllValues histogram(Slots slots, DataType type) {
        return new AllValues(
                slots.takeMark(),
                type,
                values -> new ArrayBasedMapData(
                        new GenericArrayData(
                                values.stream().map(Map.Entry::getKey).toArray()),
                        new GenericArrayData(
                                values.stream().map(Map.Entry::getValue).toArray())));
    }
}
