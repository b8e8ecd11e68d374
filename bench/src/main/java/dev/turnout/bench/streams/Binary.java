package dev.turnout.bench.streams;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.turnout.core.Wire;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/** Serdes in the compact form that Turnout's own state has. */
final class Binary {
    private Binary() {}

    static <T> Serde<T> serde(BiConsumer<T, Output> write, Function<Input, T> read) {
        return Serdes.serdeFrom(
                (topic, value) -> value == null ? null : Wire.bytes(out -> write.accept(value, out)),
                (topic, bytes) -> bytes == null ? null : read.apply(new Input(bytes)));
    }
}
