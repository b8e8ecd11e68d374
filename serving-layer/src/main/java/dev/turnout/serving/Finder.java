package dev.turnout.serving;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.api.Labels;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.UsageException;
import dev.turnout.core.flow.Leaders;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.storage.cassandra.RankTable;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.handover.Generation;
import java.text.Normalizer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The reads that look through a whole view. They take turns, hold only their results, and stop when their time is up. */
public final class Finder {
    private static final Duration PATIENCE = Duration.ofSeconds(8);
    private static final int SCOPES_AT_A_TIME = 32;

    private final ServingLayer serving;
    private final Semaphore turns = new Semaphore(2, true);

    /** What was found. It is not {@code complete} if time ran out first. */
    public record Found(
            List<String> rows, boolean complete, @Nullable String next) {}

    private static final class TimeIsUp extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private interface Search {
        /** It should call {@code tick} often, and have its results in {@code out} when that throws. */
        void run(Generation generation, ViewReader rows, Runnable tick, List<String> out);
    }

    public Finder(ServingLayer serving) {
        this.serving = serving;
    }

    /** The rows of any view whose key or {@code name} holds each word of a text, and the scopes that do. Countries and languages go by name too. */
    public ServingLayer.Served<Found> search(String text, int most) {
        List<String> wanted = Stream.of(
                        folded(text.strip().replaceFirst("^[#@]", "")).split("[\\s,]+"))
                .filter(word -> !word.isEmpty())
                .toList();
        return run((generation, rows, tick, out) -> {
            List<ViewShape> views = wanted.isEmpty() ? List.of() : generation.publicViews();
            for (ViewShape view : views) {
                scopesOf(view).stream()
                        .filter(scope -> holds(
                                named(scope.substring(0, scope.indexOf(':')), scope.substring(scope.indexOf(':') + 1)),
                                wanted))
                        .sorted(Comparator.comparingInt(String::length))
                        .limit(most)
                        .forEach(scope -> out.add(Json.write(Map.of("view", view.name(), "scope", scope))));
                // Found by a flat read, so that it is there however large the views are.
                exact(view, rows, text).ifPresent(row -> out.add(hit(view, row)));
            }
            for (ViewShape view : views) {
                Optional<String> known = exact(view, rows, text).map(ViewRow::key);
                best(
                        rows,
                        view,
                        Scopes.WORLD,
                        most,
                        tick,
                        row -> !known.equals(Optional.of(row.key())) && matches(view, row, wanted),
                        row -> out.add(hit(view, row)));
            }
        });
    }

    private static Optional<ViewRow> exact(ViewShape view, Rows rows, String text) {
        return view.keys().size() == 1
                ? rows.get(view.name(), Scopes.WORLD, Query.storedKey(view, text.strip()))
                : Optional.empty();
    }

    private static boolean matches(ViewShape view, ViewRow row, List<String> wanted) {
        String[] parts = row.key().split(ViewShape.SEPARATOR, -1);
        int keys = Math.min(parts.length, view.keys().size());
        return holds(
                IntStream.range(0, keys)
                                .mapToObj(i -> named(view.keys().get(i), parts[i]))
                                .collect(joining(" "))
                        + (view.columns().contains("name")
                                ? " " + row.columns().path("name").asText("")
                                : ""),
                wanted);
    }

    private static String named(String kind, String value) {
        return !value.matches("\\p{Alpha}{2,3}")
                ? value
                : value + " "
                        + (kind.equalsIgnoreCase("country")
                                ? new Locale("", value).getDisplayCountry(Locale.ENGLISH)
                                : kind.equalsIgnoreCase("lang")
                                        ? new Locale(value).getDisplayLanguage(Locale.ENGLISH)
                                        : "");
    }

    private static boolean holds(String text, List<String> words) {
        return words.stream().allMatch(folded(text)::contains);
    }

    private static String hit(ViewShape view, ViewRow row) {
        return "{\"view\":" + Json.write(view.name()) + ",\"row\":" + row.json() + "}";
    }

