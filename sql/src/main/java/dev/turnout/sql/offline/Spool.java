package dev.turnout.sql.offline;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.Wire;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.Header;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** Messages that are to be read more than once. What does not fit in memory goes to a temporary file, which has no name once it is open. */
final class Spool {
    private static final long MOST_BYTES = 32 << 20;
    private static final int BYTES_PER_MESSAGE = 100;

    private final List<Envelope> recent = new ArrayList<>();
    private @Nullable FileChannel file;
    private long spilled;
    private long bytes;

    void add(Envelope message) {
        recent.add(message);
        bytes += BYTES_PER_MESSAGE + ArrayUtils.getLength(message.key()) + ArrayUtils.getLength(message.value());
        if (bytes > MOST_BYTES) {
            spill();
        }
    }

    private void spill() {
        try {
            file = file != null
                    ? file
                    : FileChannel.open(
                            Files.createTempFile("turnout-", ".spool"),
                            StandardOpenOption.READ,
                            StandardOpenOption.WRITE,
                            StandardOpenOption.DELETE_ON_CLOSE);
            Output out = new Output(Channels.newOutputStream(file.position(file.size())));
            for (Envelope message : recent) {
                Stream.of(message.source(), message.topic()).forEach(out::writeString);
                out.writeLongs(new long[] {message.offset(), message.timestamp()}, true);
                write(out, message.key());
                write(out, message.value());
                Wire.writeAll(out, message.headers(), header -> {
                    out.writeString(header.key());
                    write(out, header.value());
                });
            }
            out.flush();
        } catch (IOException | com.esotericsoftware.kryo.KryoException e) {
            throw new TurnoutException("cannot write a temporary file: " + TurnoutException.describe(e), e);
        }
        spilled += recent.size();
        recent.clear();
        bytes = 0;
    }

    private static void write(Output out, byte @Nullable [] bytes) {
        Wire.writeOptional(out, bytes, some -> Wire.writeBytes(out, some));
    }

    private static byte @Nullable [] read(Input in) {
        return Wire.readOptional(in, () -> Wire.readBytes(in));
    }

    void forEach(Consumer<Envelope> out) {
        try {
            Input in = file == null ? new Input() : new Input(Channels.newInputStream(file.position(0)), 1 << 16);
            for (long left = spilled; left > 0; left--) {
                out.accept(new Envelope(
                        in.readString(),
                        in.readString(),
                        0,
                        0,
                        in.readVarLong(true),
                        in.readVarLong(true),
                        read(in),
                        read(in),
                        Wire.readAll(in, () -> new Header(in.readString(), read(in)))));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List.copyOf(recent).forEach(out);
    }
}
