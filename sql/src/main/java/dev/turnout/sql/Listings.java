package dev.turnout.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Json;
import dev.turnout.core.plan.Lineage;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.settings.Secret;
import dev.turnout.sql.analyse.Kind;
import dev.turnout.sql.format.Serde;
import dev.turnout.sql.lower.Declared;
import dev.turnout.sql.lower.Relation;
import dev.turnout.sql.lower.Relations;
import dev.turnout.sql.parse.Dialect;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.parse.Select;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.sql.parse.Types;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.Costs;
import java.time.Instant;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** {@code SHOW}, {@code DESCRIBE} and {@code EXPLAIN}. Each is worked out at once, and printed in its turn. */
record Listings(Catalogue catalogue, Secret registry, Host host) {
    private Relations relations() {
        return new Relations(catalogue, registry);
    }

    Runnable describe(Fragment name) {
        Relations relations = relations();
        Relation relation = relations.open(name);
        Optional<Declared> declared = relations.declared(name.text());
        Map<String, String> types = new LinkedHashMap<>();
        if (catalogue.views.containsKey(relation.name())) {
            types.putAll(relations.shape(relation.name()).orElseThrow().types());
        } else if (declared.isPresent() && declared.get().dialect() == Dialect.LENSES) {
            new TableRecords(declared.get(), host)
                    .paths()
                    .forEach((path, type) -> types.put(path, type.simpleString()));
        } else {
            boolean ksql = catalogue.statements.containsKey(relation.name());
            StructField[] fields = relation.columns().fields();
            IntStream.range(0, fields.length)
                    .forEach(i -> types.put(
                            fields[i].name(),
                            ksql
                                    ? Types.name(fields[i].dataType())
                                            + (relation.keys().contains(i) ? " (key)" : "")
                                    : fields[i].dataType().simpleString()));
        }
        Runnable listing = listing(
                List.of("name", "type"),
                types.entrySet().stream().map(column -> List.of(column.getKey(), column.getValue())));
        return () -> {
            listing.run();
            declared.ifPresent(table -> AbsentColumns.of(table, host).forEach(host::say));
        };
    }

    Runnable explain(SqlStatement.Explain statement) {
        Relations relations = relations();
        SqlStatement definition = statement.definition();
        var unused = definition == null ? relations.open(statement.name()) : relations.define(definition);
        Costs costs = definition == null ? host.costs() : new Costs(Map.of());
        return listing(
                List.of("step", "type", "does", "reads", "cost"),
                relations.plan().steps().stream()
                        .distinct()
                        .map(step -> List.of(
                                step.name(),
                                step.type(),
                                step.description(),
                                String.join(", ", step.parents()).replaceAll("facts [\\w.]+\\.", "built-in "),
                                step.name().startsWith(Lineage.view(""))
                                        ? costs.describe(step.name()
                                                .substring(Lineage.view("").length()))
                                        : "")));
    }

    /** Keys and values that are not text are printed in hexadecimal. */
    Runnable print(SqlStatement.Print statement) {
        return () -> {
            String topic = host.topics().keySet().stream()
                    .filter(statement.topic().text()::equalsIgnoreCase)
                    .min(Comparator.comparing(
                            name -> !name.equals(statement.topic().text())))
                    .orElseThrow(() -> statement
                            .topic()
                            .error("there is no topic " + statement.topic().text()));
            int count = statement.limit() * statement.interval();
            List<Envelope> read = statement.fromBeginning()
                    ? host.earliest(topic, count)
                    : host.latest(topic, count).stream()
                            .sorted(Comparator.comparing(Envelope::arrival))
                            .toList();
            List<Envelope> messages = read.subList(Math.max(0, read.size() - count), read.size());
            Optional<Declared> declared = relations().allDeclared().stream()
                    .filter(each -> each.topic().equals(topic))
                    .findFirst();
            listing(
                            List.of("rowtime", "partition", "offset", "key", "value"),
                            IntStream.range(0, messages.size())
                                    .filter(i -> i % statement.interval() == 0)
                                    .mapToObj(messages::get)
                                    .map(message -> List.of(
                                            Instant.ofEpochMilli(message.timestamp())
                                                    .toString(),
                                            Integer.toString(message.partition()),
                                            Long.toString(message.offset()),
                                            printed(message.key(), declared.map(Declared::key), message),
                                            printed(message.value(), declared.map(Declared::value), message))))
                    .run();
        };
    }

