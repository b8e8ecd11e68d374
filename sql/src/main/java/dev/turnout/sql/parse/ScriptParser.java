package dev.turnout.sql.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Parses a script. Any fault is a {@link TurnoutException} with its line and column. */
public final class ScriptParser {
    public static final int MAX_BYTES = 16 << 20;

    private static final String[] CLAUSES = {
        "FROM", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "WINDOW", "JOIN", "UNION", "INSERT"
    };

    private final Scanner in;
    private final KsqlParser ksql;

    private ScriptParser(String script) {
        in = new Scanner(script);
        ksql = new KsqlParser(in);
    }

    public static List<SqlStatement> parse(String script) {
        ScriptParser parser = new ScriptParser(script);
        List<SqlStatement> statements = new ArrayList<>();
        while (!parser.in.atEnd()) {
            if (!parser.in.take(";")) {
                statements.add(parser.statement());
                if (!parser.in.atEnd()) {
                    parser.in.require(";");
                }
            }
        }
        return statements;
    }

    /** A text that is one condition and nothing more. */
    public static Fragment condition(String text, Dialect dialect) {
        Scanner in = new Scanner(text);
        in.speak(dialect);
        Fragment condition = in.rest();
        in.take(";");
        if (!in.atEnd()) {
            throw in.expected("the end of the condition");
        }
        return condition;
    }

    private SqlStatement statement() {
        if (in.sees("CREATE")) {
            return create();
        }
        if (in.takeAll("INSERT", "INTO")) {
            Fragment name = in.name("a name");
            return in.take("SELECT") ? defineView(name) : insertValues(name);
        }
        if (in.take("SET")) {
            Fragment key = in.value("a setting");
            in.require("=");
            return new SqlStatement.SetOption(key, in.expression(CLAUSES));
        }
        if (in.take("SHOW") || in.take("LIST")) {
            String kind = Stream.of("STREAMS", "TABLES", "VIEWS", "QUERIES")
                    .filter(in::take)
                    .findFirst()
                    .orElseThrow(() -> in.expected("STREAMS, TABLES or VIEWS"));
            return new SqlStatement.Show(kind.equals("QUERIES") ? "VIEWS" : kind);
        }
        if (in.take("DESCRIBE")) {
            var unused = Stream.of("TABLE", "VIEW", "STREAM", "EXTENDED").anyMatch(in::take);
            Fragment name = in.name("a name");
            in.take("EXTENDED");
            return new SqlStatement.Describe(name);
        }
        if (in.take("EXPLAIN")) {
            return explain();
        }
        if (in.take("DROP")) {
            return drop();
        }
        if (in.takeAll("DELETE", "FROM")) {
            Fragment table = in.name("a table's name");
            in.require("WHERE");
            return new SqlStatement.Delete(table, in.expression(CLAUSES));
        }
        if (in.sees("SELECT") || in.sees("WITH") || in.sees("(")) {
            in.speak(Dialect.KSQL);
            return new SqlStatement.OneOff(ksql.select());
        }
        in.refuse("TERMINATE", "TERMINATE is not needed: DROP or replace the view");
        throw in.expected("CREATE, INSERT, SET, SHOW, DESCRIBE, EXPLAIN, DROP, DELETE or SELECT");
    }

    private SqlStatement explain() {
        Fragment place = in.here();
        if (in.sees("SELECT")) {
            in.speak(Dialect.KSQL);
            Fragment name = place.with("QUERY");
            return new SqlStatement.Explain(
                    name,
                    new SqlStatement.Create(
                            new SqlStatement.Head(name, true, true, false, Map.of(), ""), List.of(), ksql.select()));
        }
        if (!in.sees("CREATE") && !in.sees("INSERT")) {
            return new SqlStatement.Explain(in.name("a view, or its definition"), null);
        }
        SqlStatement definition = statement();
        if (definition instanceof SqlStatement.DefineView view) {
            return new SqlStatement.Explain(view.name(), view);
        }
        if (definition instanceof SqlStatement.Create create) {
            return new SqlStatement.Explain(create.head().name(), create);
        }
        throw place.error("EXPLAIN takes a view, or its definition");
    }

