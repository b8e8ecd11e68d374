package dev.turnout.sql.parse;

import static java.util.stream.Collectors.joining;

import dev.turnout.storage.control.Catalogue;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** One statement of a script. */
public sealed interface SqlStatement {
    /**
     * A declared column.
     *
     * @param header the key of the header that it holds; empty for all of them, and null for none
     */
    record Column(
            Fragment path,
            DataType type,
            boolean key,
            @Nullable String header) {
        String sql(boolean ofTable) {
            return Types.quoted(path.text()) + " " + Types.sql(type)
                    + (key
                            ? ofTable ? " PRIMARY KEY" : " KEY"
                            : header == null ? "" : header.isEmpty() ? " HEADERS" : " HEADER(" + literal(header) + ")");
        }
    }

    private static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** A stored text names the types that it uses first. */
    private static SqlStatement last(String stored) {
        List<SqlStatement> all = ScriptParser.parse(stored);
        return all.get(all.size() - 1);
    }

    /**
     * What a {@code CREATE} in ksqlDB's dialect has, whatever it creates.
     *
     * @param with its properties, by upper-case name
     * @param text the whole statement
     */
    record Head(
            Fragment name,
            boolean table,
            boolean replace,
            boolean ifNotExists,
            Map<String, Fragment> with,
            String text) {
        public Optional<Fragment> property(String key) {
            return Optional.ofNullable(with.get(key));
        }

        public String topic() {
            return property("KAFKA_TOPIC").orElse(name).text();
        }
    }

    /** A view, if it has a query; else a stream or a table over a topic. */
    record Create(Head head, List<Column> columns, @Nullable Select select) implements SqlStatement {
        public static Create of(Catalogue.Statement stored) {
            return (Create) last(stored.text());
        }

        public Catalogue.Statement stored(Map<String, String> inserts) {
            return new Catalogue.Statement(head.name.text(), head.text, head.topic(), select != null, inserts);
        }

        /** The same declaration, with other columns, and the properties that it lacks of these. */
        public Create with(List<Column> others, Map<String, String> defaults) {
            Map<String, Fragment> with = new TreeMap<>(head.with);
            defaults.forEach((name, value) -> with.putIfAbsent(name, head.name.with(value)));
            String text = "CREATE %s %s (%s)%s"
                    .formatted(
                            head.table ? "TABLE" : "STREAM",
                            Types.quoted(head.name.text()),
                            others.stream()
                                    .map(column -> column.sql(head.table))
                                    .collect(joining(", ")),
                            with.isEmpty()
                                    ? ""
                                    : with.entrySet().stream()
                                            .map(property -> property.getKey() + " = "
                                                    + literal(
                                                            property.getValue().text()))
                                            .collect(joining(", ", " WITH (", ")")));
            return new Create(
                    new Head(head.name, head.table, head.replace, head.ifNotExists, with, text), others, null);
        }
    }

    /** {@code INSERT INTO … SELECT}, which adds a query's rows to a stream. */
    record InsertSelect(Fragment stream, @Nullable Fragment id, Select select, String text) implements SqlStatement {
        public static InsertSelect of(String stored) {
            return (InsertSelect) last(stored);
        }
    }

    record AddColumns(Fragment name, List<Column> columns) implements SqlStatement {}

    /**
     * Creates or drops a type.
     *
     * @param type null drops it
     */
    record NameType(Fragment name, @Nullable String type, boolean onlyIfNeeded) implements SqlStatement {}

    record Terminate(Fragment id) implements SqlStatement {}

    /** Every so many of a topic's messages, up to a limit: its first, or its last. */
    record Print(Fragment topic, boolean fromBeginning, int interval, int limit) implements SqlStatement {}

    /** Asks for a declaration that fits a topic's messages. */
    record DescribeTopic(Fragment topic) implements SqlStatement {}

    /** Of a view that exists, or with {@code definition}, of one that might. */
    record Explain(Fragment name, @Nullable SqlStatement definition) implements SqlStatement {}

    record CreateTable(Fragment name, List<Column> columns, Fragment keyFormat, Fragment valueFormat)
            implements SqlStatement {}

    /** Its values are as written, since their dialect is that of the table. */
    record InsertValues(Fragment table, List<Fragment> columns, List<List<Fragment>> rows) implements SqlStatement {}

    record DefineView(
            Fragment name,
            List<Fragment> select,
            Fragment from,
            @Nullable Fragment where,
            List<Fragment> groupBy,
            @Nullable Fragment having)
            implements SqlStatement {
        public Catalogue.UserView stored() {
            return new Catalogue.UserView(
                    name.text(),
                    texts(select),
                    from.text(),
                    where == null ? null : where.text(),
                    texts(groupBy),
                    having == null ? null : having.text());
        }

        public Select query() {
            Respelled text = Respelled.of(name.with(""));
            for (int i = 0; i < select.size(); i++) {
                text = text.then(i == 0 ? "SELECT " : ", ", select.get(i));
            }
            text = text.then(" FROM ", from.with("`" + from.text() + "`"));
            text = where == null ? text : text.then(" WHERE ", where);
            // A value that is grouped by may have a name, which Spark takes only in a select list.
            for (int i = 0; i < groupBy.size(); i++) {
                text = text.then(i == 0 ? " GROUP BY struct(" : "), struct(", groupBy.get(i));
            }
            text = having == null ? text.then(")", name.with("")) : text.then(") HAVING ", having);
            Map<String, String> clauses = Map.of(
                    "SELECT",
                    String.join(", ", texts(select)),
                    "FROM",
                    from.text(),
                    "WHERE",
                    where == null ? "" : where.text(),
                    "GROUP",
                    String.join(", ", texts(groupBy)),
                    "HAVING",
                    having == null ? "" : having.text());
            return new Select(Dialect.LENSES, text, null, List.of(), clauses, select, Map.of());
        }

        public static DefineView of(Catalogue.UserView view) {
            return new DefineView(
                    Fragment.of(view.name()),
                    view.select().stream().map(Fragment::of).toList(),
                    Fragment.of(view.from()),
                    view.where() == null ? null : Fragment.of(view.where()),
                    view.groupBy().stream().map(Fragment::of).toList(),
                    view.having() == null ? null : Fragment.of(view.having()));
        }

        private static List<String> texts(List<Fragment> fragments) {
            return fragments.stream().map(Fragment::text).toList();
        }
    }

    record SetOption(Fragment key, Fragment value) implements SqlStatement {}

    /** Its kind is the word after {@code SHOW}. */
    record Show(String kind) implements SqlStatement {}

    record Describe(Fragment name) implements SqlStatement {}

    record Drop(Fragment name, boolean onlyView, boolean ifExists, boolean deletesTopic) implements SqlStatement {}

    record Delete(Fragment table, Fragment where) implements SqlStatement {}

    /** A {@code SELECT} that is run once. */
    record OneOff(Select query) implements SqlStatement {}
}