    private static String printed(byte @Nullable [] bytes, Optional<Serde> serde, Envelope message) {
        if (bytes == null) {
            return "null";
        }
        String text = new String(bytes, UTF_8);
        try {
            return text.matches("[^\\x00-\\x08\\x0E-\\x1F\\uFFFD]*")
                    ? text
                    : serde.filter(side -> !side.columns().isEmpty())
                            .map(side -> Json.plainly(side.decode(bytes, message)))
                            .orElseThrow(() -> new UnreadableException(""));
        } catch (UnreadableException e) {
            return "0x" + HexFormat.of().formatHex(bytes);
        }
    }

    Runnable describeTopic(Fragment topic) {
        return () -> listing(
                        List.of("declaration"), Stream.of(List.of(new Sampling(registry, host).declaration(topic))))
                .run();
    }

    Runnable show(String kind) {
        if (kind.equals("TOPICS")) {
            return () -> listing(
                            List.of("topic", "partitions"),
                            host.topics().entrySet().stream()
                                    .map(topic -> List.of(
                                            topic.getKey(), topic.getValue().toString())))
                    .run();
        }
        if (kind.equals("TYPES")) {
            return listing(
                    List.of("name", "type"),
                    catalogue.types.entrySet().stream().map(type -> List.of(type.getKey(), type.getValue())));
        }
        if (kind.matches("VIEWS|QUERIES")) {
            Stream<Map.Entry<String, Select>> lenses = catalogue.views.values().stream()
                    .map(view -> Map.entry(
                            view.name(), SqlStatement.DefineView.of(view).query()));
            Stream<Map.Entry<String, Select>> ksql = catalogue.statements.values().stream()
                    .filter(Catalogue.Statement::view)
                    .map(view -> Map.entry(
                            view.name(),
                            requireNonNull(SqlStatement.Create.of(view).select())));
            return listing(
                    List.of("name", "from", "select", "where", "group_by", "having"),
                    Stream.of(
                                    lenses,
                                    ksql,
                                    catalogue.statements.values().stream()
                                            .flatMap(stream -> stream.inserts().entrySet().stream())
                                            .map(insert -> Map.entry(
                                                    insert.getKey(),
                                                    SqlStatement.InsertSelect.of(insert.getValue())
                                                            .select())))
                            .flatMap(Function.identity())
                            .map(view -> {
                                return Stream.concat(
                                                Stream.of(view.getKey()),
                                                Stream.of("FROM", "SELECT", "WHERE", "GROUP", "HAVING")
                                                        .map(clause -> view.getValue()
                                                                .clauses()
                                                                .getOrDefault(clause, "")))
                                        .toList();
                            }));
        }
        boolean tables = kind.equals("TABLES");
        Relations relations = relations();
        Stream<List<String>> defined = catalogue.names().stream()
                .filter(name -> !catalogue.views.containsKey(name))
                .map(name -> relations.open(Fragment.of(name)))
                .filter(relation -> (relation.kind() != Kind.STREAM) == tables)
                .map(relation -> List.of(
                        relation.name(),
                        relation.keyFormat().kind().name().toLowerCase(Locale.ROOT),
                        relation.valueFormat().kind().name().toLowerCase(Locale.ROOT)));
        return listing(
                List.of("name", "key_format", "value_format"),
                Stream.concat(
                        Relations.builtInNames().stream()
                                .filter(name -> tables)
                                .map(name -> List.of(name, "built in", "built in")),
                        defined));
    }

    private Runnable listing(List<String> columns, Stream<List<String>> values) {
        List<ObjectNode> rows = values.map(row -> {
                    ObjectNode object = Json.MAPPER.createObjectNode();
                    IntStream.range(0, columns.size()).forEach(i -> object.put(columns.get(i), row.get(i)));
                    return object;
                })
                .toList();
        return () -> host.print(columns, rows);
    }
}
