package dev.turnout.core.plan;

import dev.turnout.api.Source;
import dev.turnout.core.isolation.Outage;
import dev.turnout.core.record.Envelope;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Which views stem from which topics, sources and other views. Each of those is a <em>part</em>, named as here. */
public final class Lineage {
    private static final String VIEW = "view ";

    private final Map<String, Set<String>> readers = new HashMap<>();

    public static String view(String name) {
        return VIEW + name;
    }

    public static String topic(String name) {
        return "topic " + name;
    }

    /** A stream or table in SQL may have the name of a source in Java. */
    public static String source(Source<?> source) {
        return (source.topics().containsKey(Envelope.DECLARED) ? "the declaration " : "source ") + source.name();
    }

    public void add(String input, String reader) {
        readers.computeIfAbsent(input, same -> new HashSet<>()).add(reader);
    }

    /** The names of the views among these parts, and of all that stem from them. */
    public List<String> viewsFrom(Collection<String> parts) {
        Set<String> reached = new TreeSet<>(parts);
        Deque<String> unread = new ArrayDeque<>(parts);
        while (!unread.isEmpty()) {
            readers.getOrDefault(unread.remove(), Set.of()).stream()
                    .filter(reached::add)
                    .forEach(unread::add);
        }
        return reached.stream()
                .filter(part -> part.startsWith(VIEW))
                .map(part -> part.substring(VIEW.length()))
                .toList();
    }

    public List<String> viewsFromTopics(Collection<String> topics) {
        return viewsFrom(topics.stream().map(Lineage::topic).toList());
    }

    /** The same failure, or if an outage caused it, one that names the views that it affects. */
    public Throwable explain(Throwable failure) {
        return Outage.behind(failure)
                .<Throwable>map(outage -> new Outage.Failure(outage.of(viewsFrom(List.of(outage.part())))))
                .orElse(failure);
    }
}
