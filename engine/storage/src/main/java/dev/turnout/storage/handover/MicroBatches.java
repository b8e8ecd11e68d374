package dev.turnout.storage.handover;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.isolation.Outage;
import dev.turnout.storage.kafka.Offsets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one run of a query does around the writes of each micro-batch. One thread calls {@link #run}. */
public final class MicroBatches {
    /** For {@code publishingFrom}, while the generation is not being served. */
    public static final long NEVER = Long.MAX_VALUE;

    private final Tenure tenure;
    private final Progress.Store store;
    private final Generation generation;
    private final List<Outage> aside;
    private volatile @Nullable Progress begun;
    private volatile @Nullable Progress done;
    private long publishingFrom = NEVER;

    public interface Writer {
        /**
         * Returns {@link Progress#inStep}.
         *
         * @param publishingFrom the first micro-batch of this run that goes to the public tables and topics too
         */
        Set<String> write(long publishingFrom);
    }

    public MicroBatches(Tenure tenure, Progress.Store store, Generation generation) {
        this.tenure = tenure;
        this.store = store;
        this.generation = generation;
        aside = tenure.read().asideIn(generation.number());
    }

    /** What this run leaves out. It ends when more is set aside. */
    public List<Outage> aside() {
        return aside;
    }

    /** Call it once the micro-batch's offsets are in the checkpoint. */
    public void run(long microBatch, Offsets end, Writer writer) {
        // The offsets were logged before this read. If it passes, any successor repeats this very micro-batch, so
        // whatever we write after a pause, the successor writes too.
        Control control = tenure.read();
        List<Outage> latest = control.asideIn(generation.number());
        if (latest.size() > aside.size()) {
            throw new Outage.Failure(latest.get(latest.size() - 1));
        }
        if (control.handOver().isServing(generation.number())) {
            publishingFrom = Math.min(publishingFrom, microBatch);
        }
        requireContinuation(microBatch, end);
        begun = note(Progress.Stage.BEGUN, microBatch, end, Set.of());
        done = note(Progress.Stage.DONE, microBatch, end, writer.write(publishingFrom));
    }

    private Progress note(Progress.Stage stage, long microBatch, Offsets end, Set<String> inStep) {
        Progress progress =
                new Progress(generation.number(), microBatch, end, tenure.time().now(), inStep);
        store.write(generation, stage, progress);
        return progress;
    }

    /** A checkpoint that lost its tail would cut the log differently, and serve older values as newer. */
    private void requireContinuation(long microBatch, Offsets end) {
        Progress last = store.read(generation, Progress.Stage.BEGUN).orElse(null);
        if (microBatch > (last == null ? 0 : last.microBatch() + 1)) {
            throw new BrokenGenerationException.LostWrites();
        }
        boolean continues = last == null
                ? microBatch == 0
                : microBatch == last.microBatch()
                        ? end.equals(last.offsets())
                        : microBatch == last.microBatch() + 1 && end.covers(last.offsets());
        if (!continues) {
            throw new BrokenGenerationException("its checkpoint does not match what was written to Cassandra");
        }
    }

    /** Each micro-batch is noted as done before the checkpoint commits it, so a note that is behind has been lost. */
    void requireKept(long committed) {
        if (store.read(generation, Progress.Stage.DONE)
                        .map(Progress::microBatch)
                        .orElse(-1L)
                < committed) {
            throw new BrokenGenerationException.LostWrites();
        }
    }

    /**
     * Before the query starts: {@link Progress#inStep}, if the run before finished every micro-batch that it began.
     * Otherwise its tasks may have written part of one, or still be writing.
     */
    public Optional<Set<String>> inStepAtStart(long logged, long committed) {
        Optional<Progress> last = store.read(generation, Progress.Stage.DONE);
        return logged == committed && last.map(Progress::microBatch).orElse(-1L) == committed
                ? Optional.of(last.map(Progress::inStep).orElse(Set.of()))
                : Optional.empty();
    }

    /** The last micro-batch that this run finished. */
    Optional<Progress> done() {
        return Optional.ofNullable(done);
    }

    /** Whether it has finished all that it began. */
    public boolean isAtRest() {
        Progress first = begun;
        return first == null
                || done().filter(last -> last.microBatch() == first.microBatch())
                        .isPresent();
    }

    /**
     * Once the query has stopped: a point beyond which nobody has written. It is known only after a whole micro-batch,
     * which repeated whatever a former holder had under way.
     */
    Optional<Offsets> furthest() {
        return done().map(any -> requireNonNull(begun).offsets());
    }
}
