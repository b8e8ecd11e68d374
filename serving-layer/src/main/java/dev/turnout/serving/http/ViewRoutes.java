package dev.turnout.serving.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.Labels;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.UsageException;
import dev.turnout.core.plan.OwnViews;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.serving.Answer;
import dev.turnout.serving.Coverage;
import dev.turnout.serving.Finder;
import dev.turnout.serving.LongReads;
import dev.turnout.serving.Pages;
import dev.turnout.serving.Query;
import dev.turnout.serving.ServingLayer;
import dev.turnout.serving.TrendingTables;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The routes that read rows. */
record ViewRoutes(ServingLayer serving, Finder finder, LongReads longReads, Monitor monitor) {
    static final int MOST_ROWS = 100_000;
    private static final String WHERE = "where.";
    private static final List<String> PARAMETERS = List.of(
            "scope", "key", "top", "window", "until", "compare", "trending", "series", "after", "times", "format");

    static Query query(Exchange exchange, String name) {
        Map<String, String> given = exchange.parameters();
        if (!given.keySet().stream().allMatch(key -> PARAMETERS.contains(key) || key.startsWith(WHERE))
                || !given.getOrDefault("format", "json").matches("json|csv")) {
            throw new UsageException(
                    "the parameters are " + String.join(", ", PARAMETERS) + " (json or csv) and where.COLUMN");
        }
        // In an address that was typed, the + of a time's offset arrives as a space.
        String until = given.containsKey("until")
                ? given.get("until").replaceFirst("(:\\d\\d(?:\\.\\d+)?) (\\d\\d(:?\\d\\d)?)$", "$1+$2")
                : null;
        return new Query(
                name.replaceFirst("\\.csv$", ""),
                given.getOrDefault("scope", Scopes.WORLD),
                given.get("key"),
                top(given),
                given.get("window"),
                flag(given, "trending"),
                flag(given, "series"),
                Query.instant(until),
                flag(given, "compare"));
    }

    void shapes(Exchange exchange, Console console) throws IOException {
        var served = serving.read((generation, rows) -> generation.publicViews());
        send(
                exchange,
                served.generation(),
                Map.of("provenance", Json.MAPPER.valueToTree(console.provenance(served.value()))),
                served.value().stream()
                        .map(view -> Json.write(Map.of(
                                "name",
                                view.name(),
                                "keys",
                                view.keys(),
                                "columns",
                                view.columns(),
                                "types",
                                view.types(),
                                "scopes",
                                view.scopes(),
                                "bucket_hours",
                                view.bucketHours(),
                                "grain",
                                view.grain().name().toLowerCase(Locale.ROOT),
                                "order",
                                view.typing() == null ? "" : view.typing().order())))
                        .toList());
    }

    void view(Exchange exchange, String name) throws IOException {
        Query query = query(exchange, name);
        boolean csv =
                name.endsWith(".csv") || "csv".equals(exchange.parameters().get("format"));
        Map<String, String> values = exchange.parameters().entrySet().stream()
                .filter(given -> given.getKey().startsWith(WHERE))
                .collect(Collectors.toMap(given -> given.getKey().substring(WHERE.length()), Map.Entry::getValue));
        String after = exchange.parameters().get("after");
        if (!values.isEmpty() || after != null) {
            if (query.isTimed() || query.key() != null) {
                throw new UsageException("where and after go with neither a key nor a window");
            }
            send(exchange, finder.having(query, values, after), query.view(), csv ? query : null);
            return;
        }
        ServingLayer.Served<Answer> served = serving.query(query, longReads);
        if (csv) {
            staleness(exchange, served, query.view(), Map.of());
            sendCsv(exchange, query, served.value());
        } else {
            Map<String, @Nullable Object> about = about(served.value().coverage(), 0);
            if (!query.isTimed() && query.key() == null) {
                about.put("next", Pages.next(served.value().rows(), query.top()));
            }
            send(
                    exchange,
                    served.generation(),
                    staleness(exchange, served, query.view(), about),
                    served.value().rows().stream().map(ViewRow::json).toList());
        }
    }

    void scopes(Exchange exchange, String name) throws IOException {
        Query query = query(exchange, name);
        send(
                exchange,
                finder.scopes(query),
                query.view(),
                "csv".equals(exchange.parameters().get("format")) ? query : null);
    }

    void search(Exchange exchange) throws IOException {
        String text = exchange.parameters().getOrDefault("q", "");
        if (text.length() > Labels.LONGEST) {
            throw new UsageException("q is longer than any key");
        }
        send(exchange, finder.search(text, Math.min(top(exchange.parameters()), 1000)), "", null);
    }

