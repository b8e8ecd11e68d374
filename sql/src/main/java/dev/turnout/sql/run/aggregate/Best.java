package dev.turnout.sql.run.aggregate;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.format.Texts;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * {@code MIN}, {@code MAX}, {@code MIN_BY}, {@code MAX_BY}, {@code TOPK} and {@code TOPKDISTINCT}. The last argument
 * gives the order, and the first the result. Rows that tie are ordered by the text of their result.
 */
public final class Best extends Shortlisted {
    private static final long serialVersionUID = 1;

    private final List<DataType> types;
    private final boolean least;
    private final int listed;
    private final boolean repeats;

    private Best(Slots slots, boolean onlyGrows, List<DataType> types, boolean least, int listed, boolean repeats) {
        super(slots, onlyGrows);
        this.types = types;
        this.least = least;
        this.listed = listed;
        this.repeats = repeats;
    }

    public static Best one(Slots slots, boolean onlyGrows, List<DataType> types, boolean least) {
        return new Best(slots, onlyGrows, types, least, 0, false);
    }

    /**
     * The greatest values, as an array.
     *
     * @param repeats whether a value is listed as often as it occurs */
    public static Best list(Slots slots, boolean onlyGrows, DataType type, int length, boolean repeats) {
        return new Best(slots, onlyGrows, List.of(type), false, length, repeats);
    }

    @Override
    @Nullable
    String element(@Nullable Object[] values, String id) {
        int last = values.length - 1;
        if (values[last] == null) {
            return null;
        }
        String order = Texts.toText(values[last], types.get(last));
        return last == 0 ? order : Texts.toText(values[0], types.get(0)) + ViewShape.SEPARATOR + order;
    }

    @Override
    List<String> candidates(Map<String, Long> elements) {
        DataType type = types.get(types.size() - 1);
        Comparator<Object> byValue = TypeUtils.getInterpretedOrdering(type);
        if (listed == 0) {
            return best(elements.keySet(), type, byValue);
        }
        Comparator<Map.Entry<Object, String>> ascending =
                Map.Entry.<Object, String>comparingByKey(byValue).thenComparing(Map.Entry::getValue);
        Comparator<Map.Entry<Object, String>> bestFirst = least ? ascending : ascending.reversed();
        Stream<Map.Entry<Object, String>> values =
                elements.keySet().stream().map(text -> Map.entry(orderIn(text, type), text));

        return values.sorted(bestFirst)
                .map(Map.Entry::getValue)
                .flatMap(text -> Stream.generate(() -> text)
                        .limit(repeats ? Math.min(listed, elements.getOrDefault(text, 0L)) : 1))
                .limit(listed)
                .toList();
    }

    private static Object orderIn(String element, DataType type) {
        return requireNonNull(Texts.fromText(element, element.indexOf(0) + 1, element.length(), type));
    }

    private List<String> best(Set<String> elements, DataType type, Comparator<Object> byValue) {
        String best = null;
        Object bestValue = null;
        for (String element : elements) {
            Object value = orderIn(element, type);
            int order = best == null ? 0 : byValue.compare(value, bestValue);
            if (best == null || (order != 0 ? order : element.compareTo(best)) < 0 == least) {
                best = element;
                bestValue = value;
            }
        }
        return best == null ? List.of() : List.of(best);
    }

    @Override
    @Nullable
    Object resultOf(List<String> candidates) {
        Object[] values = candidates.stream()
                .map(text -> Texts.fromText(text.split(ViewShape.SEPARATOR, 2)[0], types.get(0)))
                .toArray();
        return listed > 0 ? new GenericArrayData(values) : values.length == 0 ? null : values[0];
    }
}
