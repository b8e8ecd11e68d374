package dev.turnout.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.sql.instant.Result;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** One connection's messages, in version 3 of the protocol. */
final class Wire {
    private static final int LARGEST_MESSAGE = 1 << 20;

    final Socket socket;
    private final DataInputStream in;
    private final DataOutputStream out;

    record Message(char type, ByteBuffer body) {}

    /** @param buffered false while TLS may still begin, since its first bytes must be left unread */
    Wire(Socket socket, boolean buffered) throws IOException {
        this.socket = socket;
        in = new DataInputStream(buffered ? new BufferedInputStream(socket.getInputStream()) : socket.getInputStream());
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), 1 << 15));
    }

    Message read() throws IOException {
        return new Message((char) in.readUnsignedByte(), body());
    }

    ByteBuffer body() throws IOException {
        int length = in.readInt() - Integer.BYTES;
        if (length < 0 || length > LARGEST_MESSAGE) {
            throw new PgException(PgException.PROTOCOL, "a message is limited to 1 MiB");
        }
        byte[] bytes = in.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException();
        }
        return ByteBuffer.wrap(bytes);
    }

    /** Looks for the end of the input, and takes nothing from it. */
    boolean hasLeft() {
        try {
            socket.setSoTimeout(1);
            try {
                in.mark(1);
                int next = in.read();
                in.reset();
                return next < 0;
            } catch (SocketTimeoutException waiting) {
                return false;
            } finally {
                socket.setSoTimeout(0);
            }
        } catch (IOException e) {
            return true;
        }
    }

    /** Up to a NUL. */
    static String string(ByteBuffer body) {
        int start = body.position();
        int length = 0;
        while (body.get() != 0) {
            length++;
        }
        return text(body.slice(start, length));
    }

    static String text(ByteBuffer bytes) {
        try {
            return UTF_8.newDecoder().decode(bytes).toString();
        } catch (CharacterCodingException e) {
            throw new PgException("22021", "text must be in UTF-8");
        }
    }

    static byte @Nullable [] value(ByteBuffer body) {
        int length = body.getInt();
        if (length > body.remaining()) {
            throw new BufferUnderflowException();
        }
        byte[] bytes = new byte[Math.max(0, length)];
        body.get(bytes);
        return length < 0 ? null : bytes;
    }

    static <T> List<T> list(ByteBuffer body, Function<ByteBuffer, T> item) {
        List<T> items = new ArrayList<>();
        for (int left = Short.toUnsignedInt(body.getShort()); left > 0; left--) {
            items.add(item.apply(body));
        }
        return items;
    }

    static boolean isBinary(List<Boolean> formats, int index) {
        return !formats.isEmpty() && formats.get(Math.min(index, formats.size() - 1));
    }

    void send(char type) {
        send(type, new Body());
    }

    void send(char type, Body body) {
        try {
            out.writeByte(type);
            out.writeInt(body.size() + Integer.BYTES);
            body.writeTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void flush() throws IOException {
        out.flush();
    }

    void tell(String severity, PgException what) {
        Body fields = new Body()
                .int8('S')
                .text(severity)
                .int8('V')
                .text(severity)
                .int8('C')
                .text(what.state)
                .int8('M')
                .text(String.valueOf(what.getMessage()));
        send(
                severity.equals("WARNING") ? 'N' : 'E',
                (what.position > 0 ? fields.int8('P').text(Integer.toString(what.position)) : fields).int8(0));
    }

    void warn(String warning) {
        tell("WARNING", new PgException("01000", warning));
    }

    void describe(List<StructField> columns, List<Boolean> binary) {
        Body body = new Body().int16(columns.size());
        for (int i = 0; i < columns.size(); i++) {
            DataType type = columns.get(i).dataType();
            body.text(columns.get(i).name())
                    .int32(0)
                    .int16(0)
                    .int32(PgType.oidOf(type))
                    .int16(PgType.sizeOf(type))
                    .int32(PgType.modifierOf(type))
                    .int16(isBinary(binary, i) ? 1 : 0);
        }
        send('T', body);
    }

    void rows(Result result, List<Boolean> binary) {
        for (@Nullable Object[] row : result.rows()) {
            Body body = new Body().int16(row.length);
            for (int i = 0; i < row.length; i++) {
                Object value = row[i];
                DataType type = result.columns().get(i).dataType();
                body.value(
                        value == null
                                ? null
                                : isBinary(binary, i)
                                        ? Values.binary(value, type)
                                        : Values.text(value, type).getBytes(UTF_8));
            }
            send('D', body);
        }
    }

    void copy(Result result, CopyOut copy) {
        Body formats = new Body().int8(0).int16(result.columns().size());
        result.columns().forEach(column -> formats.int16(0));
        send('H', formats);
        if (copy.header()) {
            send('d', new Body().raw(copy.line(result.names().stream().<@Nullable String>map(name -> name))));
        }
        for (@Nullable Object[] row : result.rows()) {
            send(
                    'd',
                    new Body()
                            .raw(copy.line(IntStream.range(0, row.length)
                                    .<@Nullable String>mapToObj(i -> row[i] == null
                                            ? null
                                            : Values.text(
                                                    row[i],
                                                    result.columns().get(i).dataType())))));
        }
        send('c');
    }
}
