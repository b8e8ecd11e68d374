package dev.turnout.sql.parse;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A query, in either dialect.
 *
 * @param text in ksqlDB's dialect, as it was written, with blanks for the clauses that Spark lacks; in Lenses', as Spark takes it
 * @param clauses the text of each of its outermost clauses, by its first word, for listings
 * @param items in Lenses' dialect, each thing that is selected, since one without a name is named by its text
 * @param types the named types that it casts to
 */
public record Select(
        Dialect dialect,
        Respelled text,
        @Nullable Window window,
        List<Fragment> partitionBy,
        Map<String, String> clauses,
        List<Fragment> items,
        Map<String, String> types) {
    /**
     * In milliseconds. A tumbling window advances by its size. A session's size is its gap, and it has no advance.
     *
     * @param retention 0 keeps every window
     * @param isFinal whether it has {@code EMIT FINAL}
     */
    public record Window(Fragment place, long size, long advance, long retention, long grace, boolean isFinal) {
        public boolean isSession() {
            return advance == 0;
        }
    }

    /**
     * Its text, as Spark's parser takes it.
     *
     * @param folds whether names that are not quoted come out in upper case, as they do in a view */
    public Respelled toSpark(boolean folds, Predicate<String> isRelation) {
        return dialect == Dialect.LENSES
                ? text
                : new KsqlExpression(text.at(0).with(text.text()), folds, isRelation, new Macros(() -> types))
                        .toSpark();
    }

    /** With Spark's quotes and lambdas in place of ksqlDB's. */
    public Respelled withSparksSigns() {
        return Respelled.of(Dialect.LENSES.toSpark(text.at(0).with(text.text())));
    }

    /** Whether it may read a column. A word in a text counts too, which only keeps more than is needed. */
    public Predicate<String> mentions() {
        String all = (text.text() + partitionBy).toLowerCase(Locale.ROOT);
        boolean star = Pattern.compile("(select|distinct|all|,|\\.)\\s*\\*")
                .matcher(all)
                .find();
        return column -> star || all.contains(column.toLowerCase(Locale.ROOT));
    }
}
