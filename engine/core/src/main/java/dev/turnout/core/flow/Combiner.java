package dev.turnout.core.flow;

import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.function.BiFunction;
import java.util.function.ToLongBiFunction;

/** Merges values by key before a shuffle, in bounded memory: when the table is full it is emitted and starts anew. Sums that cancel out are dropped. */
final class Combiner<I, K, V> implements Iterator<Keyed> {
    private final Iterator<I> input;
    private final int capacity;
    private final ToLongBiFunction<I, Map<K, V>> fold;
    private final BiFunction<K, V, Keyed> encode;
    private Iterator<Map.Entry<K, V>> output = Collections.emptyIterator();

    /**
     * @param fold merges one input into the table, and tells roughly by how many bytes the table grew
     */
    Combiner(Iterator<I> input, int capacity, ToLongBiFunction<I, Map<K, V>> fold, BiFunction<K, V, Keyed> encode) {
        this.input = input;
        this.capacity = capacity;
        this.fold = fold;
        this.encode = encode;
    }

    @Override
    public boolean hasNext() {
        while (!output.hasNext() && input.hasNext()) {
            Map<K, V> table = new HashMap<>();
            output = Collections.emptyIterator();
            for (long bytes = 0; bytes < capacity && input.hasNext(); ) {
                bytes += fold.applyAsLong(input.next(), table);
            }
            table.values()
                    .removeIf(value -> value instanceof Sum sum && sum.tally().isZero());
            output = table.entrySet().iterator();
        }
        return output.hasNext();
    }

    @Override
    public Keyed next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        Map.Entry<K, V> entry = output.next();
        return encode.apply(entry.getKey(), entry.getValue());
    }
}
