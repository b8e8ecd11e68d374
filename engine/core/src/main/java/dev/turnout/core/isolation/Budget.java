package dev.turnout.core.isolation;

/**
 * The steps that one view may still take on one message. Work is counted and not timed, so that the batch layer and the
 * speed layer give up on the same messages. A step is about one character that a regular expression reads.
 */
public final class Budget {
    public static final long STEPS = 20_000_000;

    private static final ThreadLocal<Budget> CURRENT = ThreadLocal.withInitial(Budget::new);

    private long left = Long.MAX_VALUE;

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

    /** @param what names the work, for the reject */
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
}
