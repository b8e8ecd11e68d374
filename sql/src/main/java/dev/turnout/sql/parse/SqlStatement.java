package dev.turnout.sql.parse;

import dev.turnout.storage.control.Catalogue;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** One statement of a script. */
public sealed interface SqlStatement {
    record Column(Fragment path, DataType type, boolean key) {}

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

    /** A stream or a table over a topic, if it has columns; a view, if it has a query. */
    record Create(Head head, List<Column> columns, @Nullable Select select) implements SqlStatement {
        public static Create of(Catalogue.Statement stored) {
            return (Create) ScriptParser.parse(stored.text()).get(0);
        }

        public Catalogue.Statement stored() {
            return new Catalogue.Statement(head.name.text(), head.text, head.topic(), select != null);
        }
    }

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
            return new Select(Dialect.LENSES, text, null, List.of(), clauses, select);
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

    /** Its kind is {@code STREAMS}, {@code TABLES} or {@code VIEWS} */
    record Show(String kind) implements SqlStatement {}

    record Describe(Fragment name) implements SqlStatement {}

    record Drop(Fragment name, boolean onlyView, boolean ifExists) implements SqlStatement {}

    record Delete(Fragment table, Fragment where) implements SqlStatement {}

    /** A {@code SELECT} that is run once. */
    record OneOff(Select query) implements SqlStatement {}
}