    private static String folded(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFKD)
                .replaceAll("\\p{InCombiningDiacriticalMarks}", "")
                .toLowerCase(Locale.ROOT);
    }

    /** A view's scopes besides {@code world}; with the query's key, that key's row in each one that has it, best first. */
    public ServingLayer.Served<Found> scopes(Query query) {
        return run((generation, rows, tick, out) -> {
            ViewShape view = serving.shape(query, generation);
            List<String> scopes = scopesOf(view);
            String key = query.key();
            if (key == null) {
                scopes.stream().limit(query.top()).forEach(scope -> out.add(Json.write(Map.of("scope", scope))));
                return;
            }
            Leaders leaders = new Leaders(query.top());
            try {
                for (int from = 0; from < scopes.size(); from += SCOPES_AT_A_TIME) {
                    tick.run();
                    rows.get(
                                    view.name(),
                                    scopes.subList(from, Math.min(scopes.size(), from + SCOPES_AT_A_TIME)),
                                    Query.storedKey(view, key))
                            .forEach((scope, row) -> leaders.offer(new ViewRow(
                                    scope,
                                    row.measure(),
                                    "{\"scope\":" + Json.write(scope) + ","
                                            + row.json().substring(1))));
                }
            } finally {
                leaders.top().forEach(row -> out.add(row.json()));
            }
        });
    }

    private List<String> scopesOf(ViewShape view) {
        Set<String> scopes = new TreeSet<>();
        if (!view.scopes().isEmpty()) {
            new RankTable(serving.cassandra(), view).eachScope(scopes::add);
        }
        scopes.remove(Scopes.WORLD);
        return List.copyOf(scopes);
    }

    /**
     * A page of the rows of a scope that have these values, in any letter case. A view may keep lists to be narrowed by, which are none of its columns,
     * in a view of the same keys named {@code _about_VIEW}.
     */
    public ServingLayer.Served<Found> having(Query query, Map<String, String> values, @Nullable String after) {
        List<ViewRow> page = new ArrayList<>();
        ServingLayer.Served<Found> served = run((generation, rows, tick, out) -> {
            ViewShape view = serving.shape(query, generation);
            Predicate<ViewRow> wanted = after == null ? row -> true : Pages.after(after);
            for (Map.Entry<String, String> value : values.entrySet()) {
                wanted = wanted.and(having(view, value.getKey(), value.getValue(), rows, tick));
            }
            page.clear();
            best(rows, view, query.storedScope(view), query.top(), tick, wanted, row -> {
                page.add(row);
                out.add(row.json());
            });
        });
        Found found = served.value();
        return new ServingLayer.Served<>(
                served.generation(),
                new Found(found.rows(), found.complete(), found.complete() ? Pages.next(page, query.top()) : null),
                served.aside());
    }

    private static Predicate<ViewRow> having(ViewShape view, String column, String value, Rows rows, Runnable tick) {
        Predicate<ViewRow> has =
                row -> has(new JsonTree(row.exactColumns(), "").get(column).node(), value);
        if (view.allColumns().stream().anyMatch(column::equalsIgnoreCase)) {
            return has;
        }
        Set<String> keys = new HashSet<>();
        Set<String> lists = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        lists.addAll(view.scopes());
        rows.scan("_about_" + view.name(), Scopes.WORLD, row -> {
            tick.run();
            row.columns().fieldNames().forEachRemaining(lists::add);
            if (has.test(row)) {
                keys.add(row.key());
            }
        });
        if (!lists.contains(column)) {
            throw new UsageException(view.name() + " has no column " + Labels.shortened(column, 60) + "; it has "
                    + String.join(", ", view.allColumns()));
        }
        return row -> keys.contains(row.key());
    }

    private static boolean has(JsonNode column, String value) {
        return column.isArray()
                ? StreamSupport.stream(column.spliterator(), false).anyMatch(item -> has(item, value))
                : !column.isNull()
                        && !column.isMissingNode()
                        && Json.text(column).equalsIgnoreCase(value);
    }

    private static void best(
            Rows rows,
            ViewShape view,
            String scope,
            int most,
            Runnable tick,
            Predicate<ViewRow> wanted,
            Consumer<ViewRow> out) {
        Leaders leaders = new Leaders(most);
        try {
            rows.scan(view.name(), scope, row -> {
                tick.run();
                if (wanted.test(row)) {
                    leaders.offer(row);
                }
            });
        } finally {
            leaders.top().forEach(out);
        }
    }

    private ServingLayer.Served<Found> run(Search search) {
        try {
            if (!turns.tryAcquire(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                throw new TurnoutException("other searches are under way: try again");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TurnoutException("interrupted", e);
        }
        try {
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            return serving.read((generation, rows) -> {
                List<String> found = new ArrayList<>();
                try {
                    search.run(
                            generation,
                            new ViewReader(serving.cassandra(), generation),
                            () -> {
                                if (System.nanoTime() > deadline) {
                                    throw new TimeIsUp();
                                }
                            },
                            found);
                    return new Found(found, true, null);
                } catch (TimeIsUp e) {
                    return new Found(found, false, null);
                }
            });
        } finally {
            turns.release();
        }
    }
}
