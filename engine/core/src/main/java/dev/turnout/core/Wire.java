package dev.turnout.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Pieces of the compact binary form that shuffles and state use. A change here changes {@link Formats#STATE}. */
public final class Wire {
    private Wire() {}

    public static byte[] bytes(Consumer<Output> writer) {
        Output out = new Output(128, -1);
        writer.accept(out);
        return out.toBytes();
    }

    public static <T> void writeAll(Output out, Collection<T> items, Consumer<T> writer) {
        out.writeVarInt(items.size(), true);
        items.forEach(writer);
    }

    public static <T> List<T> readAll(Input in, Supplier<T> reader) {
        int size = in.readVarInt(true);
        List<T> items = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            items.add(reader.get());
        }
        return items;
    }

    public static <T> void writeOptional(Output out, @Nullable T value, Consumer<T> writer) {
        out.writeBoolean(value != null);
        if (value != null) {
            writer.accept(value);
        }
    }

    public static <T> @Nullable T readOptional(Input in, Supplier<T> reader) {
        return in.readBoolean() ? reader.get() : null;
    }

    public static void writeBytes(Output out, byte[] bytes) {
        out.writeVarInt(bytes.length, true);
        out.writeBytes(bytes);
    }

    public static byte[] readBytes(Input in) {
        return in.readBytes(in.readVarInt(true));
    }

    /** Of UTF-8 that {@link #writeBytes} wrote, from an input over an array. */
    public static String readText(Input in) {
        int length = in.readVarInt(true);
        String text = new String(in.getBuffer(), in.position(), length, UTF_8);
        in.setPosition(in.position() + length);
        return text;
    }
}
