package dev.turnout.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.sql.instant.Instants;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** A statement with places for parameters. */
final class Prepared {
    final List<Token> statement;

    /** The type of each parameter; 0 where the client left it open. */
    final List<Integer> types;

    private @Nullable List<Integer> described;

    Prepared(String text, List<Integer> declared) {
        List<List<Token>> statements = statements(text);
        if (statements.size() > 1) {
            throw new PgException(
                    PgException.SYNTAX,
                    "a prepared statement is one statement",
                    statements.get(1).get(0).position());
        }
        statement = statements.isEmpty() ? List.of() : statements.get(0);
        types = new ArrayList<>(declared);
        for (int at = 0; at < statement.size(); at++) {
            int number = numberOf(statement.get(at));
            types.addAll(Collections.nCopies(Math.max(0, number - types.size()), 0));
            if (number > 0 && types.get(number - 1) == 0 && isCount(at)) {
                types.set(number - 1, PgType.INT8.oid);
            }
        }
    }

    static List<List<Token>> statements(String text) {
        if (text.length() > Instants.LONGEST_QUERY) {
            throw new PgException(PgException.LIMIT, "a query is limited to " + Instants.LONGEST_QUERY + " characters");
        }
        return Token.split(Token.of(text), ";").stream()
                .filter(statement -> !statement.isEmpty())
                .toList();
    }

    private static int numberOf(Token token) {
        return token.text().length() > 1 && token.text().startsWith("$")
                ? Integer.parseInt(token.text().substring(1))
                : 0;
    }

    private boolean isCount(int at) {
        return at > 0 && statement.get(at - 1).is("limit", "offset", "first", "next");
    }

    /** @param literals by index, from 0 */
    List<Token> with(IntFunction<String> literals) {
        List<Token> tokens = new ArrayList<>();
        long characters = 0;
        for (int at = 0; at < statement.size(); at++) {
            Token token = statement.get(at);
            String literal = numberOf(token) == 0 ? null : literals.apply(numberOf(token) - 1);
            characters += literal == null ? 0 : literal.length();
            if (characters > Instants.LONGEST_QUERY) {
                throw new PgException(
                        PgException.LIMIT, "the parameters are limited to " + Instants.LONGEST_QUERY + " characters");
            }
            tokens.addAll(
                    literal == null
                            ? List.of(token)
                            : token.spelling(
                                    isCount(at)
                                            ? literal.replaceFirst(
                                                            "^CAST\\(NULL.*", Integer.toString(Integer.MAX_VALUE))
                                                    .replaceFirst("L$", "")
                                            : literal));
        }
        return tokens;
    }

    /** A client keeps the types that it was first told, and would misread those of a view that has been replaced. */
    void requireSame(List<StructField> columns) {
        List<Integer> now =
                columns.stream().map(column -> PgType.oidOf(column.dataType())).toList();
        described = requireNonNullElse(described, now);
        if (!described.equals(now)) {
            throw new PgException(PgException.UNSUPPORTED, "cached plan must not change result type");
        }
    }
}
