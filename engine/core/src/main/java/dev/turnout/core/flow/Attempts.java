package dev.turnout.core.flow;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.isolation.Budget;
import dev.turnout.core.isolation.Watch;
import dev.turnout.core.plan.Lineage;
import dev.turnout.core.plan.OwnViews;
import dev.turnout.core.plan.Tallies;
import dev.turnout.core.record.Reject;
import dev.turnout.core.record.Rejected;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Holds back what views make of one message until each has finished with it. A view that fails, or passes a limit,
 * then adds nothing, nor do the views that read it, and the message is listed as its reject. Whether a view fails
 * depends on the message alone, so withdrawing the message withdraws the reject.
 */
final class Attempts implements Tallies {
    private static final int MOST_CHANGES = 200_000;
    private static final long MOST_CHARACTERS = 64 << 20;

    private final Set<String> skipped;
    private final Predicate<String> listed;
    private final Meter meter;
    private final List<Attempt> attempts = new ArrayList<>();
    private final List<Held> held = new ArrayList<>();
    private Tallies sink = (cell, tally, times) -> {};
    private @Nullable Attempt current;

    private record Held(Attempt attempt, Cell cell, Tally tally, long times) {}

    /** One view's work on the message. */
    private static final class Attempt {
        final @Nullable Attempt outer;
        final String view;
        final boolean limited;
        long steps;
        long characters;
        int changes;
        boolean begun;

        @Nullable
        String failure;

        /** Why a value of its rows is NULL. The rows stand, and the message is listed. */
        @Nullable
        String flaw;

        Rejected.@Nullable Blame blame;

        Attempt(@Nullable Attempt outer, String view, boolean limited) {
            this.outer = outer;
            this.view = view;
            this.limited = limited;
            steps = limited ? Budget.STEPS : Long.MAX_VALUE;
        }

        boolean stands() {
            return failure == null && (outer == null || outer.stands());
        }
    }

    /**
     * @param skipped the parts that are set aside
     * @param listed whose rejects are listed
     */
    Attempts(Set<String> skipped, Predicate<String> listed, Meter meter) {
        this.listed = listed;
        this.skipped = skipped;
        this.meter = meter;
    }

    /** Readies it for the next message or key. */
    Attempts into(Tallies next) {
        sink = next;
        current = null;
        attempts.clear();
        held.clear();
        return this;
    }

    @Override
    public void add(Cell cell, Tally tally, long times) {
        Attempt attempt = current;
        if (attempt == null) {
            sink.add(cell, tally, times);
            return;
        }
        if (attempt.limited) {
            attempt.characters += cell.key().length();
            for (String element : tally.elements().keySet()) {
                attempt.characters += element.length();
            }
            if (++attempt.changes > MOST_CHANGES || attempt.characters > MOST_CHARACTERS) {
                // Recorded here too, since a user's code may catch what is thrown.
                attempt.failure = "one message is limited to "
                        + (attempt.changes > MOST_CHANGES ? "200,000 changes to rows" : "64 MiB of rows");
                throw new Budget.ExceededException(attempt.failure);
            }
        }
        held.add(new Held(attempt, cell, tally, times));
    }

    @Override
    public void isolated(String view, Rejected.Blame blame, long times, Consumer<Tallies> work) {
        boolean outermost = current == null;
        attempt(view, true, blame, work);
        if (outermost) {
            finish(times);
        }
    }

    /** Runs work that {@link #finish} ends. With {@code limited} it is a user's, and is watched and counted. */
    void attempt(String view, boolean limited, Rejected.Blame blame, Consumer<Tallies> work) {
        if (limited && !skipped.isEmpty() && skipped.contains(Lineage.view(view))) {
            return;
        }
        Attempt outer = current;
        Attempt attempt = find(view, limited);
        if (attempt.failure != null) {
            return;
        }
        attempt.blame = outer == null ? blame : outer.blame;
        Budget budget = Budget.current();
        long outerSteps = budget.left();
        budget.set(attempt.steps);
        String outerFlaw = budget.exchange(attempt.flaw);
        current = attempt;
        Meter.Account account = meter.of(view);
        Meter.Account outerAccount = meter.switchTo(account);
        // A view's own steps hand it rows too, and a fact may reach it twice, for its trend.
        if (!account.equals(outerAccount) && (outer != null || !attempt.begun)) {
            account.read();
        }
        attempt.begun = true;
        try {
            if (limited) {
                Watch.run(() -> Lineage.view(view), () -> work.accept(this));
            } else {
                work.accept(this);
            }
        } catch (Throwable thrown) {
            attempt.failure = Rejected.reason(thrown);
        } finally {
            attempt.steps = budget.left();
            budget.set(outerSteps);
            attempt.flaw = budget.exchange(outerFlaw);
            current = outer;
            meter.switchTo(outerAccount);
        }
    }

    @SuppressWarnings("ReferenceEquality") // An attempt is equal to itself alone.
    private Attempt find(String view, boolean limited) {
        for (Attempt known : attempts) {
            if (known.outer == current && known.limited == limited && known.view.equals(view)) {
                return known;
            }
        }
        Attempt attempt = new Attempt(current, view, limited);
        attempts.add(attempt);
        return attempt;
    }

    /** Passes on what the views that stand have made, and a reject, so many times, for each that failed. */
    void finish(long times) {
        for (Held addition : held) {
            if (addition.attempt.stands()) {
                sink.add(addition.cell, addition.tally, addition.times);
            }
        }
        for (Attempt attempt : attempts) {
            String reason = attempt.failure != null ? attempt.failure : attempt.flaw;
            if (reason != null && listed.test(attempt.view) && (attempt.outer == null || attempt.outer.stands())) {
                OwnViews.list(
                        requireNonNull(attempt.blame).of(new Reject(Lineage.view(attempt.view), reason)),
                        (cell, tally, once) -> sink.add(cell, tally, once * times));
            }
        }
        held.clear();
        attempts.clear();
    }
}