    /** The public table's list, which is a few seconds old but is a flat read. */
    void trending(Exchange exchange, String name) throws IOException {
        Query query = new Query(
                name,
                exchange.parameters().getOrDefault("scope", Scopes.WORLD),
                null,
                top(exchange.parameters()),
                null,
                true,
                false);
        var served = serving.read((generation, rows) -> {
            ViewShape view = query.shapeAmong(
                    generation.trends().stream().map(Trend::base).toList());
            query.requireKept(view, generation.without());
            return TrendingTables.read(serving.cassandra(), generation, view, query.storedScope(view), longReads);
        });
        TrendingTables.Listed listed = served.value();
        send(
                exchange,
                served.generation(),
                staleness(exchange, served, query.view(), about(listed.coverage(), listed.behindSeconds())),
                listed.rows().stream()
                        .limit(query.top())
                        .map(ObjectNode::toString)
                        .toList());
    }

    /** The newest first, with an excerpt of each record; by its id, one with all that is listed of it. */
    void rejects(Exchange exchange) throws IOException {
        int top = top(exchange.parameters());
        String id = exchange.parameters().get("id");
        var served = serving.read((generation, rows) -> id != null
                ? rows.get(OwnViews.REJECTS.name(), Scopes.WORLD, id).stream().toList()
                : rows.top(OwnViews.RECENT_REJECTS, Scopes.WORLD, top));
        send(
                exchange,
                served.generation(),
                Map.of(),
                served.value().stream().map(ViewRow::json).toList());
    }

    private Map<String, @Nullable Object> about(@Nullable Coverage coverage, double behindSeconds) {
        Map<String, @Nullable Object> about = new LinkedHashMap<>();
        if (coverage != null) {
            Double freshness = monitor.freshness();
            about.put("from", coverage.from());
            about.put("until", coverage.until());
            about.put("note", coverage.note());
            about.put("freshness_seconds", freshness == null ? null : (Double) (freshness + behindSeconds));
        }
        return about;
    }

    /** Adds to what an answer says of itself that its view is set aside. A file of CSV can say so only in a header. */
    private static Map<String, @Nullable Object> staleness(
            Exchange exchange,
            ServingLayer.Served<?> served,
            String view,
            Map<String, ? extends @Nullable Object> about) {
        Map<String, @Nullable Object> all = new LinkedHashMap<>(about);
        served.stale(view).ifPresent(notice -> {
            all.put("stale", notice);
            exchange.with("Turnout-Stale", "true");
        });
        return all;
    }

    /** @param csv null for JSON */
    private static void send(
            Exchange exchange, ServingLayer.Served<Finder.Found> served, String view, @Nullable Query csv)
            throws IOException {
        Map<String, @Nullable Object> about = staleness(
                exchange, served, view, Map.of("complete", served.value().complete()));
        List<String> rows = served.value().rows();
        about.put("next", served.value().next());
        if (csv == null) {
            send(exchange, served.generation(), about, rows);
        } else if (!served.value().complete()) {
            throw new TurnoutException("the view is too large to look through in time: turnout sql can");
        } else {
            sendCsv(
                    exchange,
                    csv,
                    new Answer(
                            rows.stream()
                                    .limit(1)
                                    .flatMap(row -> Json.object(row).properties().stream())
                                    .map(Map.Entry::getKey)
                                    .toList(),
                            rows.stream().map(row -> new ViewRow("", 0, row)).toList()));
        }
    }

    private static void send(Exchange exchange, long generation, Map<String, ?> about, List<String> rows)
            throws IOException {
        StringBuilder head = new StringBuilder("{\"generation\":").append(generation);
        about.forEach(
                (name, value) -> Json.append(head.append(",\"").append(name).append("\":"), value));
        exchange.send(
                200,
                Exchange.JSON,
                rows.stream().collect(joining(",", head + ",\"rows\":[", "]}")).getBytes(UTF_8));
    }

    /** The file is named for its view and its scope. */
    private static void sendCsv(Exchange exchange, Query query, Answer answer) throws IOException {
        Downloads.send(
                exchange,
                Stream.of(
                                query.trending() ? "trending" : null,
                                query.view(),
                                query.scope(),
                                query.key(),
                                query.window())
                        .filter(Objects::nonNull)
                        .collect(joining("-")),
                answer);
    }

    static int top(Map<String, String> given) {
        String top = given.getOrDefault("top", Integer.toString(Query.DEFAULT_TOP));
        if (!top.matches("0*[1-9]\\d{0,5}") || Integer.parseInt(top) > MOST_ROWS) {
            throw new UsageException("top must be a whole number from 1 to " + MOST_ROWS);
        }
        return Integer.parseInt(top);
    }

    private static boolean flag(Map<String, String> given, String name) {
        String value = given.getOrDefault(name, "false");
        if (!value.matches("true|false|1|0")) {
            throw new UsageException(name + " must be true or false");
        }
        return value.matches("true|1");
    }
}
