package dev.turnout.serving;

import dev.turnout.core.Waiting;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.flow.ServedViews;
import dev.turnout.core.view.ViewShape;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.control.Hold;
import dev.turnout.storage.control.ProgressNotes;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Progress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@link ServedViews} in Cassandra. */
public final class Snapshots implements ServedViews {
    private final ServingLayer serving;
    private final Cassandra cassandra;
    private final Hold hold;

    /** The control row, and then whether its serving generation is sealed. */
    private final SharedRead<Standing> standing;

    private volatile @Nullable Standing last;

    private record Standing(Generation generation, State state) {}

    public Snapshots(ServingLayer serving) {
        this.serving = serving;
        cassandra = serving.cassandra();
        hold = new Hold(cassandra);
        standing = new SharedRead<>(() -> {
            ServingLayer.Served<Generation> served = serving.read((generation, rows) -> generation);
            Standing now = new Standing(served.value(), state(served, new ViewReader(cassandra, served.value())));
            last = now;
            return now;
        });
    }

    private static State state(ServingLayer.Served<Generation> served, Rows rows) {
        Generation generation = served.value();
        List<ViewShape> views = generation.publicViews().stream()
                .filter(view -> generation.without().stream()
                        .noneMatch(extra -> view.name().equalsIgnoreCase(extra.key())))
                .toList();
        Map<String, String> stale = new HashMap<>();
        views.forEach(view -> served.stale(view.name()).ifPresent(notice -> stale.put(view.name(), notice)));
        return new State(views, generation.topDepth(), stale, rows);
    }

    @Override
    public List<ViewShape> views() {
        return standing.get().state.views();
    }

    /** A generation that was served before the reading, and is served and sealed after it, was whole throughout. */
    @Override
    public <T> T oneValue(Function<State, T> reading) {
        return whole(before -> reading.apply(before.state));
    }

    private <T> T whole(Function<Standing, T> reading) {
        for (Standing before = Optional.ofNullable(last).orElseGet(standing::get); ; ) {
            Supplier<T> outcome;
            try {
                T value = reading.apply(before);
                outcome = () -> value;
            } catch (RuntimeException e) {
                outcome = () -> {
                    throw e;
                };
            }
            Standing after = standing.get();
            if (after.generation.number() == before.generation.number()
                    && after.generation.added() == before.generation.added()
                    && after.state.stale().equals(before.state.stale())) {
                return outcome.get();
            }
            before = after;
        }
    }

    /** Rows are overwritten in place. So it reads as of the last whole micro-batch, and asks for a pause if the next one overtakes it. */
    @Override
    public <T> T atOnePoint(Function<State, T> reading, Runnable waiting) {
        return attempt(reading)
                .orElseGet(() -> hold.during(renew -> {
                    while (true) {
                        renew.run();
                        Optional<T> value = isAtRest() ? attempt(reading) : Optional.empty();
                        if (value.isPresent()) {
                            return value.get();
                        }
                        waiting.run();
                        Waiting.sleep(Duration.ofMillis(20));
                    }
                }));
    }

    private boolean isAtRest() {
        Generation generation = serving.control().serving();
        return generation == null || !new ProgressNotes(cassandra).isUnderWay(generation);
    }

    private <T> Optional<T> attempt(Function<State, T> reading) {
        return whole(now -> {
            long microBatch = new ProgressNotes(cassandra)
                    .read(now.generation, Progress.Stage.DONE)
                    .map(Progress::microBatch)
                    .orElse(-1L);
            try {
                return Optional.of(reading.apply(new State(
                        now.state.views(),
                        now.state.topDepth(),
                        now.state.stale(),
                        new ViewReader(cassandra, now.generation, now.generation.timestampOf(microBatch)))));
            } catch (ViewReader.OvertakenException e) {
                return Optional.empty();
            }
        });
    }
}
