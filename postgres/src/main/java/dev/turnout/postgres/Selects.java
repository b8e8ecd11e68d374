package dev.turnout.postgres;

import dev.turnout.core.TurnoutException;
import dev.turnout.sql.instant.Allowance;
import dev.turnout.sql.instant.Instants;
import dev.turnout.sql.instant.Refusal;
import dev.turnout.sql.instant.Result;
import dev.turnout.sql.instant.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/** Runs a client's {@code SELECT}, and gives its columns and its errors as Postgres would. */
record Selects(Instants instants, Variables variables) {
    private static final Pattern PLACED = Pattern.compile("line (\\d+), column (\\d+): (.*)", Pattern.DOTALL);

    Result run(List<Token> query, Allowance allowance) {
        return answer(query, text -> instants.run(text, this::other, allowance));
    }

    List<StructField> columns(List<Token> query) {
        return answer(query, text -> new Result(instants.columns(text, this::other), List.of(), List.of()))
                .columns();
    }

    private Optional<Table> other(String name, List<Table> views) {
        return new PgCatalog(views, variables.all()).table(name);
    }

    private Result answer(List<Token> given, Function<String, Result> engine) {
        Token first = given.get(0);
        List<Token> query = first.is("values")
                ? Functions.filled(first, "SELECT * FROM (_0)", List.of(given))
                : first.is("table")
                        ? Functions.filled(first, "SELECT * FROM _0", List.of(given.subList(1, given.size())))
                        : given;
        boolean ofCatalog = query.stream().anyMatch(token -> PgCatalog.isOne(token.text()));
        List<List<Token>> items = items(query);
        try {
            Result result = translated(ofCatalog ? withoutNothings(query) : query, engine);
            return new Result(named(result.columns(), items, query), result.rows(), result.warnings());
        } catch (PgException e) {
            // Clients ask for indexes and their like in much that only Postgres understands. The answer is known: there
            // are none.
            if (ofCatalog
                    && e.state.matches("42...|0A000")
                    && withoutNothings(query).stream().anyMatch(Selects::isOfNothing)) {
                return new Result(
                        items.stream()
                                .map(item -> DataTypes.createStructField(nameOf(item), DataTypes.StringType, true))
                                .toList(),
                        List.of(),
                        List.of());
            }
            throw e;
        }
    }

    private static boolean isOfNothing(Token token) {
        return PgCatalog.OF_NOTHING.matcher(token.text()).matches();
    }

    /** A subquery in the place of a value, which reads such a table, has no row. */
    private static List<Token> withoutNothings(List<Token> query) {
        List<Token> kept = new ArrayList<>();
        for (int at = 0; at < query.size(); at++) {
            boolean opens = at > 0
                    && at + 1 < query.size()
                    && query.get(at).is("(")
                    && query.get(at + 1).is("select")
                    && query.get(at - 1).is(",", "select", "then", "else", "array");
            List<Token> inner = opens ? query.subList(at + 1, Token.find(query, at + 1, ")")) : List.of();
            boolean empty = inner.stream().anyMatch(token -> isOfNothing(token) || token.is("reloptions"));
            kept.addAll(empty ? query.get(at).spelling("(CAST(NULL AS STRING))") : List.of(query.get(at)));
            at += empty ? inner.size() + 1 : 0;
        }
        return kept;
    }

    private Result translated(List<Token> query, Function<String, Result> engine) {
        Translation translation = new Translation(query, variables::get);
        try {
            return engine.apply(translation.text());
        } catch (TurnoutException e) {
            Matcher placed = PLACED.matcher(String.valueOf(e.getMessage()));
            if (!placed.matches() && !(e instanceof Refusal)) {
                throw e;
            }
            String cause = placed.matches() ? placed.group(3) : String.valueOf(e.getMessage());
            throw new PgException(
                    stateOf(e, cause),
                    cause,
                    placed.matches()
                            ? translation.position(Integer.parseInt(placed.group(1)), Integer.parseInt(placed.group(2)))
                            : 0);
        }
    }

    private static String stateOf(TurnoutException failure, String cause) {
        if (failure instanceof Refusal refusal) {
            return switch (refusal.why()) {
                case UNSUPPORTED -> PgException.UNSUPPORTED;
                case TOO_LARGE -> PgException.LIMIT;
                case ENDED -> "57014";
                case NOT_NOW -> "53000";
            };
        }
        return failure instanceof Instants.NoSuchTableException
                ? "42P01"
                : cause.contains("cannot be resolved")
                        ? "42703"
                        : cause.contains("is ambiguous")
                                ? "42702"
                                : cause.startsWith("the function")
                                        ? "42883"
                                        : cause.contains("GROUP BY")
                                                ? "42803"
                                                : cause.contains("type mismatch") ? "42804" : PgException.SYNTAX;
    }

    /** What the outermost query selects. */
    private static List<List<Token>> items(List<Token> query) {
        int start = Math.min(query.size(), Token.find(query, 0, "select") + 1);
        start += start < query.size() && query.get(start).is("distinct", "all") ? 1 : 0;
        return Token.split(
                query.subList(start, Token.find(query, start, "from", "where", "union", "order", "limit")), ",");
    }

    /** Spark names a column that has no name by its expression. */
    private static List<StructField> named(List<StructField> columns, List<List<Token>> items, List<Token> query) {
        List<StructField> named = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            String name = columns.get(i).name();
            boolean starred = items.size() != columns.size()
                    || items.get(i).isEmpty()
                    || items.get(i).get(items.get(i).size() - 1).is("*");
            boolean quoted = query.stream()
                    .anyMatch(token ->
                            token.text().startsWith("\"") && token.bare().equals(name));
            named.add(DataTypes.createStructField(
                    quoted ? name : starred ? PgCatalog.folded(name) : nameOf(items.get(i)),
                    columns.get(i).dataType(),
                    true));
        }
        return named;
    }

    private static String nameOf(List<Token> whole) {
        int size = whole.size();
        if (size > 1
                && whole.get(size - 1).isName()
                && !whole.get(size - 1).is("end", "null", "true", "false")
                && (whole.get(size - 2).is("as") || whole.get(size - 2).endsValue())) {
            return whole.get(size - 1).bare();
        }
        List<Token> item = size > 2 && whole.get(0).is("cast")
                ? whole.subList(2, Token.find(whole, 2, "as"))
                : whole.subList(0, Token.find(whole, 0, "::"));
        int end = 0;
        while (end + 2 < item.size() && item.get(end + 1).is(".", "->")) {
            end += 2;
        }
        boolean alone = end == item.size() - 1
                || (end + 1 < item.size()
                        && item.get(end + 1).is("(")
                        && Stream.of(item.size() - 1, Token.find(item, 0, "over", "filter") - 1)
                                .anyMatch(Integer.valueOf(Token.find(item, end + 2, ")"))::equals));
        return alone && item.get(end).isName() && !item.get(end).is("null")
                ? item.get(end).bare()
                : !item.isEmpty() && item.get(0).is("case") ? "case" : "?column?";
    }
}
