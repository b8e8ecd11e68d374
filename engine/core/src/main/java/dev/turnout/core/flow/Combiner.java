package dev.turnout.core.flow;

import dev.turnout.core.Emitter;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.view.Cell;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Merges entities and sums by key before a shuffle. Its owner drains it when it is full, which bounds its memory. */
public final class Combiner {
    /** A small table stays in the processor's cache, and dies young. It grows only while the same keys keep coming. */
    private static final int LEAST_CAPACITY = 3 << 18;

    private static final int MOST_CAPACITY = 48 << 20;
    private static final int KEYS_PER_SAMPLE = 16;
    private static final int BYTES_PER_ENTRY = 200;

    private final Flow flow;
    private final Function<Cell, Sum> table = this::sumOf;
    // Linked, since entries that are drained in the order in which they were made lie together in memory.
    private Map<String, Entity<?>> entities = new LinkedHashMap<>();
    private Map<Cell, Sum> sums = new LinkedHashMap<>();
    private long capacity = LEAST_CAPACITY;
    /** The hashes of some of the keys that it was last drained of. */
    private Set<Integer> sample = Set.of();
    /** A rough estimate. */
    private long bytes;

    public Combiner(Flow flow) {
        this.flow = flow;
    }

    /** Parses a record into small entities. Facts without an identity become sums at once. */
    public void add(Envelope record) {
        int before = entities.size();
        EntityReader.Reading reading = flow.reader().read(record);
        for (EntityReader.Part part : reading.parts) {
            entities.merge(part.key(), part.entity(), Entity::absorb);
        }
        for (Object fact : reading.facts) {
            long grown = flow.contributor().append(fact, record, table);
            bytes += grown;
        }
        if (!reading.parts.isEmpty()) {
            int size = record.value() == null ? 0 : record.value().length;
            int added = entities.size() - before;
            bytes += added == 0 ? BYTES_PER_ENTRY + size / 16 : 2L * BYTES_PER_ENTRY * added + size;
        }
    }

    /** Runs every reader over the facts that have changed, and adds up what they and the operators contribute. */
    public void add(Revision revision) {
        long grown = flow.contributor().add(revision, table);
        bytes += grown;
    }

    private Sum sumOf(Cell cell) {
        Sum sum = sums.get(cell);
        if (sum == null) {
            sum = new Sum();
            sums.put(cell, sum);
            bytes += BYTES_PER_ENTRY + cell.key().length();
        }
        return sum;
    }

    public boolean isFull() {
        return bytes >= capacity;
    }

    /** Empties it. Gives entities by key, and sums by {@link Cell#id}, but none that has cancelled out. Take them all before adding more. */
    public Iterator<Keyed> drain() {
        if (isFull() && capacity < MOST_CAPACITY) {
            growIfKeysRecur();
        }
        Iterator<Map.Entry<String, Entity<?>>> parts = entities.entrySet().iterator();
        Deque<Map.Entry<Cell, Sum>> panes = new ArrayDeque<>();
        entities = new LinkedHashMap<>(2 * entities.size());
        return new Emitter<>() {
            private Iterator<Map.Entry<Cell, Sum>> cells = takeSums();

            @Override
            protected boolean advance() {
                if (parts.hasNext()) {
                    Map.Entry<String, Entity<?>> part = parts.next();
                    emit(new Keyed(part.getKey(), part.getValue().toBytes()));
                } else if (cells.hasNext()) {
                    Map.Entry<Cell, Sum> cell = cells.next();
                    if (flow.plan().fanout(cell.getKey().view()) != null) {
                        panes.add(cell);
                    } else if (!cell.getValue().tally().isZero()) {
                        emit(new Keyed(cell.getKey().id(), cell.getValue().toBytes()));
                    }
                } else {
                    while (!panes.isEmpty() && !isFull()) {
                        flow.fanOut(panes.remove(), table);
                    }
                    cells = takeSums();
                }
                return parts.hasNext() || cells.hasNext() || !panes.isEmpty();
            }
        };
    }

    private void growIfKeysRecur() {
        Set<Integer> before = sample;
        sample = Stream.concat(entities.keySet().stream(), sums.keySet().stream())
                .mapToInt(Object::hashCode)
                .filter(hash -> ((hash * 0x9E3779B1) >>> 16) % KEYS_PER_SAMPLE == 0)
                .boxed()
                .collect(Collectors.toSet());
        capacity *= 10 * sample.stream().filter(before::contains).count() > sample.size() ? 2 : 1;
    }

    private Iterator<Map.Entry<Cell, Sum>> takeSums() {
        Map<Cell, Sum> taken = sums;
        sums = new LinkedHashMap<>(2 * taken.size());
        bytes = 0;
        return taken.entrySet().iterator();
    }

    /** Feeds it all of some input, and gives all that it is drained of. */
    <I> Iterator<Keyed> over(Iterator<I> input, BiConsumer<Combiner, I> add) {
        return new Emitter<>() {
            private Iterator<Keyed> drained = Collections.emptyIterator();

            @Override
            protected boolean advance() {
                if (drained.hasNext()) {
                    emit(drained.next());
                    return true;
                }
                while (!isFull() && input.hasNext()) {
                    add.accept(Combiner.this, input.next());
                }
                drained = drain();
                return drained.hasNext() || input.hasNext();
            }
        };
    }
}
