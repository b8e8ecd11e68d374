package dev.turnout.sql.dialect;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Parses a script. Any fault is a {@link TurnoutException} with its line and column. */
public final class ScriptParser {
    public static final int MAX_BYTES = 16 << 20;

    private static final String[] CLAUSES = {
        "FROM", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "WINDOW", "JOIN", "UNION", "INSERT"
    };

    private final Scanner in;

    private ScriptParser(String script) {
        in = new Scanner(script);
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

    private SqlStatement statement() {
        if (in.take("CREATE")) {
            return createTable();
        }
        if (in.take("INSERT")) {
            in.require("INTO");
            Fragment name = in.name("a name");
            return in.take("SELECT") ? defineView(name) : insertValues(name);
        }
        if (in.take("SET")) {
            Fragment key = in.name("a setting");
            in.require("=");
            return new SqlStatement.SetOption(key, in.expression(CLAUSES));
        }
        if (in.take("SHOW")) {
            boolean views = in.take("VIEWS");
            if (!views && !in.take("TABLES")) {
                throw in.expected("TABLES or VIEWS");
            }
            return new SqlStatement.Show(views);
        }
        if (in.take("DESCRIBE")) {
            if (!in.take("TABLE")) {
                in.take("VIEW");
            }
            return new SqlStatement.Describe(in.name("a name"));
        }
        if (in.take("DROP")) {
            in.require("VIEW");
            boolean ifExists = in.take("IF");
            if (ifExists) {
                in.require("EXISTS");
            }
            return new SqlStatement.DropView(in.name("a view's name"), ifExists);
        }
        if (in.take("DELETE")) {
            in.require("FROM");
            Fragment table = in.name("a table's name");
            in.require("WHERE");
            return new SqlStatement.Delete(table, in.expression(CLAUSES));
        }
        if (in.take("SELECT")) {
            return selectAll();
        }
        throw in.expected("CREATE, INSERT, SET, SHOW, DESCRIBE, DROP, DELETE or SELECT");
    }

    private SqlStatement createTable() {
        in.require("TABLE");
        if (in.take("IF")) {
            in.require("NOT", "EXISTS");
        }
        Fragment name = in.name("a table's name");
        List<SqlStatement.Column> columns =
                inParentheses(() -> new SqlStatement.Column(in.name("a field"), in.name("a type")));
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
        List<Fragment> columns = in.sees("(") ? inParentheses(() -> in.name("a field")) : List.of();
        in.require("VALUES");
        return new SqlStatement.InsertValues(table, columns, list(() -> inParentheses(in::expression)));
    }

    private SqlStatement defineView(Fragment name) {
        in.require("TABLE");
        List<Fragment> select = list(() -> in.expression(CLAUSES));
        in.require("FROM");
        Fragment from = in.name("a table's name");
        Fragment where = in.take("WHERE") ? in.expression(CLAUSES) : null;
        if (!in.take("GROUP")) {
            throw in.expected("GROUP BY");
        }
        in.require("BY");
        List<Fragment> groupBy = list(() -> in.expression(CLAUSES));
        return new SqlStatement.DefineView(
                name, select, from, where, groupBy, in.take("HAVING") ? in.expression(CLAUSES) : null);
    }

    private SqlStatement selectAll() {
        if (!in.take("*")) {
            throw in.expected("* (an aggregation is defined by INSERT INTO name SELECT TABLE)");
        }
        in.require("FROM");
        Fragment name = in.name("a name");
        Fragment limit = in.take("LIMIT") ? in.name("a number") : Fragment.of("999999999");
        if (!limit.text().matches("0*[1-9]\\d{0,8}")) {
            throw limit.error("LIMIT takes a whole number from 1");
        }
        return new SqlStatement.SelectAll(name, Integer.parseInt(limit.text()));
    }

    private <T> List<T> inParentheses(Supplier<T> item) {
        in.require("(");
        List<T> items = list(item);
        in.require(")");
        return items;
    }

    private <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (in.take(","));
        return items;
    }
}
