package dev.turnout.postgres;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code COPY … TO STDOUT}, in text or CSV. */
record CopyOut(List<Token> query, boolean csv, boolean header, String delimiter, String forNull) {
    static CopyOut of(List<Token> statement) {
        int to = Token.find(statement, 1, "to", "from");
        if (to < 2
                || to + 1 >= statement.size()
                || !statement.get(to).is("to")
                || !statement.get(to + 1).is("stdout")) {
            throw new PgException(
                    PgException.READ_ONLY,
                    "COPY can only go TO STDOUT, as psql's \\copy … TO has it",
                    statement.get(0).position());
        }
        List<Token> source = statement.subList(1, to);
        int list = Token.find(source, 0, "(");
        List<Token> inner = source.subList(Math.min(list + 1, source.size() - 1), source.size() - 1);
        List<Token> query = list == 0
                ? inner
                : Functions.filled(
                        statement.get(0),
                        list == source.size() ? "SELECT * FROM _0" : "SELECT _1 FROM _0",
                        List.of(source.subList(0, list), inner));
        if (query.isEmpty()) {
            throw statement.get(to).unexpected();
        }
        Map<String, String> options = new HashMap<>();
        List<Token> words = statement.subList(to + 2, statement.size()).stream()
                .filter(token -> !token.is("with", "(", ")", ",", "as"))
                .toList();
        for (int at = 0; at < words.size(); at++) {
            Token option = words.get(at);
            String value = at + 1 < words.size() ? words.get(at + 1).bare() : "";
            boolean valued = option.is("delimiter", "null")
                    || (option.is("format") && value.matches("csv|text"))
                    || (option.is("encoding") && value.matches("(?i)utf-?8"))
                    || (option.is("header") && value.matches("true|false|on|off|1|0"));
            if (!valued && !option.is("csv", "header")) {
                throw new PgException(
                        PgException.UNSUPPORTED,
                        "COPY takes FORMAT (text or csv), HEADER, DELIMITER and NULL",
                        option.position());
            }
            options.put(option.is("csv") ? "format" : option.text(), valued ? value : option.text());
            at += valued ? 1 : 0;
        }
        boolean csv = "csv".equals(options.get("format"));
        return new CopyOut(
                query,
                csv,
                !options.getOrDefault("header", "off").matches("false|off|0"),
                options.getOrDefault("delimiter", csv ? "," : "\t"),
                options.getOrDefault("null", csv ? "" : "\\N"));
    }

    String line(Stream<@Nullable String> values) {
        return values.map(this::field).collect(joining(delimiter, "", "\n"));
    }

    private String field(@Nullable String value) {
        if (value == null) {
            return forNull;
        }
        if (csv) {
            boolean quoted = value.equals(forNull)
                    || value.equals("\\.")
                    || Stream.of(delimiter, "\"", "\n", "\r").anyMatch(value::contains);
            return quoted ? '"' + value.replace("\"", "\"\"") + '"' : value;
        }
        String escaped = value.replace("\\", "\\\\")
                .replace("\n", "\\n")
                .replace("\r", "\\r")
                .replace("\t", "\\t");
        return escaped.replace(delimiter, "\\" + delimiter);
    }
}
