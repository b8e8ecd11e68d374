package dev.turnout.storage.handover;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The batch layer's side of an addition. A request for changed definitions is answered by having the serving generation take them on,
 * where that is safe and quick. Whatever goes wrong, a batch run answers the request instead.
 */
final class Adding {
    /** Each makes the control row longer. A batch run starts a generation that has none. */
    private static final int MOST_ADDITIONS = 64;

    private static final long PATIENCE_MILLIS = 90_000;

    private final Tenure tenure;
    private final BatchSide.Work work;
    private @Nullable Asked asked;

    /** @param ticket null if an earlier holder asked for it, perhaps for an earlier catalogue */
    private record Asked(@Nullable Long ticket, Added addition, long at) {}

    Adding(Tenure tenure, BatchSide.Work work) {
        this.tenure = tenure;
        this.work = work;
    }

    /** False if the request that waits takes a batch run. */
    boolean step(Control control) {
        Asked before = asked;
        asked = null;
        Generation serving = control.serving();
        if (serving == null
                || !control.asksOnlyForDefinitions()
                || !isSound(control, serving)
                || !work.isSpeedLayerAlive()) {
            return false;
        }
        if (before == null && serving.awaitsAddition()) {
            asked = new Asked(
                    null,
                    serving.additions().get(serving.added()),
                    tenure.time().now());
            return true;
        }
        if (before == null) {
            return ask(control.tickets().requested(), serving);
        }
        if (serving.additions().subList(0, serving.added()).contains(before.addition)) {
            if (!before.addition.retired().isEmpty()) {
                work.deleteUnused(() -> tenure.read().handOver());
            }
            Optional.ofNullable(before.ticket).ifPresent(ticket -> tenure.update(latest -> latest.answer(ticket)));
            return true;
        }
        if (serving.additions().contains(before.addition) && tenure.time().now() < before.at + PATIENCE_MILLIS) {
            asked = before;
        }
        return asked != null;
    }

    private static boolean isSound(Control control, Generation serving) {
        HandOver state = control.handOver();
        return state.published()
                && state.phase() != Phase.BUILDING
                && state.ready() == null
                && !control.isFullRunRequested()
                && control.asideIn(serving.number()).isEmpty()
                && control.tickets().succeeded() == control.tickets().answered();
    }

    private boolean ask(long ticket, Generation serving) {
        Added addition;
        try {
            addition = serving.additions().size() >= MOST_ADDITIONS
                    ? null
                    : work.addition(serving).orElse(null);
        } catch (LeaseLostException e) {
            throw e;
        } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            work.warn("The new definitions take a batch run", e);
            return false;
        }
        if (addition == null) {
            return false;
        }
        tenure.transition(
                "add " + addition.views().size() + " views, and retire "
                        + addition.retired().size(),
                state -> state.add(serving, addition));
        asked = new Asked(ticket, addition, tenure.time().now());
        work.startProcessing(serving);
        return true;
    }
}
