package dev.turnout.postgres;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Postgres's functions that Turnout's SQL lacks, each in terms of those that it has. {@code _0} is the first argument. */
final class Functions {
    static final String VERSION = "14.0";

    /** These are written without brackets. */
    static final Map<String, String> CONSTANTS = Map.of(
            "current_user",
            "'turnout'",
            "session_user",
            "'turnout'",
            "current_catalog",
            "'turnout'",
            "current_schema",
            "'public'");

    private static final Map<String, String> TEMPLATES = templates();

    private Functions() {}

    private static Map<String, String> templates() {
        Map<String, String> all = new HashMap<>(CONSTANTS);
        BiConsumer<String, String> put =
                (names, sql) -> Stream.of(names.split(" ")).forEach(name -> all.put(name, sql));
        put.accept("version", "'PostgreSQL " + VERSION + " (Turnout)'");
        put.accept("current_database pg_get_userbyid", "'turnout'");
        put.accept("current_schemas", "ARRAY['pg_catalog', 'public']");
        put.accept(
                "pg_table_is_visible pg_type_is_visible pg_function_is_visible has_schema_privilege has_table_privilege has_database_privilege has_column_privilege has_any_column_privilege",
                "true");
        put.accept("pg_is_in_recovery pg_is_other_temp_schema", "false");
        put.accept(
                "pg_get_expr obj_description col_description shobj_description pg_get_viewdef pg_get_partkeydef pg_get_serial_sequence pg_size_pretty",
                "CAST(NULL AS STRING)");
        put.accept("pg_table_size pg_relation_size pg_total_relation_size to_regtype", "CAST(NULL AS BIGINT)");
        put.accept("pg_encoding_to_char", "'UTF8'");
        put.accept("pg_get_keywords", "(SELECT 'emit' AS word) keywords");
        put.accept("array_to_string", "array_join(_0, _1)");
        put.accept("array_length array_upper", "size(_0)");
        put.accept("array_agg", "collect_list(_0)");
        put.accept("string_agg", "array_join(collect_list(_0), _1)");
        put.accept("unnest", "explode(_0)");
        put.accept("strpos", "locate(_1, _0)");
        put.accept(
                "format_type",
                "CASE WHEN _0 = 1700 AND _1 > 0 THEN concat('numeric(', CAST((_1 - 4) / 65536 AS STRING), ',', CAST((_1 - 4) % 65536 AS STRING), ')') ELSE CASE _0"
                        + Stream.of(PgType.values())
                                .map(type -> " WHEN %d THEN '%s' WHEN %d THEN '%2$s[]'"
                                        .formatted(type.oid, type.formal, type.arrayOid))
                                .collect(joining())
                        + " END END");
        return all;
    }

    /** Empty for any other function. */
    static Optional<List<Token>> call(Token name, List<List<Token>> arguments) {
        return Optional.ofNullable(TEMPLATES.get(name.text())).map(template -> filled(name, template, arguments));
    }

    static List<Token> filled(Token place, String template, List<List<Token>> arguments) {
        List<Token> tokens = new ArrayList<>();
        for (Token token : place.spelling(template)) {
            int argument = token.text().matches("_\\d") ? token.text().charAt(1) - '0' : -1;
            if (argument >= arguments.size()) {
                throw new PgException("42883", place.text() + " takes more arguments", place.position());
            }
            tokens.addAll(argument < 0 ? List.of(token) : spaced(arguments.get(argument)));
        }
        return tokens;
    }

    private static List<Token> spaced(List<Token> tokens) {
        return Stream.concat(
                        tokens.stream().limit(1).map(first -> new Token(first.text(), first.position(), true)),
                        tokens.stream().skip(1))
                .toList();
    }
}
