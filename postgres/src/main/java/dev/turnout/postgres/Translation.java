package dev.turnout.postgres;

import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** A query as clients of Postgres spell it, in Turnout's SQL. It changes spellings, and no meaning. */
final class Translation {
    private static final int MOST_TOKENS = 50_000;
    private static final int LONGEST_TYPE = 4;

    private final List<Token> in;
    private final UnaryOperator<String> settings;
    private final List<Token> out = new ArrayList<>();

    /** Where in {@link #out} each bracket that is open stands. */
    private final Deque<Integer> open = new ArrayDeque<>();

    private final NavigableMap<Integer, Token> places = new TreeMap<>();
    private final String text;
    private int at;

    /** @param settings gives the value of each that {@code current_setting} can ask for */
    Translation(List<Token> query, UnaryOperator<String> settings) {
        in = query;
        this.settings = settings;
        while (at < in.size()) {
            step(in.get(at++));
            if (out.size() > MOST_TOKENS) {
                throw new PgException(PgException.LIMIT, "the query is too long");
            }
        }
        StringBuilder written = new StringBuilder();
        for (Token token : out) {
            places.put(written.append(token.spaced() ? " " : "").length(), token);
            written.append(token.text());
        }
        text = written.toString();
    }

    String text() {
        return text;
    }

    /** Where the client wrote what the translation has at a line and a column, both from 1. */
    int position(int line, int column) {
        int start = 0;
        for (int passed = 1; passed < line; passed++) {
            start = text.indexOf('\n', start) + 1;
        }
        return Optional.ofNullable(places.floorEntry(start + column - 1))
                .map(place -> place.getValue().position())
                .orElse(1);
    }

    private boolean sees(int ahead, String... words) {
        return at + ahead < in.size() && in.get(at + ahead).is(words);
    }

    private boolean follows(String... words) {
        return !out.isEmpty() && out.get(out.size() - 1).is(words);
    }

    private Token next() {
        if (at >= in.size()) {
            throw in.get(in.size() - 1).unexpected();
        }
        return in.get(at++);
    }

    private void step(Token token) {
        if (token.isName() && token.bare().matches("public|pg_catalog|turnout") && sees(0, ".") && !follows(".")) {
            at++;
            Token name = next();
            step(new Token(name.text(), name.position(), true));
        } else if (token.is("::")) {
            cast(token, operand(token));
        } else if (token.is("as")
                && !open.isEmpty()
                && open.element() > 0
                && out.get(open.element() - 1).is("cast")
                && type(at) > at) {
            List<Token> whole = taken(open.pop() - 1);
            cast(token, whole.subList(2, whole.size()));
            at++;
        } else if (token.is("collate")) {
            at += sees(1, ".") ? 3 : 1;
        } else if (token.is("operator") && sees(0, "(") && sees(2, ".") && sees(4, ")")) {
            at += 5;
            step(in.get(at - 2));
        } else if (token.text().matches("!?~~?\\*?")
                && !out.isEmpty()
                && out.get(out.size() - 1).endsValue()) {
            match(token);
        } else if (token.is("fetch") && sees(0, "first", "next") && sees(3, "only")) {
            out.addAll(Functions.filled(token, "limit _0", List.of(in.subList(at + 1, at + 2))));
            at += 4;
        } else if (Functions.CONSTANTS.containsKey(token.text()) && !sees(0, "(") && !follows(".", "as")) {
            out.addAll(Functions.call(token, List.of()).orElseThrow());
        } else if (token.is("timestamptz", "timestamp")
                && type(at - 1) < in.size()
                && in.get(type(at - 1)).isText()) {
            at = type(at - 1);
            out.addAll(token.spelling("timestamp"));
        } else {
            add(token);
        }
    }

    private void add(Token token) {
        out.add(token);
        if (token.nesting() > 0) {
            open.push(out.size() - 1);
        } else if (token.nesting() < 0 && !open.isEmpty()) {
            int start = open.pop();
            if (start > 0 && token.is(")")) {
                closed(out.get(start - 1), start);
            }
        }
    }

    private void closed(Token name, int start) {
        List<Token> inner = List.copyOf(out.subList(start + 1, out.size() - 1));
        if (name.is("any", "all")
                && start > 2
                && out.get(start - 2).is("=", "<>", "!=")
                && name.is("any") == out.get(start - 2).is("=")
                && !inner.isEmpty()) {
            taken(start - 2);
            List<Token> bare =
                    inner.stream().filter(token -> !token.is("(", ")")).toList();
            quantified(
                    name,
                    bare.size() == 1 && bare.get(0).isText()
                            ? name.spelling(Literals.array(bare.get(0).bare(), PgType.TEXT))
                            : inner);
        } else if (name.is("generate_series") && start > 1 && out.get(start - 2).is("from", "join")) {
            out.addAll(Functions.filled(name, "explode(_0)", List.of(taken(start - 1))));
        } else if (name.is("current_setting")
                && !inner.isEmpty()
                && inner.get(0).isText()) {
            taken(start - 1);
            out.addAll(name.spelling(Token.quoted(settings.apply(inner.get(0).bare()))));
        } else if (name.is("extract") && inner.size() > 2 && inner.get(0).is("epoch")) {
            taken(start - 1);
            out.addAll(Functions.filled(
                    name,
                    "(CAST(unix_micros(CAST(_0 AS TIMESTAMP)) AS DECIMAL(19, 0)) * 0.000001)",
                    List.of(inner.subList(2, inner.size()))));
        } else {
            Functions.call(name, Token.split(inner, ",")).ifPresent(call -> {
                taken(start - 1);
                out.addAll(call);
            });
        }
    }

