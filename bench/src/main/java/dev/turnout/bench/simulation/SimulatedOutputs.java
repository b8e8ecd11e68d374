package dev.turnout.bench.simulation;

import dev.turnout.core.TurnoutException;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.OutputFence;
import dev.turnout.storage.handover.Tenure;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** One run's writes to the output topic of the row that every record changes, through Kafka's transactions. */
final class SimulatedOutputs {
    private static final int LANES = 2;

    private final Copy copy;
    private final Stores stores;
    private final String tenure;
    private final Generation generation;

    /** The epoch of the producer of each lane that has one. */
    private final Map<Integer, Long> producers = new HashMap<>();

    private boolean fenced;
    boolean inStep;
    boolean tried;

    SimulatedOutputs(Copy copy, Tenure tenure, Generation generation) {
        this.copy = copy;
        this.tenure = tenure.name();
        this.generation = generation;
        stores = copy.stores;
    }

    void write(long microBatch, long count) {
        if (inStep) {
            inStep = attempt(() -> send(microBatch, count));
        }
    }

    void reconcile(long microBatch) {
        inStep = attempt(() -> {
            if (!fenced && stores.sabotage != Sabotage.PRODUCER_FENCE) {
                copy.get("fence the producers", () -> {
                    stores.epochs.replaceAll((lane, epoch) -> epoch + 1);
                    return true;
                });
                fenced = true;
            }
            long seen = copy.get("read the topic", () -> stores.topic);
            long wanted = copy.get("read the row", () -> stores.get(generation, "realtimeview", Stores.EVERY)
                            .or(() -> stores.get(generation, "batchview", Stores.EVERY)))
                    .filter(row -> copy.get("read the seals", () -> stores.isSealed(generation)))
                    .orElseThrow(() -> new Scheduler.Failure("emptied"))
                    .count();
            if (wanted != seen) {
                send(microBatch, wanted);
            }
        });
        tried = true;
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
            return true;
        });
    }
}
