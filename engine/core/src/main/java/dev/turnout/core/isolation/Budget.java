package dev.turnout.core.isolation;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The steps that one view may still take on one message. Work is counted and not timed, so that the batch layer and the
 * speed layer give up on the same messages. A step is about one character that a regular expression reads.
 */
public final class Budget {
    public static final long STEPS = 20_000_000;

    private static final ThreadLocal<Budget> CURRENT = ThreadLocal.withInitial(Budget::new);

    private long left = Long.MAX_VALUE;
    private @Nullable String failure;

    /**
     * How some work ended.
     *
     * @param value null if it gave none, or passed a limit
     * @param failure the first thing that went wrong in it
     */
    public record Trial<T>(@Nullable T value, @Nullable String failure) {}

    /** A message takes a view past a limit. It becomes a reject of that view, with this message as its reason. */
    public static final class ExceededException extends RuntimeException {
        private static final long serialVersionUID = 1;

        public ExceededException(String reason) {
            super(reason, null, false, false);
        }
    }

    private Budget() {}

    /** That of the view which this thread is running. Outside any view it has no limit. */
    public static Budget current() {
        return CURRENT.get();
    }

    /**
     * Takes steps off the budget, and throws if it has too few.
     *
     * @param what names the work, for the reject */
    public void spend(long steps, String what) {
        left = steps > left ? -1 : left - steps;
        if (left < 0) {
            throw new ExceededException(what + " passes the limit of 20 million steps for one message");
        }
    }

    public long left() {
        return left;
    }

    public void set(long steps) {
        left = steps;
    }

    /** Records why a value is NULL where it should not be. The message is then listed too. The first cause is kept. */
    public void fail(String cause) {
        failure = failure == null ? cause : failure;
    }

    /** Replaces the recorded cause, and gives the one before. */
    public @Nullable String exchange(@Nullable String cause) {
        String before = failure;
        failure = cause;
        return before;
    }

    /** Runs work on a budget of its own, whatever this thread was doing. */
    public static <T> Trial<T> trial(Supplier<@Nullable T> work) {
        Budget budget = current();
        long outerSteps = budget.left;
        String outerFailure = budget.exchange(null);
        budget.left = STEPS;
        try {
            return new Trial<>(work.get(), budget.failure);
        } catch (ExceededException e) {
            return new Trial<>(null, e.getMessage());
        } finally {
            budget.left = outerSteps;
            budget.failure = outerFailure;
        }
    }
}
