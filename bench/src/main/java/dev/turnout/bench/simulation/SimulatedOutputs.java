package dev.turnout.bench.simulation;

import dev.turnout.core.TurnoutException;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.OutputFence;
import dev.turnout.storage.handover.Tenure;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One run's writes to the output topic of the row that every record changes, through Kafka's transactions. */
final class SimulatedOutputs {
    private static final int LANES = 2;
    private static final String ID = "the topic";

    private final Copy copy;
    private final Stores stores;
    private final String tenure;
    private final Generation generation;

    /** The epoch of the producer of each lane that has one. */
    private final Map<Integer, Long> producers = new HashMap<>();

    private boolean fenced;
    private boolean takesRows = true;
    /** How often the topic had been written when a comparison began; -1 before one has. */
    private long comparedFrom = -1;
    /** The row that it found the topic to lack, if any. */
    private @Nullable Long lacking;

    boolean inStep;
    boolean tried;

    SimulatedOutputs(Copy copy, Tenure tenure, Generation generation) {
        this.copy = copy;
        this.tenure = tenure.name();
        this.generation = generation;
        stores = copy.stores;
    }

    void resume(Set<String> ids) {
        inStep = ids.contains(ID) && attempt(this::fence);
        tried = inStep;
    }

    Set<String> verifiedIds() {
        return inStep ? Set.of(ID) : Set.of();
    }

    void write(long microBatch, long count) {
        takesRows = takesRows
                && attempt(() -> {
                    fence();
                    send(microBatch, count);
                });
        inStep &= takesRows;
    }

    /** As the product does it: first beside the micro-batches, and if that fails, between them. */
    void reconcile(Consumer<LongConsumer> pause) {
        if (!tried && comparedFrom < 0) {
            pause.accept(latest -> {
                takesRows &= attempt(this::fence);
                comparedFrom = copy.get("ask where the topic ends", () -> stores.topicWrites);
            });
            boolean compared = comparedFrom < 0 || attempt(() -> lacking = difference());
            takesRows &= compared;
        }
        if (!inStep && (tried || comparedFrom >= 0)) {
            pause.accept(this::mend);
        }
    }

    private void mend(long microBatch) {
        inStep = attempt(() -> {
            fence();
            Long wanted = tried || !takesRows
                    ? difference()
                    : stores.sabotage == Sabotage.TOPIC_TAIL
                                    || copy.get("read the topic's tail", () -> stores.topicWrites) == comparedFrom
                            ? lacking
                            : null;
            if (wanted != null) {
                send(microBatch, wanted);
            }
        });
        takesRows = inStep;
        tried = true;
    }

    private void fence() {
        if (!fenced && stores.sabotage != Sabotage.PRODUCER_FENCE) {
            copy.get("fence the producers", () -> {
                stores.epochs.replaceAll((lane, epoch) -> epoch + 1);
                return true;
            });
            fenced = true;
        }
    }

    /** The row, if the topic has another. */
    private @Nullable Long difference() {
        long wanted = copy.get("read the row", () -> stores.get(generation, "realtimeview", Stores.EVERY)
                        .or(() -> stores.get(generation, "batchview", Stores.EVERY)))
                .filter(row -> copy.get("read the seals", () -> stores.isSealed(generation)))
                .orElseThrow(() -> new Scheduler.Failure("emptied"))
                .count();
        return wanted == copy.get("read the topic", () -> stores.topic) ? null : wanted;
    }

    private boolean attempt(Runnable work) {
        try {
            work.run();
            return true;
        } catch (TurnoutException e) {
            producers.clear();
            return false;
        }
    }

    private void send(long microBatch, long count) {
        int lane = copy.scheduler.random.nextInt(LANES);
        if (!producers.containsKey(lane)) {
            producers.put(lane, copy.get("start a producer", () -> stores.epochs.merge(lane, 1L, Long::sum)));
            OutputFence.require(copy, copy, tenure, generation, microBatch);
        }
        Long epoch = producers.get(lane);
        copy.get("write the topic", () -> {
            if (!Objects.equals(epoch, stores.epochs.get(lane))) {
                throw new Scheduler.Failure("the producer was fenced");
            }
            if (count < stores.topic || count > stores.logEnd) {
                throw new Violation("the output topic has " + count + " after " + stores.topic);
            }
            stores.topic = count;
            stores.topicWrites++;
            return true;
        });
    }
}
