package dev.turnout.bench.streams;

import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.processor.api.ContextualFixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorSupplier;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;

/**
 * Compares each value with what its key held before, in one store and without a repartition. It stands in for a
 * table's subtractor where one value counts under several keys, which the DSL cannot express.
 */
record Differences<V, S, D>(StoreBuilder<KeyValueStore<String, S>> store, Step<V, S, D> step)
        implements FixedKeyProcessorSupplier<String, V, D> {
    interface Step<V, S, D> {
        void apply(String key, V value, KeyValueStore<String, S> before, Consumer<D> out);
    }

    Differences(String name, Serde<S> serde, Step<V, S, D> step) {
        this(
                Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore(name), Serdes.String(), serde)
                        .withCachingEnabled(),
                step);
    }

    @Override
    public Set<StoreBuilder<?>> stores() {
        return Set.of(store);
    }

    @Override
    public FixedKeyProcessor<String, V, D> get() {
        return new ContextualFixedKeyProcessor<>() {
            private @Nullable KeyValueStore<String, S> state;

            @Override
            public void process(FixedKeyRecord<String, V> record) {
                if (state == null) {
                    state = context().getStateStore(store.name());
                }
                step.apply(record.key(), record.value(), state, difference -> context()
                        .forward(record.withValue(difference)));
            }
        };
    }
}
