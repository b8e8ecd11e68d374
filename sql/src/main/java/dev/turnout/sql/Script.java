package dev.turnout.sql;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.Views;
import dev.turnout.sql.dialect.Fragment;
import dev.turnout.sql.dialect.SqlStatement;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.Register;
import dev.turnout.storage.kafka.Topics;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a script. All of it is checked against a copy of the catalogue first, so a faulty one changes nothing. */
public final class Script {
    private static final String AUTOCREATE = "defaults.topic.autocreate";

    /** Taken so that scripts written for Lenses run. Results are emitted with every micro-batch, from the start. */
    private static final Set<String> WITHOUT_EFFECT =
            Set.of("commit.interval.ms", "auto.offset.reset", "cache.max.bytes.buffering");

    private final Settings settings;
    private final Register<Catalogue> register;
    private final Topics topics;
    private final Host host;
    private final Declarations declarations;
    private final Catalogue draft;
    private boolean autocreate = true;

    /** What a script needs from whoever runs it. */
    public interface Host {
        void say(String message);

        void print(List<String> columns, List<ObjectNode> rows);

        /** Returns when the catalogue as it is now is served, with all that its tables hold. */
        void catchUp();

        void printView(String name, int limit);
    }

    public Script(Settings settings, Cassandra cassandra, Topics topics, Host host) {
        this.settings = settings;
        this.topics = topics;
        this.host = host;
        register = Catalogue.register(cassandra);
        declarations = new Declarations(settings);
        draft = register.read();
    }

    public void run(List<SqlStatement> statements) {
        Set<String> dropped = new HashSet<>();
        List<Runnable> steps =
                statements.stream().map(statement -> plan(statement, dropped)).toList();
        steps.forEach(Runnable::run);
    }

    private Runnable plan(SqlStatement statement, Set<String> dropped) {
        if (statement instanceof SqlStatement.CreateTable table) {
            return declare(table.name(), true, "table", catalogue -> declarations.createTable(catalogue, table));
        }
        if (statement instanceof SqlStatement.DefineView view) {
            if (!autocreate && topics.ids(List.of(view.name().text())).isEmpty()) {
                throw view.name()
                        .error("the topic " + view.name().text() + " does not exist, and " + AUTOCREATE + " is false");
            }
            Runnable define = declare(view.name(), true, "view", catalogue -> declarations.defineView(catalogue, view));
            // The old view must have left its public table before one with other columns takes the name.
            return !dropped.contains(view.name().text())
                    ? define
                    : () -> {
                        host.catchUp();
                        define.run();
                    };
        }
        if (statement instanceof SqlStatement.DropView drop) {
            dropped.add(drop.name().text());
            return declare(drop.name(), false, "view", catalogue -> declarations.dropView(catalogue, drop));
        }
        if (statement instanceof SqlStatement.InsertValues insert) {
            TableRecords records = records(insert.table());
            var rows = records.rows(insert);
            return () -> {
                records.insert(rows);
                host.say(rows.size() + " rows written to " + insert.table().text());
            };
        }
        if (statement instanceof SqlStatement.Delete delete) {
            TableRecords records = records(delete.table());
            var condition = records.condition(delete);
            return () -> host.say(records.delete(condition) + " rows deleted from "
                    + delete.table().text());
        }
        if (statement instanceof SqlStatement.SetOption option) {
            set(option);
            return () -> {};
        }
        return statement instanceof SqlStatement.SelectAll select
                ? select(select)
                : statement instanceof SqlStatement.Describe describe
                        ? describe(describe.name())
                        : show((SqlStatement.Show) statement);
    }

    private Runnable declare(Fragment name, boolean creates, String kind, Predicate<Catalogue> change) {
        boolean changes = change.test(draft);
        return () -> {
            if (creates) {
                topics.createCompacted(List.of(name.text()));
            }
            if (changes) {
                register.update(catalogue -> {
                    if (change.test(catalogue)) {
                        catalogue.revision = Math.max(catalogue.revision + 1, System.currentTimeMillis());
                    }
                });
            }
            host.say(kind + " " + name.text() + (!changes ? " is unchanged" : creates ? " is defined" : " is dropped"));
        };
    }

    private void set(SqlStatement.SetOption option) {
        String key = option.key().text().toLowerCase(Locale.ROOT);
        String value = option.value().text().replaceAll("['\"]", "").toLowerCase(Locale.ROOT);
        if (key.equals(AUTOCREATE) && value.matches("true|false")) {
            autocreate = value.equals("true");
        } else if (!WITHOUT_EFFECT.contains(key)) {
            throw option.key()
                    .error(key + " cannot be set to that; SET takes " + AUTOCREATE + " (true or false), "
                            + String.join(", ", new TreeSet<>(WITHOUT_EFFECT)));
        }
    }

    private TableRecords records(Fragment table) {
        return new TableRecords(tables().table(table), settings.kafka());
    }

    private SqlTables tables() {
        return new SqlTables(draft, settings.schemaRegistry());
    }

    private Runnable select(SqlStatement.SelectAll select) {
        String name = select.name().text();
        if (draft.views.containsKey(name)
                || Views.PUBLIC.stream().anyMatch(view -> view.shape().name().equals(name))) {
            return () -> {
                host.catchUp();
                host.printView(name, select.limit());
            };
        }
        TableRecords records = records(select.name());
        return () -> host.print(
                records.paths(), records.select().stream().limit(select.limit()).toList());
    }

    private Runnable describe(Fragment name) {
        Catalogue.UserView view = draft.views.get(name.text());
        Relation<?> builtIn = BuiltInTables.BY_NAME.get(name.text());
        return listing(
                List.of("name", "type"),
                view != null
                        ? tables().compile(view).types().entrySet().stream()
                                .map(column -> List.of(column.getKey(), column.getValue()))
                        : builtIn != null
                                ? Stream.of(builtIn.schema().fields())
                                        .map(field -> List.of(
                                                field.name(), field.dataType().simpleString()))
                                : tables().table(name).definition().fields().stream()
                                        .map(field -> List.of(field.path(), field.type())));
    }

    private Runnable show(SqlStatement.Show show) {
        if (show.views()) {
            return listing(
                    List.of("name", "from", "select", "where", "group_by", "having"),
                    draft.views.values().stream()
                            .map(view -> List.of(
                                    view.name(),
                                    view.from(),
                                    String.join(", ", view.select()),
                                    requireNonNullElse(view.where(), ""),
                                    String.join(", ", view.groupBy()),
                                    requireNonNullElse(view.having(), ""))));
        }
        return listing(
                List.of("name", "key_format", "value_format"),
                Stream.concat(
                        BuiltInTables.BY_NAME.keySet().stream().map(name -> List.of(name, "built in", "built in")),
                        draft.tables.values().stream()
                                .map(table -> List.of(table.name(), table.keyFormat(), table.valueFormat()))));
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
