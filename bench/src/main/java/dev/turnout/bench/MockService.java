package dev.turnout.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A remote service on loopback, speaking just enough HTTP and WebSocket to misbehave in every way that one can. */
public final class MockService implements AutoCloseable {
    private final ServerSocket server;
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();

    public interface Handler {
        /** The connection is dropped when it returns. */
        void handle(Call call) throws IOException;
    }

    /** One request. {@code headers} are by lower-case name. */
    public record Call(
            String method, String target, Map<String, String> headers, String body, InputStream in, OutputStream out) {
        public Optional<Long> parameter(String name) {
            Matcher value = Pattern.compile("[?&]" + name + "=(\\d+)").matcher(target);
            return value.find() ? Optional.of(Long.valueOf(value.group(1))) : Optional.empty();
        }

        public void reply(int status, String header, String json) throws IOException {
            byte[] bytes = json.getBytes(UTF_8);
            write("HTTP/1.1 " + status + " X\r\nConnection: close\r\n" + (header.isEmpty() ? "" : header + "\r\n")
                    + "Content-Length: " + bytes.length + "\r\n\r\n" + json);
        }

        private boolean isWebSocket() {
            return headers.containsKey("sec-websocket-key");
        }

        public void beginStream() throws IOException {
            if (!isWebSocket()) {
                write("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n");
                return;
            }
            byte[] accept = org.apache.commons.codec.digest.DigestUtils.sha1(
                    headers.get("sec-websocket-key") + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11");
            write("HTTP/1.1 101 X\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: "
                    + Base64.getEncoder().encodeToString(accept) + "\r\n\r\n");
        }

        /** In two parts, split inside its first multi-byte character if it has one. */
        public void send(String message) throws IOException {
            byte[] bytes = (isWebSocket() ? message : message + "\r\n").getBytes(UTF_8);
            int split = IntStream.range(0, bytes.length - 1)
                            .filter(i -> bytes[i] < 0)
                            .findFirst()
                            .orElse(bytes.length / 2 - 1)
                    + 1;
            part(0x01, Arrays.copyOf(bytes, split));
            part(0x80, Arrays.copyOfRange(bytes, split, bytes.length));
        }

        public void sendFirstHalf(String message) throws IOException {
            part(0x01, message.substring(0, message.length() / 2).getBytes(UTF_8));
        }

        private void part(int frameType, byte[] bytes) throws IOException {
            if (isWebSocket()) {
                out.write(frameType);
                out.write(
                        bytes.length < 126
                                ? new byte[] {(byte) bytes.length}
                                : new byte[] {126, (byte) (bytes.length >> 8), (byte) bytes.length});
                out.write(bytes);
            } else if (bytes.length > 0) {
                out.write((Integer.toHexString(bytes.length) + "\r\n").getBytes(UTF_8));
                out.write(bytes);
                write("\r\n");
            }
        }

        /** Says nothing more, until the client hangs up. */
        public void stall() throws IOException {
            out.flush();
            in.transferTo(OutputStream.nullOutputStream());
        }

        private void write(String text) throws IOException {
            out.write(text.getBytes(UTF_8));
            out.flush();
        }
    }

    public MockService(Handler handler) {
        try {
            server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inBackground(() -> {
            while (!server.isClosed()) {
                Socket socket = server.accept();
                sockets.add(socket);
                inBackground(() -> serve(socket, handler));
            }
        });
    }

    private void serve(Socket socket, Handler handler) throws IOException {
        try (socket) {
            InputStream in = new BufferedInputStream(socket.getInputStream());
            StringBuilder head = new StringBuilder();
            while (head.indexOf("\r\n\r\n", Math.max(0, head.length() - 4)) < 0) {
                head.append((char) new DataInputStream(in).readUnsignedByte());
            }
            String[] request = head.toString().split(" ", 3);
            Map<String, String> headers = head.toString()
                    .lines()
                    .skip(1)
                    .map(line -> line.split(": ", 2))
                    .filter(parts -> parts.length == 2)
                    .collect(Collectors.toMap(
                            parts -> parts[0].toLowerCase(Locale.ROOT), parts -> parts[1], (one, other) -> one));
            OutputStream out = new BufferedOutputStream(socket.getOutputStream());
            handler.handle(new Call(
                    request[0],
                    request[1],
                    headers,
                    new String(in.readNBytes(Integer.parseInt(headers.getOrDefault("content-length", "0"))), UTF_8),
                    in,
                    out));
            out.flush();
        } finally {
            sockets.remove(socket);
        }
    }

    private static void inBackground(Closeable work) {
        Thread thread = new Thread(() -> org.apache.commons.io.IOUtils.closeQuietly(work));
        thread.setDaemon(true);
        thread.start();
    }

    public String url(String scheme) {
        return scheme + "://127.0.0.1:" + server.getLocalPort();
    }

    @Override
    public void close() {
        org.apache.commons.io.IOUtils.closeQuietly(server);
        sockets.forEach(org.apache.commons.io.IOUtils::closeQuietly);
    }
}
