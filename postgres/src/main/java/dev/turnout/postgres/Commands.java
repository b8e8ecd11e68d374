package dev.turnout.postgres;

import static java.util.stream.Collectors.joining;

import dev.turnout.sql.instant.Allowance;
import dev.turnout.sql.instant.Instants;
import dev.turnout.sql.instant.Result;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** What each kind of statement does, and the state of a session that statements change. */
final class Commands implements AutoCloseable {
    private static final int MOST_PORTALS = 100;
    private static final String[] QUERIES = {"select", "with", "values", "table", "("};

    final Map<String, Prepared> prepared = new HashMap<>();
    private final Map<String, Portal> portals = new HashMap<>();
    private final Variables variables = new Variables();
    private final Selects selects;
    private final BooleanSupplier cancelled;
    private final Consumer<String> warn;
    private boolean inTransaction;

    Commands(Instants instants, BooleanSupplier cancelled, Consumer<String> warn) {
        selects = new Selects(instants, variables);
        this.cancelled = cancelled;
        this.warn = warn;
    }

    static boolean givesRows(List<Token> statement) {
        return !statement.isEmpty()
                && (statement.get(0).is(QUERIES) || statement.get(0).is("show", "fetch"));
    }

    /** Those of a statement that gives rows, which is not run. */
    List<StructField> columns(List<Token> statement) {
        return statement.get(0).is(QUERIES)
                ? selects.columns(statement)
                : statement.get(0).is("show")
                        ? show(statement).columns()
                        : cursor(statement).next(0).columns();
    }

    Portal.Reply reply(Portal portal) {
        return portal.reply(() -> new Allowance(variables.timeout(), cancelled), this::run);
    }

    private Portal.Reply run(List<Token> statement, Allowance allowance) {
        if (statement.isEmpty()) {
            return Portal.Reply.of("");
        }
        Token verb = statement.get(0);
        if (verb.is(QUERIES)) {
            return new Portal.Reply("SELECT", selects.run(statement, allowance), null);
        }
        String last = statement.get(statement.size() - 1).bare();
        switch (verb.text()) {
            case "show" -> {
                return new Portal.Reply("SHOW", show(statement), null);
            }
            case "fetch" -> {
                return new Portal.Reply("FETCH", cursor(statement).next(count(statement)), null);
            }
            case "move" -> {
                return Portal.Reply.of("MOVE "
                        + cursor(statement).next(count(statement)).rows().size());
            }
            case "copy" -> {
                CopyOut copy = CopyOut.of(statement);
                return new Portal.Reply("COPY", selects.run(copy.query(), allowance), copy);
            }
            case "declare" -> declare(statement);
            case "close" -> closePortals((name, portal) -> last.equals("all") || name.equals(last));
            case "begin", "start" -> inTransaction = true;
            case "commit", "end", "rollback", "abort" ->
                inTransaction &= Token.find(statement, 0, "to") < statement.size();
            case "deallocate", "discard" -> prepared.keySet().removeIf(name -> last.equals("all") || name.equals(last));
            case "set" -> set(statement);
            case "reset" ->
                variables
                        .set(last.equals("all") ? "statement_timeout" : last, "default")
                        .ifPresent(warn);
            case "savepoint", "release", "unlisten" -> {}
            case "insert",
                    "update",
                    "delete",
                    "merge",
                    "create",
                    "alter",
                    "drop",
                    "truncate",
                    "grant",
                    "revoke",
                    "comment",
                    "vacuum",
                    "call",
                    "do" ->
                throw new PgException(
                        PgException.READ_ONLY,
                        "this port is read-only: turnout sql defines views and writes to topics",
                        verb.position());
            default -> throw verb.unexpected();
        }
        if (Token.find(statement, 0, "repeatable", "serializable") < statement.size()) {
            warn.accept(
                    "each statement sees the views at one point, and the next may see a later one, at any isolation level");
        }
        return Portal.Reply.of(Map.of(
                        "start",
                        "BEGIN",
                        "end",
                        "COMMIT",
                        "abort",
                        "ROLLBACK",
                        "declare",
                        "DECLARE CURSOR",
                        "close",
                        "CLOSE CURSOR")
                .getOrDefault(verb.text(), verb.text().toUpperCase(Locale.ROOT)));
    }

    private void set(List<Token> statement) {
        int sign = Token.find(statement, 1, "=", "to", "zone");
        if (sign < statement.size()) {
            Token name = statement.get(sign - 1);
            variables
                    .set(
                            name.is("time") ? "timezone" : name.bare().toLowerCase(Locale.ROOT),
                            statement.stream().skip(sign + 1L).map(Token::bare).collect(joining()))
                    .ifPresent(warn);
        }
    }

    private Result show(List<Token> statement) {
        String name = statement.stream()
                .skip(1)
                .map(Token::bare)
                .collect(joining("_"))
                .replace("time_zone", "TimeZone")
                .replace("isolation_level", "isolation");
        return new Result(
                List.of(DataTypes.createStructField(name, DataTypes.StringType, true)),
                List.<@Nullable Object[]>of(new Object[] {UTF8String.fromString(variables.get(name))}),
                List.of());
    }

    private void declare(List<Token> statement) {
        int query = Token.find(statement, 2, "for") + 1;
        if (query >= statement.size() || !statement.get(query).is(QUERIES)) {
            throw statement.get(statement.size() - 1).unexpected();
        }
        Portal cursor = new Portal(statement.subList(query, statement.size()), List.of());
        cursor.held =
                statement.get(query - 2).is("hold") && statement.get(query - 3).is("with");
        open(statement.get(1).bare(), cursor);
        reply(cursor);
    }

    private Portal cursor(List<Token> statement) {
        Portal cursor = portal(statement.get(statement.size() - 1).bare());
        if (cursor.statement.isEmpty() || !cursor.statement.get(0).is(QUERIES)) {
            throw new PgException("34000", "that portal is no cursor");
        }
        reply(cursor);
        return cursor;
    }

    private static long count(List<Token> statement) {
        String count = statement.stream()
                .limit(statement.size() - 1L)
                .skip(1)
                .filter(token -> !token.is("forward", "next", "from", "in"))
                .map(Token::text)
                .collect(joining());
        if (!count.matches("all|\\d{0,18}")) {
            throw new PgException(PgException.UNSUPPORTED, "a cursor can only go forward");
        }
        return count.equals("all") ? Long.MAX_VALUE : count.isEmpty() ? 1 : Long.parseLong(count);
    }

    void open(String name, Portal portal) {
        closePortals((other, any) -> other.equals(name));
        if (portals.size() >= MOST_PORTALS) {
            throw new PgException(PgException.LIMIT, "a session is limited to " + MOST_PORTALS + " open cursors");
        }
        portals.put(name, portal);
    }

    Portal portal(String name) {
        return Optional.ofNullable(portals.get(name))
                .orElseThrow(() -> new PgException("34000", "there is no cursor or portal \"" + name + "\""));
    }

    void closePortals(BiPredicate<String, Portal> which) {
        portals.entrySet().removeIf(open -> {
            boolean goes = which.test(open.getKey(), open.getValue());
            if (goes) {
                open.getValue().close();
            }
            return goes;
        });
    }

    /** Ends a round of statements, and tells whether a transaction is open. */
    boolean settle() {
        closePortals((name, portal) -> name.isEmpty() || !(inTransaction || portal.held));
        return inTransaction;
    }

    boolean holdsRows() {
        return !portals.isEmpty();
    }

    @Override
    public void close() {
        closePortals((name, portal) -> true);
    }
}
