package dev.turnout.sql.run.aggregate;

import static java.util.stream.Collectors.joining;

import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.format.Texts;
import dev.turnout.sql.run.Tuple;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * The order in which rows of a stream came. Offsets order those of a partition, and the next of each partition compete by timestamp.
 * An element is a value's text, a separator and its row's id.
 *
 * @param topic that of the rows; empty if they are of several, and null if of none, when their ids order them
 */
public record Arrivals(@Nullable String topic) implements Serializable {
    private static final Pattern BRANCH = Pattern.compile("\\+\\d+");

    static String element(String value, String id) {
        return value + ViewShape.SEPARATOR + id;
    }

    static @Nullable Object valueIn(String element, DataType type) {
        return Texts.fromText(element, 0, element.indexOf(0), type);
    }

    private static String idIn(String element) {
        return element.substring(element.indexOf(0) + 1);
    }

    /** From the first on, or from the last back, and of each partition at most so many. */
    List<String> ordered(Collection<String> elements, boolean forward, int most) {
        Comparator<String> byId = Comparator.comparing(Arrivals::idIn);
        Comparator<String> byOffset =
                topic == null ? byId : Comparator.comparing(element -> Tuple.offsetIn(idIn(element)));
        PriorityQueue<Deque<String>> partitions =
                new PriorityQueue<>(Comparator.comparing(Deque::element, forward ? byId : byId.reversed()));
        elements.stream()
                .collect(Collectors.groupingBy(this::partition))
                .values()
                .forEach(its -> partitions.add(its.stream()
                        .sorted(forward ? byOffset : byOffset.reversed())
                        .limit(most)
                        .collect(Collectors.toCollection(ArrayDeque::new))));
        List<String> ordered = new ArrayList<>();
        while (!partitions.isEmpty()) {
            Deque<String> next = partitions.remove();
            ordered.add(next.remove());
            if (!next.isEmpty()) {
                partitions.add(next);
            }
        }
        return ordered;
    }

    /** A union marks the rows of each of its branches. */
    private String partition(String element) {
        String id = idIn(element);
        return topic == null
                ? ""
                : Tuple.partitionIn(id)
                        + (topic.isEmpty()
                                ? BRANCH.matcher(id)
                                        .results()
                                        .map(MatchResult::group)
                                        .collect(joining())
                                : "");
    }
}
