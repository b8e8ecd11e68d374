package dev.turnout.sql.parse;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The two dialects, which differ in their statements and in how an expression is written. */
public enum Dialect {
    LENSES,
    KSQL;

    private static final Pattern QUOTED =
            Pattern.compile("`[^`]*+`|'(?:[^'\\\\]++|\\\\.|'')*+'|\"(?:[^\"\\\\]++|\\\\.|\"\")*+\"", Pattern.DOTALL);

    /** The same expression, as Spark's parser takes it. */
    public Fragment toSpark(Fragment written) {
        if (this == KSQL) {
            return written.with(new KsqlExpression(written, true, name -> false, new Macros())
                    .toSpark()
                    .text());
        }
        // SQL doubles a quote to escape it, which Spark would read as two texts, so it is given a backslash.
        return written.with(QUOTED.matcher(written.text()).replaceAll(found -> {
            String text = found.group();
            String quote = text.substring(0, 1);
            return Matcher.quoteReplacement(
                    quote.equals("`")
                            ? text
                            : quote
                                    + Pattern.compile("(?s)(\\\\.)|" + quote + quote)
                                            .matcher(text.substring(1, text.length() - 1))
                                            .replaceAll(escape -> Matcher.quoteReplacement(
                                                    requireNonNullElse(escape.group(1), "\\" + quote)))
                                    + quote);
        }));
    }
}