    /** {@code = ANY (…)} and {@code <> ALL (…)}. */
    private void quantified(Token word, List<Token> items) {
        String not = word.is("all") ? "not " : "";
        boolean listed = items.size() > 3
                && items.get(0).is("array")
                && items.get(1).is("[")
                && Token.find(items, 2, "]") == items.size() - 1;
        if (listed || items.get(0).is("select")) {
            out.addAll(Functions.filled(
                    word, not + "in (_0)", List.of(listed ? items.subList(2, items.size() - 1) : items)));
        } else if (items.size() > 4
                && items.get(2).is("array")
                && items.get(3).is("(")
                && items.get(4).is(")")) {
            // An empty array has no type that the value could be compared with.
            operand(word);
            out.addAll(word.spelling(Boolean.toString(word.is("all"))));
        } else {
            out.addAll(Functions.filled(word, "(" + not + "array_contains(_0, _1))", List.of(items, operand(word))));
        }
    }

    private void match(Token sign) {
        boolean folds = sign.text().endsWith("*");
        boolean like = sign.text().contains("~~");
        out.addAll(sign.spelling((sign.text().startsWith("!") ? "not " : "")
                + (like ? (folds ? "ilike" : "like") : folds ? "rlike '(?i)' ||" : "rlike")));
        if (at < in.size()) {
            Token pattern = next();
            step(new Token(pattern.text(), pattern.position(), true));
        }
    }

    /** The end of the name of a type of Postgres that starts at an index; that index if none does. */
    private int type(int from) {
        int start = from + 2 < in.size() && in.get(from).is("pg_catalog") ? from + 2 : from;
        for (int end = Math.min(in.size(), start + LONGEST_TYPE); end > start; end--) {
            if (named(start, end).isPresent()) {
                return end;
            }
        }
        return from;
    }

    private Optional<PgType> named(int from, int to) {
        return PgType.named(in.subList(from, to).stream()
                .map(Token::bare)
                .collect(joining(" "))
                .replace("pg_catalog . ", ""));
    }

    private void cast(Token place, List<Token> value) {
        int end = type(at);
        if (end == at) {
            Token other = next();
            out.addAll(Functions.filled(place, "CAST(_0 AS _1)", List.of(value, List.of(other))));
            return;
        }
        PgType type = named(at, end).orElseThrow();
        boolean relation = in.get(end - 1).is("regclass");
        at = sees(end - at, "(") ? Token.find(in, end + 1, ")") + 1 : end;
        String size = type == PgType.NUMERIC && at > end
                ? in.subList(end, Math.min(at, in.size())).stream()
                        .map(Token::text)
                        .collect(joining())
                : "";
        boolean array = sees(0, "[") && sees(1, "]");
        at += array ? 2 : 0;
        if (value.size() == 1 && value.get(0).isText() && size.isEmpty()) {
            String given = value.get(0).bare();
            out.addAll(place.spelling(
                    relation
                            ? Integer.toString(PgCatalog.oidOf(given.replaceAll("^public\\.|\"", "")))
                            : array ? Literals.array(given, type) : Literals.of(given, type)));
        } else {
            String ours = size.isEmpty() ? type.ours : "DECIMAL" + size;
            out.addAll(Functions.filled(
                    place, "CAST(_0 AS " + (array ? "ARRAY<" + ours + ">" : ours) + ")", List.of(value)));
        }
    }

    /** Takes back the value that has just ended. */
    private List<Token> operand(Token operator) {
        int start = out.size();
        for (int depth = 0; start > 0; ) {
            Token token = out.get(--start);
            depth += token.is("case") ? 1 : token.is("end") ? -1 : token.nesting();
            Token before = start > 0 ? out.get(start - 1) : operator;
            boolean goesOn = token.is(".", "->", "[")
                    || before.is(".", "->")
                    || (token.is("(") && before.isName())
                    || (token.isText() && before.is("date", "timestamp", "interval"));
            if (depth > 0) {
                throw operator.unexpected();
            }
            if (depth == 0 && !goesOn) {
                break;
            }
        }
        return taken(start);
    }

    private List<Token> taken(int from) {
        List<Token> taken = List.copyOf(out.subList(from, out.size()));
        out.subList(from, out.size()).clear();
        return taken;
    }
}
