package dev.turnout.serving.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The status in Prometheus's text format. A figure that cannot be read is left out, never given as 0. */
final class Metrics {
    private final StringBuilder text = new StringBuilder();

    private Metrics() {}

    static String of(ObjectNode status, WatchedLists watched) {
        Metrics metrics = new Metrics();
        metrics.gauge("healthy", "1 while status lists no problem.", status.path("healthy"));
        metrics.gauge("generation", "The generation being served.", status.path("generation"));
        metrics.gauge("generation_age_seconds", "Time since its cut.", status.path("generation_age_seconds"));
        metrics.gauge("lag_records", "Records in Kafka that the views do not show yet.", status.path("lag"));
        metrics.gauge("freshness_seconds", "Age of the oldest of them.", status.path("freshness_seconds"));
        metrics.gauge("rejects", "Records that could not be read.", status.path("rejects"));
        metrics.gauge("state_bytes", "The keys and values of streaming state.", status.at("/layers/speed/state_bytes"));
        metrics.gauge(
                "micro_batch_duration_seconds",
                "The last micro-batch.",
                status.at("/layers/speed/micro_batch_seconds"));
        metrics.gauge(
                "batch_duration_seconds",
                "The last batch run, with its hand-over.",
                status.at("/batch_runs/0/seconds"));
        metrics.family(
                "records_total",
                "counter",
                "Records that Kafka has taken.",
                "topic",
                status.path("records"),
                value -> value);
        metrics.family(
                "records_per_second", "gauge", "Their recent rate.", "topic", status.path("rates"), value -> value);
        metrics.family(
                "source_records_per_second",
                "gauge",
                "The rate of each live source.",
                "source",
                status.path("sources"),
                source -> source.path("rate"));
        metrics.family(
                "view_rejects",
                "gauge",
                "Messages that a view could not compute.",
                "view",
                status.path("rejects_by_view"),
                value -> value);
        metrics.costs(status.path("costs"));
        ObjectNode aside = Json.MAPPER.createObjectNode();
        status.path("views").forEach(view -> aside.put(view.asText(), false));
        status.path("set_aside").forEach(view -> aside.put(view.path("view").asText(), true));
        metrics.family(
                "view_set_aside",
                "gauge",
                "1 while a view cannot go on, and serves stale rows.",
                "view",
                aside,
                value -> value);
        // A scrape that waited for a Cassandra that is down would fail, and say nothing at all.
        if (status.path("cassandra_up").asBoolean()) {
            metrics.lists("view", watched.read(false));
            metrics.lists("trend", watched.read(true));
        }
        return metrics.text.toString();
    }

    private void costs(JsonNode costs) {
        family(
                "view_seconds_total",
                "counter",
                "Time that the speed layer has spent on a view or a source.",
                "view",
                costs,
                cost -> cost.path("seconds"));
        family(
                "view_rows_in_total",
                "counter",
                "Facts and rows that it has read.",
                "view",
                costs,
                cost -> cost.path("rows_in"));
        family("view_rows_out_total", "counter", "Changes to its rows.", "view", costs, cost -> cost.path("rows_out"));
        family(
                "view_state_bytes",
                "gauge",
                "Its streaming state and its part of the cold store.",
                "view",
                costs,
                cost -> cost.path("state_bytes"));
    }

    private void lists(String name, List<WatchedLists.Listed> lists) {
        header(name + "_readable", "gauge", "1 for each list of http.metrics that can be read.");
        lists.forEach(
                list -> sample(name + "_readable{" + labels(list) + "}", BooleanNode.valueOf(list.rows() != null)));
        header(name, "gauge", "The numbers in their top rows.");
        for (WatchedLists.Listed list : lists) {
            requireNonNullElse(list.rows(), Map.<String, ObjectNode>of()).forEach((key, row) -> row.properties()
                    .forEach(column -> sample(
                            "%s{%s,key=%s,column=%s}"
                                    .formatted(name, labels(list), quoted(key), quoted(column.getKey())),
                            column.getValue())));
        }
    }

    private static String labels(WatchedLists.Listed list) {
        return "view=" + quoted(list.view()) + ",scope=" + quoted(list.scope());
    }

    /** The format has just three escapes, so JSON's would break the whole scrape. */
    private static String quoted(String value) {
        return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }

    private void gauge(String name, String help, JsonNode value) {
        header(name, "gauge", help);
        sample(name, value);
    }

    private void family(
            String name, String type, String help, String label, JsonNode members, UnaryOperator<JsonNode> value) {
        header(name, type, help);
        members.properties()
                .forEach(member -> sample(
                        name + "{" + label + "=" + quoted(member.getKey()) + "}", value.apply(member.getValue())));
    }

    private void header(String name, String type, String help) {
        text.append("# HELP turnout_%s %s\n# TYPE turnout_%s %s\n".formatted(name, help, name, type));
    }

    private void sample(String name, JsonNode value) {
        if (value.isNumber() || value.isBoolean()) {
            text.append("turnout_")
                    .append(name)
                    .append(' ')
                    .append(value.isNumber() ? value.asText() : value.asInt())
                    .append('\n');
        }
    }
}
