package dev.turnout.sql.offline;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.JsonValue;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.plan.OwnViews;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.record.JsonTree;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.MessageLines;
import dev.turnout.sql.Script;
import dev.turnout.sql.parse.ScriptParser;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;

/**
 * {@code turnout test}: runs a case as a batch run would, with no server.
 *
 * @param java the sources and views in Java
 * @param flows puts those together with some SQL, and computes those of them that are named
 */
public record CaseRunner(Settings settings, Plan java, BiFunction<Plan.Part, List<String>, Flow> flows) {
    /**
     * How a case ended.
     *
     * @param faults none if it passed
     */
    public record Outcome(List<String> faults, boolean skipped) {}

    public Outcome run(Case test) {
        boolean refusalIsRight =
                test.get(test.ofKsql() ? "expectedException" : "error").isPresent();
        MemoryLog log = new MemoryLog(java, notice -> {});
        List<JsonValue> messages;
        try {
            messages = test.get(test.ofKsql() ? "inputs" : "messages").items();
            log.expect(topic -> messages.stream()
                    .map(message -> MessageLines.asWritten(((JsonTree) message).node()))
                    .filter(message -> message.topic().equals(topic))
                    .toList());
            new Script(settings, log).run(ScriptParser.parse(test.script()));
        } catch (TurnoutException | UnreadableException e) {
            String cause = String.valueOf(e.getMessage());
            return new Outcome(
                    refusalIsRight && cause.contains(test.get("error").node().asText())
                            ? List.of()
                            : List.of("refused: " + cause),
                    false);
        }
        if (refusalIsRight) {
            // Turnout takes much that ksqlDB refuses.
            return new Outcome(test.ofKsql() ? List.of() : List.of("the script was not refused"), test.ofKsql());
        }
        try {
            return new Outcome(faults(test, log, messages), false);
        } catch (TurnoutException | UnreadableException e) {
            return new Outcome(List.of(String.valueOf(e.getMessage())), false);
        }
    }

    private List<String> faults(Case test, MemoryLog log, List<JsonValue> messages) {
        Map<String, JsonNode> expected = new LinkedHashMap<>();
        test.get("views").node().properties().forEach(view -> expected.put(view.getKey(), view.getValue()));
        if (test.get("rows").isPresent()) {
            expected.put(test.get("view").node().asText("v"), test.get("rows").node());
        }
        List<String> inJava = expected.keySet().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
        OfflineViews views =
                new OfflineViews(log, log.catalogue().viewNames(), sql -> flows.apply(sql, inJava), !test.ofKsql());
        List<String> rejects = send(test, messages, log);
        Rows rows = views.finish();
        rows.scan(
                OwnViews.REJECTS.name(),
                Scopes.WORLD,
                row -> rejects.add("rejected " + row.columns().path("origin").asText() + ": "
                        + row.columns().path("reason").asText()));
        List<String> faults = new ArrayList<>(
                test.ofKsql()
                        ? new TopicComparison(log.catalogue(), views.encoders(), rows)
                                .faults(test.get("outputs").node())
                        : List.of());
        expected.forEach(
                (name, wanted) -> faults.addAll(compare(test, name, wanted, views.plan(), rows, !rejects.isEmpty())));
        if (test.get("listed").isPresent() && test.get("listed").flag() == rejects.isEmpty()) {
            faults.add(rejects.isEmpty() ? "no reject is listed" : "a reject is listed");
        }
        faults.addAll(faults.isEmpty() ? List.of() : rejects);
        return faults;
    }

    /** Gives the rejects among them. */
    private List<String> send(Case test, List<JsonValue> messages, MemoryLog log) {
        MessageLines lines = new MessageLines(log.catalogue(), settings.schemaRegistry(), java.topics());
        List<String> rejects = new ArrayList<>();
        for (JsonValue message : messages) {
            JsonNode line = ((JsonTree) message).node().deepCopy();
            if (test.ofKsql() && line instanceof ObjectNode input) {
                input.putIfAbsent("timestamp", input.numberNode(0));
                input.putIfAbsent("value", input.nullNode());
            }
            try {
                log.send(List.of(lines.read(line).message()));
            } catch (UnreadableException e) {
                if (!test.ofKsql() && lines.over(line.path("topic").asText()).isEmpty()) {
                    throw e;
                }
                rejects.add("rejected " + ((JsonTree) message).path() + ": " + e.reason());
            }
        }
        return rejects;
    }

    /** In any order, and by the columns that the expected rows name. */
    private static List<String> compare(Case test, String name, JsonNode wanted, Plan plan, Rows rows, boolean listed) {
        ViewShape view = plan.publicViews().stream()
                .filter(shape -> shape.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new TurnoutException("there is no view " + name));
        Set<String> columns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<JsonNode> expected = new JsonTree(wanted, "rows")
                .items().stream().map(row -> ((JsonTree) row).node()).toList();
        expected.forEach(row -> row.fieldNames().forEachRemaining(columns::add));
        columns.stream()
                .filter(column -> view.allColumns().stream().noneMatch(column::equalsIgnoreCase))
                .forEach(column -> {
                    throw new TurnoutException("the view " + view.name() + " has no column " + column);
                });
        List<String> shown = view.allColumns().stream()
                .filter(column -> columns.isEmpty() || columns.contains(column))
                .toList();
        List<JsonNode> found = new ArrayList<>();
        rows.scan(view.name(), Scopes.WORLD, row -> found.add(row.exactColumns().retain(shown)));
        boolean excused = listed
                && test.get("or_listed").node().asBoolean()
                && found.stream().allMatch(row -> shown.stream()
                        .allMatch(column -> row.path(column).isNull()));
        return excused ? List.of() : Difference.between(view.name(), expected, found, MathContext.UNLIMITED);
    }
}
