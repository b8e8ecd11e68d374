package dev.turnout.sql.parse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the outermost clauses of a query in ksqlDB's dialect, and takes out those that Spark lacks. */
final class QueryClauses {
    private static final int MOST_WINDOWS = 1000;

    private static final Pattern CLAUSE = Pattern.compile(
            "(?i)(?<![\\w.>])(SELECT|(?<!DISTINCT\\s)FROM|WHERE|GROUP\\s+BY|HAVING|PARTITION\\s+BY|ORDER\\s+BY|LIMIT|EMIT(?=\\s+(?:CHANGES|FINAL))|UNION|INTERSECT|EXCEPT|WINDOW(?=\\s+(?:TUMBLING|HOPPING|SESSION)\\b))\\b");

    private final Fragment written;
    private final StringBuilder rest;
    private final Map<String, String> clauses = new HashMap<>();
    private final List<Fragment> partitionBy = new ArrayList<>();
    private Select.@Nullable Window window;

    private QueryClauses(Fragment written) {
        this.written = written;
        rest = new StringBuilder(written.text());
    }

    static Select of(Fragment written, Macros types) {
        if (written.text().toUpperCase(Locale.ROOT).contains("CAST")) {
            var unused = new KsqlExpression(written, true, name -> false, types).toSpark();
        }
        QueryClauses query = new QueryClauses(written);
        List<MatchResult> starts =
                CLAUSE.matcher(outermost(written.text())).results().toList();
        for (int i = 0; i < starts.size(); i++) {
            query.take(
                    starts.get(i),
                    i + 1 < starts.size()
                            ? starts.get(i + 1).start()
                            : written.text().length());
        }
        return new Select(
                Dialect.KSQL,
                Respelled.of(written.with(query.rest.toString())),
                query.window,
                query.partitionBy,
                query.clauses,
                List.of(),
                types.used());
    }

    /** The same length of text, with nothing to be found in its quotes or between its brackets. */
    private static String outermost(String text) {
        StringBuilder out = new StringBuilder();
        int depth = 0;
        for (Matcher token = KsqlExpression.TOKEN.matcher(text); token.find(); ) {
            char first = token.group().charAt(0);
            out.append(
                    depth > 0 || "'\"`".indexOf(first) >= 0
                            ? "#".repeat(token.group().length())
                            : token.group());
            depth += first == '(' || first == '[' ? 1 : first == ')' || first == ']' ? -1 : 0;
        }
        return out.toString();
    }

    private void take(MatchResult start, int end) {
        String word = start.group().toUpperCase(Locale.ROOT).replaceFirst("(?s)\\s.*", "");
        Fragment place = written.part(start.start(), end);
        Scanner in = new Scanner(written.part(start.end(), end));
        in.speak(Dialect.KSQL);
        clauses.putIfAbsent(word, written.text().substring(start.end(), end).strip());
        if (word.equals("WINDOW")) {
            window = window(place, in);
        } else if (word.equals("PARTITION")) {
            partitionBy.addAll(in.list(in::expression));
        } else if (word.equals("EMIT")) {
            if (!in.take("CHANGES")) {
                in.require("FINAL");
                if (window == null) {
                    throw place.error("EMIT FINAL needs a WINDOW");
                }
                window = new Select.Window(
                        window.place(), window.size(), window.advance(), window.retention(), window.grace(), true);
            }
        } else {
            return;
        }
        for (int at = start.start(); at < start.end() + in.position(); at++) {
            rest.setCharAt(at, rest.charAt(at) == '\n' ? '\n' : ' ');
        }
    }

    private static Select.Window window(Fragment place, Scanner in) {
        boolean session = in.take("SESSION");
        boolean hopping = in.take("HOPPING");
        in.take("TUMBLING");
        in.require("(");
        if (!session) {
            in.require("SIZE");
        }
        long size = Spans.read(in);
        long advance = size;
        if (hopping) {
            in.require(",", "ADVANCE", "BY");
            advance = Spans.read(in);
        }
        long retention = 0;
        long grace = 0;
        while (in.take(",")) {
            if (in.take("RETENTION")) {
                retention = Math.max(1, Spans.read(in));
            } else if (in.takeAll("GRACE", "PERIOD")) {
                grace = Spans.read(in);
            } else {
                throw in.expected("RETENTION or GRACE PERIOD");
            }
        }
        in.require(")");
        if (!session && (advance == 0 || advance > size || size > advance * MOST_WINDOWS)) {
            throw place.error("a window must advance by more than 0, by at most its size, and by at least a "
                    + MOST_WINDOWS + "th of it");
        }
        return new Select.Window(place, size, session ? 0 : advance, retention, grace, false);
    }
}
