package dev.turnout.sql.parse;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A clause of a join that Spark lacks, up to and with its {@code ON}. It becomes a call at the start of the condition.
 *
 * @param alias of the joined table, if the clause has it; else empty
 * @param length how much of the script it takes
 */
record JoinClause(String alias, String call, int length) {
    private static final Pattern SPAN = Pattern.compile("\\s*\\(?\\s*\\d");
    private static final Pattern AS_OF = Pattern.compile("(?i)\\s+SYSTEM_TIME\\s+AS\\s+OF\\b");

    /** A name after a whole value, and not as its last part. */
    private static final Pattern ALIASED = Pattern.compile(
            "(?is)(.*?[\\w)'`\"])\\s+(?:AS\\s+)?((?!(?:END|(?:MILLISECOND|SECOND|MINUTE|HOUR|DAY)S?)\\s*$)\\w+|`[^`]+`|\"[^\"]+\")\\s*");

    /** The clause that a word begins, given the rest of the query; empty if it begins none. */
    static Optional<JoinClause> after(String word, Supplier<Fragment> rest) {
        if (word.equals("WITHIN") && SPAN.matcher(rest.get().text()).lookingAt()) {
            return Optional.of(within(rest.get()));
        }
        return word.equals("FOR") ? asOf(rest.get()) : Optional.empty();
    }

    private static JoinClause within(Fragment rest) {
        Scanner in = new Scanner(rest);
        in.speak(Dialect.KSQL);
        List<Long> spans = in.sees("(") ? in.inParentheses(() -> Spans.read(in)) : List.of(Spans.read(in));
        if (spans.size() > 2) {
            throw rest.error("WITHIN takes a length of time, or two: before and after");
        }
        if (in.takeAll("GRACE", "PERIOD")) {
            var unused = Spans.read(in);
        }
        in.require("ON");
        return new JoinClause(
                "", "ksql_within(" + spans.get(0) + "L, " + spans.get(spans.size() - 1) + "L)", in.position());
    }

    private static Optional<JoinClause> asOf(Fragment rest) {
        Matcher words = AS_OF.matcher(rest.text());
        if (!words.lookingAt()) {
            return Optional.empty();
        }
        Scanner in = new Scanner(rest.part(words.end(), rest.text().length()));
        in.speak(Dialect.KSQL);
        String time = in.expression("ON", "USING", "WHERE", "JOIN").text();
        in.require("ON");
        Matcher aliased = ALIASED.matcher(time);
        boolean named = aliased.matches();
        return Optional.of(new JoinClause(
                named ? aliased.group(2) : "",
                "ksql_as_of(" + (named ? aliased.group(1) : time) + ")",
                words.end() + in.position()));
    }

    /** In ksqlDB's dialect still. */
    String respelled() {
        return " " + alias + " ON " + call + " AND ";
    }
}
