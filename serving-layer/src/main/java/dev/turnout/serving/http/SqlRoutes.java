package dev.turnout.serving.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.turnout.core.Json;
import dev.turnout.core.UsageException;
import dev.turnout.core.plan.Lineage;
import dev.turnout.core.plan.OwnViews;
import dev.turnout.serving.Answer;
import dev.turnout.serving.ServingLayer;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.handover.Control;
import dev.turnout.storage.handover.Generation;
import java.io.IOException;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The routes of the SQL page. */
record SqlRoutes(ServingLayer serving, Console console) {
    private static final int LONGEST_QUERY = 64 * 1024;

    /** Every stream, table and view that SQL defines, with its state and its topic's rejects. */
    void definitions(Exchange exchange) throws IOException {
        Catalogue catalogue = Catalogue.register(serving.cassandra()).read();
        Control control = serving.control();
        Generation served = control.serving();
        Map<String, Long> totals = serving.totals().value();
        boolean current = served != null && served.catalogue() >= catalogue.revision;
        String failure = control.running() != null || control.runs().isEmpty()
                ? null
                : control.runs().get(0).failure();
        Function<String, String> pending = name -> (served != null
                                && served.publicViews().stream()
                                        .anyMatch(view -> view.name().equals(name))
                        ? "served, as of the last batch run"
                        : "being built")
                + (failure == null ? "" : "; the last batch run failed: " + failure);
        ArrayNode rows = Json.MAPPER.createArrayNode();
        Stream.of(
                        catalogue.tables.values().stream()
                                .map(table -> new Catalogue.Statement(
                                        table.name(),
                                        "CREATE TABLE " + table.name()
                                                + table.fields().stream()
                                                        .map(field -> field.path() + " " + field.type())
                                                        .collect(joining(", ", "(", ")"))
                                                + " FORMAT (" + table.keyFormat() + ", " + table.valueFormat() + ")",
                                        table.name(),
                                        false,
                                        Map.of())),
                        catalogue.views.values().stream()
                                .map(view ->
                                        new Catalogue.Statement(view.name(), text(view), view.name(), true, Map.of())),
                        catalogue.statements.values().stream())
                .flatMap(Function.identity())
                .forEach(each -> rows.addObject()
                        .put("name", each.name())
                        .put(
                                "kind",
                                each.view()
                                        ? "view"
                                        : each.text()
                                                        .matches(
                                                                "(?is)(CREATE TYPE .*; )?CREATE\\s+(OR\\s+REPLACE\\s+)?(SOURCE\\s+)?STREAM.*")
                                                ? "stream"
                                                : "table")
                        .put("topic", each.topic())
                        .put(
                                "state",
                                !each.writes()
                                        ? "declared"
                                        : control.outageOf(each.name())
                                                .map(outage -> "set aside: " + outage.cause())
                                                .orElse(current ? "served" : pending.apply(each.name())))
                        .put(
                                "rejects",
                                totals.getOrDefault(
                                        OwnViews.REJECTS_OF + (each.view() ? Lineage.view(each.name()) : each.topic()),
                                        0L))
                        .put(
                                "definition",
                                Stream.concat(Stream.of(each.text()), each.inserts().values().stream())
                                        .collect(joining(";\n"))));
        exchange.json(200, Map.of("rows", rows, "built_in", console.builtInTables()));
    }

    private static String text(Catalogue.UserView view) {
        return "INSERT INTO " + view.name() + " SELECT TABLE " + String.join(", ", view.select()) + " FROM "
                + view.from()
                + (view.where() == null ? "" : " WHERE " + view.where()) + " GROUP BY "
                + String.join(", ", view.groupBy())
                + (view.having() == null ? "" : " HAVING " + view.having());
    }

    void select(Exchange exchange) throws IOException {
        Map<String, String> given = exchange.parameters();
        String query = exchange.body(LONGEST_QUERY);
        boolean csv = "csv".equals(given.get("format"));
        int most = given.containsKey("top") ? ViewRoutes.top(given) : csv ? ViewRoutes.MOST_ROWS : 1000;
        String json = given.containsKey("served")
                ? console.served(query, most)
                        .orElseThrow(() -> new HttpProblem(409, "the served rows cannot answer this query"))
                : console.select(query, most);
        if (!csv) {
            exchange.send(200, Exchange.JSON, json.getBytes(UTF_8));
            return;
        }
        JsonNode result = Json.exact(json);
        if (!result.path("complete").asBoolean() && !given.containsKey("top")) {
            throw new UsageException("a file is limited to " + most + " rows: turnout sql has no limit");
        }
        Downloads.send(exchange, "query", Answer.of(result));
    }
}
