package dev.turnout.sql.parse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the outermost clauses of a query in ksqlDB's dialect, and takes out those that Spark lacks. */
final class QueryClauses {
    private static final int MOST_WINDOWS = 1000;
    private static final Map<String, Long> MILLIS =
            Map.of("MILLISECOND", 1L, "SECOND", 1000L, "MINUTE", 60_000L, "HOUR", 3_600_000L, "DAY", 86_400_000L);
    private static final Pattern CLAUSE = Pattern.compile(
            "(?i)(?<![\\w.>])(SELECT|(?<!DISTINCT\\s)FROM|WHERE|GROUP\\s+BY|HAVING|PARTITION\\s+BY|ORDER\\s+BY|LIMIT|EMIT(?=\\s+(?:CHANGES|FINAL))|UNION|INTERSECT|EXCEPT|WINDOW(?=\\s+(?:TUMBLING|HOPPING|SESSION)\\b)|WITHIN(?=\\s*[\\d(]))\\b");

    private final Fragment written;
    private final StringBuilder rest;
    private final Map<String, String> clauses = new HashMap<>();
    private final List<Fragment> partitionBy = new ArrayList<>();
    private Select.@Nullable Window window;

    private QueryClauses(Fragment written) {
        this.written = written;
        rest = new StringBuilder(written.text());
    }

    static Select of(Fragment written) {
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
                List.of());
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
        clauses.putIfAbsent(
                word, written.text().substring(start.end(), end).strip().replaceAll("\\s+", " "));
        if (word.equals("WITHIN")) {
            throw place.error(
                    "a stream-stream join (WITHIN) is not supported: join on an equality, and compare the two ROWTIMEs beside it");
        } else if (word.equals("WINDOW")) {
            window = window(place, in);
        } else if (word.equals("PARTITION")) {
            partitionBy.addAll(in.list(in::expression));
        } else if (word.equals("EMIT")) {
            in.refuse(
                    "FINAL",
                    "EMIT FINAL is not supported: a window takes a message however late it comes, so it is never final");
            in.require("CHANGES");
        } else {
            return;
        }
        for (int at = start.start(); at < start.end() + in.position(); at++) {
            rest.setCharAt(at, rest.charAt(at) == '\n' ? '\n' : ' ');
        }
    }

    private static Select.Window window(Fragment place, Scanner in) {
        in.refuse("SESSION", "a SESSION window is not supported; there are TUMBLING and HOPPING windows");
        boolean hopping = in.take("HOPPING");
        in.take("TUMBLING");
        in.require("(", "SIZE");
        long size = span(in);
        long advance = size;
        if (hopping) {
            in.require(",", "ADVANCE", "BY");
            advance = span(in);
        }
        while (in.take(",")) {
            if (!in.take("RETENTION") && !in.takeAll("GRACE", "PERIOD")) {
                throw in.expected("RETENTION or GRACE PERIOD");
            }
            var unused = span(in);
        }
        in.require(")");
        if (advance == 0 || advance > size || size > advance * MOST_WINDOWS) {
            throw place.error("a window must advance by more than 0, by at most its size, and by at least a "
                    + MOST_WINDOWS + "th of it");
        }
        return new Select.Window(place, size, advance);
    }

    private static long span(Scanner in) {
        long count = in.number("a length of time", 100_000_000);
        Fragment unit = in.identifier("a unit of time");
        return count
                * Optional.ofNullable(MILLIS.get(unit.text().replaceFirst("S$", "")))
                        .orElseThrow(() -> unit.error("expected MILLISECONDS, SECONDS, MINUTES, HOURS or DAYS"));
    }
}
