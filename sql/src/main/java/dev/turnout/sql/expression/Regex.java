package dev.turnout.sql.expression;

import static java.util.stream.Collectors.joining;

import dev.turnout.core.isolation.Budget;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.RLike;
import org.apache.spark.sql.catalyst.expressions.RegExpReplace;
import org.apache.spark.sql.catalyst.util.StringUtils;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Runs a function of a text and a pattern, and counts each character that the pattern reads as one step. */
final class Regex {
    private static final Set<String> FUNCTIONS = Set.of(
            "Like",
            "RLike",
            "RegExpReplace",
            "RegExpExtract",
            "RegExpExtractAll",
            "RegExpInStr",
            "StringSplit",
            "StringToMap");

    /** Address space only: it takes memory as deep as it is used. */
    private static final long DEEP_STACK_BYTES = 2L << 30;

    private final Expression function;
    private @Nullable UTF8String written;
    private Pattern pattern = Pattern.compile("");

    private record Counted(String text, Budget budget) implements CharSequence {
        @Override
        public char charAt(int index) {
            budget.spend(1, "a regular expression");
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }

    Regex(Expression function) {
        this.function = function;
    }

    static boolean isUsedBy(Expression function) {
        return FUNCTIONS.contains(function.getClass().getSimpleName());
    }

    /** @param values the function's arguments, of which the text is the first, and the pattern the second */
    @Nullable
    Object evaluate(@Nullable Object[] values) {
        if (!(values[0] instanceof UTF8String text) || !(values[1] instanceof UTF8String given)) {
            return null;
        }
        if (!given.equals(written)) {
            pattern = Pattern.compile(
                    function instanceof Like like ? ofLike(given.toString(), like.escapeChar()) : given.toString());
            written = given;
        }
        Counted counted = new Counted(text.toString(), Budget.current());
        long steps = counted.budget.left();
        try {
            return run(counted, values);
        } catch (StackOverflowError e) {
            // A pattern such as (a|b)* recurses for each character. How deep a thread can go depends on what the JIT
            // has compiled, so without a second try the two layers could disagree on a long text.
            counted.budget.set(steps);
            return onDeepStack(() -> run(counted, values));
        }
    }

    private @Nullable Object run(Counted text, @Nullable Object[] values) {
        Matcher matcher = pattern.matcher(text);
        if (function instanceof Like) {
            return matcher.matches();
        }
        if (function instanceof RLike) {
            return matcher.find();
        }
        // The others are rehearsed under the count, and then left to Spark, which repeats no more than these searches.
        boolean once = function.getClass().getSimpleName().equals("RegExpExtract");
        long replacement = function instanceof RegExpReplace ? Costs.size(values[2]) : 0;
        while (matcher.find() && !once) {
            text.budget.spend(1 + replacement, "a regular expression");
        }
        return function.eval(new GenericInternalRow(values));
    }

    /** The first place that fits each piece between two {@code %} is as good as any, so none is ever tried again. */
    private static String ofLike(String like, char escape) {
        List<String> pieces = List.of(StringUtils.escapeLikeRegex(like, escape).split("\\.\\*", -1));
        return pieces.size() == 1
                ? pieces.get(0)
                : pieces.subList(1, pieces.size() - 1).stream()
                        .map(piece -> "(?>.*?" + piece + ")")
                        .collect(joining("", pieces.get(0), ".*" + pieces.get(pieces.size() - 1)));
    }

    private static @Nullable Object onDeepStack(Supplier<@Nullable Object> work) {
        try {
            return CompletableFuture.supplyAsync(work, task -> {
                        Thread thread = new Thread(null, task, "regex", DEEP_STACK_BYTES);
                        thread.setDaemon(true);
                        thread.start();
                    })
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure
                    ? failure
                    : new Budget.ExceededException("a regular expression recurses too deeply");
        }
    }
}
