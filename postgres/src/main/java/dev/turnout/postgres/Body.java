package dev.turnout.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** The content of a message that is being made. */
final class Body extends ByteArrayOutputStream {
    Body int8(int value) {
        write(value);
        return this;
    }

    Body int16(int value) {
        return int8(value >> 8).int8(value);
    }

    Body int32(int value) {
        return int16(value >> 16).int16(value);
    }

    Body raw(String text) {
        writeBytes(text.getBytes(UTF_8));
        return this;
    }

    Body text(String text) {
        return raw(text.replace('\0', '␀')).int8(0);
    }

    /** With its length before it. */
    Body value(byte @Nullable [] bytes) {
        int32(bytes == null ? -1 : bytes.length);
        writeBytes(bytes == null ? new byte[0] : bytes);
        return this;
    }
}
