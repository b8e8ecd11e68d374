package dev.turnout.sql.run.aggregate;

import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.format.Texts;
import dev.turnout.sql.run.Tuple;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * {@code LATEST_BY_OFFSET} and {@code EARLIEST_BY_OFFSET}. Offsets order the messages of a partition. The last, or the
 * first, of each partition then compete by timestamp.
 */
public final class ByOffset extends Shortlisted {
    private static final long serialVersionUID = 1;

    private final DataType type;
    private final boolean earliest;
    private final boolean ignoresNulls;

    public ByOffset(Slots slots, boolean onlyGrows, DataType type, boolean earliest, boolean ignoresNulls) {
        super(slots, onlyGrows);
        this.type = type;
        this.earliest = earliest;
        this.ignoresNulls = ignoresNulls;
    }

    @Override
    @Nullable
    String element(@Nullable Object[] values, String id) {
        return values[0] == null && ignoresNulls ? null : Texts.toText(values[0], type) + ViewShape.SEPARATOR + id;
    }

    @Override
    List<String> candidates(Map<String, Long> elements) {
        BinaryOperator<String> better = BinaryOperator.minBy(bestFirst(element -> Tuple.offsetIn(idIn(element))));
        return elements.keySet().stream()
                .collect(Collectors.toMap(element -> Tuple.partitionIn(idIn(element)), element -> element, better))
                .values()
                .stream()
                .sorted(bestFirst(ByOffset::idIn))
                .toList();
    }

    private Comparator<String> bestFirst(Function<String, String> place) {
        return earliest
                ? Comparator.comparing(place)
                : Comparator.comparing(place).reversed();
    }

    private static String idIn(String element) {
        return element.substring(element.indexOf(0) + 1);
    }

    @Override
    @Nullable
    Object resultOf(List<String> candidates) {
        return candidates.isEmpty() ? null : Texts.fromText(candidates.get(0).split(ViewShape.SEPARATOR, 2)[0], type);
    }
}