    private SqlStatement drop() {
        boolean onlyView = in.take("VIEW");
        if (!onlyView && !in.take("STREAM") && !in.take("TABLE")) {
            throw in.expected("STREAM, TABLE or VIEW");
        }
        boolean ifExists = in.takeAll("IF", "EXISTS");
        Fragment name = in.name("a name");
        in.refuse(
                "DELETE",
                "DELETE TOPIC is not supported: a topic's messages stay in the master dataset, so use a new topic to start afresh");
        return new SqlStatement.Drop(name, onlyView, ifExists);
    }

    /** Only what follows the columns tells the two dialects' {@code CREATE TABLE} apart. */
    private SqlStatement create() {
        int start = in.position();
        in.require("CREATE");
        boolean replace = in.takeAll("OR", "REPLACE");
        in.take("SOURCE");
        in.take("SINK");
        in.refuse(
                "CONNECTOR",
                "Turnout runs no connectors: create it in Kafka Connect, and declare a stream or a table over its topic");
        boolean table = in.take("TABLE");
        if (!table && !in.take("STREAM")) {
            throw in.expected("STREAM or TABLE");
        }
        boolean ifNotExists = in.takeAll("IF", "NOT", "EXISTS");
        boolean quoted = in.sees("\"") || in.sees("`");
        Fragment name = in.name("a name");
        if (table && in.seesAfterParentheses("FORMAT")) {
            return createTable(name);
        }
        in.speak(Dialect.KSQL);
        List<SqlStatement.Column> columns = in.sees("(") ? in.inParentheses(ksql::column) : List.of();
        Map<String, Fragment> with = ksql.properties();
        if (columns.isEmpty() && !in.take("AS")) {
            throw name.error(
                    name.text() + " needs its columns, or AS SELECT: columns are not taken from a schema registry");
        }
        Select select = columns.isEmpty() ? ksql.select() : null;
        return new SqlStatement.Create(
                new SqlStatement.Head(
                        quoted ? name : name.with(name.text().toUpperCase(Locale.ROOT)),
                        table,
                        replace,
                        ifNotExists,
                        with,
                        in.since(start)),
                columns,
                select);
    }

    private SqlStatement createTable(Fragment name) {
        in.speak(Dialect.LENSES);
        List<SqlStatement.Column> columns =
                in.inParentheses(() -> new SqlStatement.Column(in.name("a field"), Types.parse(in), false));
        in.require("FORMAT", "(");
        Fragment keyFormat = in.name("the key's format");
        in.require(",");
        Fragment valueFormat = in.name("the value's format");
        in.require(")");
        return new SqlStatement.CreateTable(name, columns, keyFormat, valueFormat);
    }

    private SqlStatement insertValues(Fragment table) {
        if (!in.sees("(") && !in.sees("VALUES")) {
            throw in.expected("SELECT TABLE, or fields and VALUES");
        }
        List<Fragment> columns = in.sees("(") ? in.inParentheses(() -> in.name("a field")) : List.of();
        in.require("VALUES");
        return new SqlStatement.InsertValues(table, columns, in.list(() -> in.inParentheses(in::expression)));
    }

    private SqlStatement defineView(Fragment name) {
        if (!in.take("TABLE")) {
            throw in.here()
                    .error(
                            "INSERT INTO … SELECT, which merges streams, is not supported; SELECT TABLE or CREATE … AS SELECT defines a view");
        }
        in.speak(Dialect.LENSES);
        List<Fragment> select = in.list(this::expression);
        in.require("FROM");
        Fragment from = in.name("a table's name");
        Fragment where = in.take("WHERE") ? expression() : null;
        if (!in.takeAll("GROUP", "BY")) {
            throw in.here()
                    .error(
                            "SELECT TABLE takes one table, and GROUP BY; for a join, a window, a total or a filter, write CREATE TABLE … AS SELECT");
        }
        List<Fragment> groupBy = in.list(this::expression);
        return new SqlStatement.DefineView(name, select, from, where, groupBy, in.take("HAVING") ? expression() : null);
    }

    private Fragment expression() {
        return Dialect.LENSES.toSpark(in.expression(CLAUSES));
    }
}
