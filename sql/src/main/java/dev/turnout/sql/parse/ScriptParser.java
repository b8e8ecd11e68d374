package dev.turnout.sql.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Parses a script. Any fault is a {@link TurnoutException} with its line and column. */
public final class ScriptParser {
    public static final int MAX_BYTES = 16 << 20;

    private static final String[] CLAUSES = {
        "FROM", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "WINDOW", "JOIN", "UNION", "INSERT"
    };

    private final Scanner in;
    private final KsqlParser ksql;
    private final Macros macros;

    private ScriptParser(Fragment script, Macros macros) {
        this.macros = macros;
        in = new Scanner(script);
        ksql = new KsqlParser(in, macros);
    }

    public static List<SqlStatement> parse(String script) {
        return parse(script, new Macros());
    }

    /**
     * Goes on from earlier scripts.
     *
     * @param macros those of earlier scripts. This one's are added
     */
    public static List<SqlStatement> parse(String script, Macros macros) {
        ScriptParser parser = new ScriptParser(Fragment.of(script), macros);
        List<SqlStatement> statements = new ArrayList<>();
        while (!parser.in.atEnd()) {
            if (!parser.in.take(";")) {
                parser.expanded().ifPresent(statements::add);
                if (!parser.in.atEnd()) {
                    parser.in.require(";");
                }
            }
        }
        return statements;
    }

    /** A variable's value can be part of a statement, and never a further one. */
    private Optional<SqlStatement> expanded() {
        macros.nextStatement();
        if (macros.variables().isEmpty()) {
            return unlessVariable();
        }
        in.speak(Dialect.KSQL);
        ScriptParser one = new ScriptParser(macros.expanded(in.rest()), macros);
        Optional<SqlStatement> statement = one.unlessVariable();
        if (!one.in.atEnd()) {
            throw one.in.expected("the end of the statement");
        }
        return statement;
    }

    private Optional<SqlStatement> unlessVariable() {
        if (in.take("DEFINE")) {
            in.speak(Dialect.KSQL);
            String name = in.name("a variable").text();
            in.require("=");
            macros.variables().put(name, in.value("a text").text());
        } else if (in.take("UNDEFINE")) {
            macros.variables().remove(in.name("a variable").text());
        } else {
            return Optional.of(statement());
        }
        return Optional.empty();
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
        if (in.sees("CREATE") && !in.seesAll("CREATE", "TYPE")) {
            return create();
        }
        if (in.sees("INSERT")) {
            return insert();
        }
        if (in.take("UNSET")) {
            Fragment key = in.value("a setting");
            return new SqlStatement.SetOption(key, key.with("true"));
        }
        if (in.take("SET")) {
            Fragment key = in.value("a setting");
            in.require("=");
            return new SqlStatement.SetOption(key, in.expression(CLAUSES));
        }
        Optional<SqlStatement> chore = new Chores(in, ksql).statement();
        if (chore.isPresent()) {
            return chore.get();
        }
        if (in.take("EXPLAIN")) {
            return explain();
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
        throw in.expected(
                "CREATE, INSERT, SELECT, DELETE, ALTER, DROP, SET, DEFINE, SHOW, DESCRIBE, EXPLAIN, PRINT or TERMINATE");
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

    private SqlStatement insert() {
        int start = in.position();
        in.require("INSERT", "INTO");
        Fragment name = in.name("a name");
        if (in.seesAll("SELECT", "TABLE")) {
            in.require("SELECT", "TABLE");
            return defineView(name);
        }
        if (!in.sees("SELECT") && !in.sees("WITH")) {
            return insertValues(name);
        }
        in.speak(Dialect.KSQL);
        Fragment id = in.seesAll("WITH", "(") ? ksql.properties().get("QUERY_ID") : null;
        Select select = ksql.select();
        return new SqlStatement.InsertSelect(name, id, select, macros.standingAlone(in.since(start)));
    }

    /** Only what follows the columns tells the two dialects' {@code CREATE TABLE} apart. */
    private SqlStatement create() {
        int start = in.position();
        in.require("CREATE");
        boolean replace = in.takeAll("OR", "REPLACE");
        in.take("SOURCE");
        in.take("SINK");
        in.refuse("CONNECTOR", Chores.NO_CONNECTORS);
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
        Select select = columns.isEmpty() && in.take("AS") ? ksql.select() : null;
        return new SqlStatement.Create(
                new SqlStatement.Head(
                        quoted ? name : name.with(name.text().toUpperCase(Locale.ROOT)),
                        table,
                        replace,
                        ifNotExists,
                        with,
                        macros.standingAlone(in.since(start))),
                columns,
                select);
    }

    private SqlStatement createTable(Fragment name) {
        in.speak(Dialect.LENSES);
        List<SqlStatement.Column> columns = in.inParentheses(
                () -> new SqlStatement.Column(in.name("a field"), Types.parse(in, macros), false, null));
        in.require("FORMAT", "(");
        Fragment keyFormat = in.name("the key's format");
        in.require(",");
        Fragment valueFormat = in.name("the value's format");
        in.require(")");
        return new SqlStatement.CreateTable(name, columns, keyFormat, valueFormat);
    }

    private SqlStatement insertValues(Fragment table) {
        if (!in.sees("(") && !in.sees("VALUES")) {
            throw in.expected("SELECT, or fields and VALUES");
        }
        List<Fragment> columns = in.sees("(") ? in.inParentheses(() -> in.name("a field")) : List.of();
        in.require("VALUES");
        return new SqlStatement.InsertValues(table, columns, in.list(() -> in.inParentheses(in::expression)));
    }

    private SqlStatement defineView(Fragment name) {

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
