package dev.turnout.serving;

import static java.util.stream.Collectors.joining;

import dev.turnout.api.Labels;
import dev.turnout.api.Times;
import dev.turnout.core.UsageException;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.settings.Extra;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A read of one view, as the command line and the API both ask for it.
 *
 * @param top how many rows; {@link #ALL} for every one
 * @param window a recent span such as 24h, or null for all time
 * @param until where the window ends, in epoch milliseconds; null for the newest data
 * @param compare whether to put the window before it beside it
 */
public record Query(
        String view,
        String scope,
        @Nullable String key,
        int top,
        @Nullable String window,
        boolean trending,
        boolean series,
        @Nullable Long until,
        boolean compare) {
    public static final int ALL = Integer.MAX_VALUE;
    public static final int DEFAULT_TOP = 20;

    public Query {
        if (top < 1) {
            throw new UsageException("top must be 1 or more");
        }
        if ((series || compare) && trending) {
            throw new UsageException("trending goes with neither a series nor compare");
        }
        if (scope.length() > 2000 || (key != null && key.length() > 4000)) {
            throw new UsageException("the scope or the key is longer than any that can exist");
        }
    }

    public Query(
            String view,
            String scope,
            @Nullable String key,
            int top,
            @Nullable String window,
            boolean trending,
            boolean series) {
        this(view, scope, key, top, window, trending, series, null, false);
    }

    /** Reads {@code until} as a record's time is read. */
    public static @Nullable Long instant(@Nullable String text) {
        if (text == null) {
            return null;
        }
        String time = text.strip();
        return (time.matches("\\d{9,17}")
                        ? Times.ofEpoch(Long.valueOf(time))
                        : time.isEmpty() ? OptionalLong.empty() : Times.ofDate(time))
                .stream()
                        .filter(millis -> millis > 0)
                        .findFirst()
                        .orElseThrow(() -> new UsageException(
                                "until is a time after 1970, such as 2017-05-02 or 2017-05-02T12:00Z; not \""
                                        + Labels.shortened(text, 40) + "\""));
    }

    public static Query top(String view, String scope, int top) {
        return new Query(view, scope, null, top, null, false, false);
    }

    public ViewShape shapeAmong(List<ViewShape> views) {
        return views.stream()
                .filter(shape -> shape.name().equalsIgnoreCase(view))
                .findFirst()
                .orElseThrow(() -> new UnknownViewException(view, views));
    }

    boolean isTopWithin(int depth) {
        return key == null && !isTimed() && top <= depth;
    }

    public boolean isTimed() {
        return window != null || trending || series || until != null || compare;
    }

    /** Fails if it asks for what is switched off, since no rows would be a wrong answer. */
    public void requireKept(ViewShape shape, Set<Extra> without) {
        for (Extra extra : without) {
            if (extra == Extra.TRENDS
                    ? isTimed() && shape.grain() == ViewShape.Grain.KEY
                    : view.equalsIgnoreCase(extra.key())) {
                throw new UsageException(
                        "%s are switched off: set views.%1$s = true, and run a batch".formatted(extra.key()));
            }
        }
    }

    public Answer answerFrom(Rows rows, List<ViewShape> views) {
        ViewShape shape = shapeAmong(views);
        String storedScope = storedScope(shape);
        String storedKey = key == null ? null : storedKey(shape, key);
        if (shape.grain() != ViewShape.Grain.KEY
                && window == null
                && !trending
                && !compare
                && (series || until != null || storedKey != null)) {
            return new Answer(shape.allColumns(), inOrderOfTime(rows, shape, storedScope, storedKey));
        }
        if (isTimed()) {
            Trend trend = shape.trend()
                    .orElseThrow(() -> new UsageException(shape.name() + " is not counted over time; these are: "
                            + views.stream()
                                    .filter(other -> other.trend().isPresent())
                                    .map(ViewShape::name)
                                    .collect(joining(", "))));
            if (series && key == null) {
                throw new UsageException("a series needs a key");
            }
            return new TrendReader(trend, rows, until).answer(this, storedScope, storedKey);
        }
        return new Answer(
                shape.allColumns(),
                storedKey == null
                        ? rows.top(shape, storedScope, top)
                        : rows.get(shape.name(), storedScope, storedKey).stream()
                                .toList());
    }

    /** The latest windows or messages, of one key or of all, oldest first. It scans the scope, in bounded memory. */
    private List<ViewRow> inOrderOfTime(Rows rows, ViewShape shape, String storedScope, @Nullable String storedKey) {
        Comparator<ViewRow> order = Comparator.comparingLong((ViewRow row) -> time(shape, row.key()))
                .thenComparing(ViewRow::key, ViewRow::compareKeys);
        PriorityQueue<ViewRow> latest = new PriorityQueue<>(order);
        rows.scan(shape.name(), storedScope, row -> {
            if ((until == null || time(shape, row.key()) < until)
                    && (storedKey == null
                            || (row.key() + ViewShape.SEPARATOR).startsWith(storedKey + ViewShape.SEPARATOR))) {
                latest.add(row);
                if (latest.size() > top) {
                    latest.remove();
                }
            }
        });
        return latest.stream().sorted(order).toList();
    }

    /** A window's start, or the time with which a message's identity starts; 0 for a row that stems from no message. */
    private static long time(ViewShape shape, String key) {
        String[] parts = key.split(ViewShape.SEPARATOR, -1);
        String last = parts[parts.length - 1];
        return shape.grain() == ViewShape.Grain.WINDOW
                ? Long.parseLong(parts[parts.length - 2])
                : last.matches("(?s)\\d{15}\\..*") ? Long.parseLong(last, 0, 15, 10) : 0;
    }

    /** Scopes are taken in any letter case. */
    public String storedScope(ViewShape shape) {
        String[] parts = scope.strip().split(":", 2);
        String kind = parts[0].toLowerCase(Locale.ROOT);
        if (parts.length == 1 ? !kind.equals(Scopes.WORLD) : !shape.scopes().contains(kind) || parts[1].isEmpty()) {
            throw new UsageException("%s has no scope \"%s\"; it has %s"
                    .formatted(
                            shape.name(),
                            scope,
                            Stream.concat(
                                            Stream.of(Scopes.WORLD),
                                            shape.scopes().stream()
                                                    .map(name -> name + ":"
                                                            + (name.equals("topic")
                                                                    ? "URLKEY"
                                                                    : name.equals("category") ? "SHORTNAME" : "XX")))
                                    .collect(joining(", "))));
        }
        return parts.length == 1
                ? Scopes.WORLD
                : kind + ":" + shape.spelling(kind + ":").of(parts[1]);
    }

    static String storedKey(ViewShape shape, String key) {
        int least = shape.keys().size() - (shape.grain() == ViewShape.Grain.WINDOW ? 2 : 0);
        // An empty key cannot be told from none in an address.
        String[] parts = least == 1 && key.equals(ViewShape.SEPARATOR)
                ? new String[] {""}
                : key.split(
                        key.contains(ViewShape.SEPARATOR)
                                ? ViewShape.SEPARATOR
                                : "\\s*" + (key.contains("|") ? "\\|" : key.contains(",") ? "," : "/") + "\\s*",
                        Math.max(1, least));
        if (parts.length != least) {
            throw new UsageException(
                    least == 0
                            ? shape.name() + " has no key"
                            : "a key of " + shape.name() + " is "
                                    + String.join(",", shape.keys().subList(0, least)));
        }
        return shape.keyOf(IntStream.range(0, least)
                .mapToObj(i -> shape.spelling(shape.keys().get(i)).of(parts[i]))
                .toList());
    }
}
