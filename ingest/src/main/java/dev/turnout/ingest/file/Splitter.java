package dev.turnout.ingest.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.api.Message;
import dev.turnout.core.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a stream of bytes into JSON values: one a line, pretty-printed, or the items of an array. It does not parse
 * them, so it can carry on after a broken one, and it holds at most {@link #MAX_KEPT} bytes of any.
 */
public final class Splitter {
    /** Enough for a page of posts. What is longer is rejected, and only this much of it is kept. */
    public static final int MAX_KEPT = 8 << 20;

    /** How a Twitter account archive's tweets.js begins. */
    private static final Pattern ARCHIVE_PREFIX = Pattern.compile("window\\.YTD\\.[\\w.]+\\s*=\\s*");

    /** The lines of server-sent events, as curl saves Mastodon's stream, that carry no record. */
    private static final Pattern EVENT = Pattern.compile("event: ?([\\w.]{1,50})|:(\\)|thump)");

    private static final String DATA = "data:";

    private final InputStream in;
    private final byte[] buffer = new byte[1 << 16];
    private int position;
    private int limit;
    private long consumed;
    private long line;
    private long lineStart;
    private int openArrays;

    private byte[] kept = new byte[4096];
    private long length;

    /**
     * One value, unparsed.
     *
     * @param size its true length, which is more than that of {@code bytes} if it was too long
     * @param finished false if the input ended in the middle of it
     * @param tooDeep whether the arrays around it alone reach the limit of nesting
     */
    public record Piece(byte[] bytes, long size, long line, boolean finished, boolean tooDeep) {}

    /** Where to carry on from: what a new splitter needs to know, given the input from {@code offset} on. */
    public record Place(long offset, long line, int openArrays) {
        public static final Place START = new Place(0, 1, 0);
    }

    public Splitter(InputStream in, Place from) {
        this.in = in;
        consumed = from.offset();
        lineStart = from.offset();
        line = from.line();
        openArrays = from.openArrays();
    }

    public Place place() {
        return new Place(consumed + position, line, openArrays);
    }

    /** Whether {@link #next} can get to a value's first byte without waiting for input. */
    public boolean isReady() throws IOException {
        while (position < limit && buffer[position] >= 0 && buffer[position] <= ' ') {
            skip();
        }
        return position < limit || in.available() > 0;
    }

    /** A server-sent event is given the shape of Mastodon's WebSocket messages. */
    public @Nullable Piece next() throws IOException {
        String event = null;
        for (Piece piece = value(); piece != null; piece = value()) {
            if (piece.bytes.length == 0 || "ed:".indexOf(piece.bytes[0]) < 0) {
                return piece;
            }
            String text = new String(piece.bytes, UTF_8);
            Matcher line = EVENT.matcher(text);
            if (line.matches()) {
                event = line.group(1) == null ? event : line.group(1);
            } else if (event != null && text.startsWith(DATA) && piece.size <= MAX_KEPT) {
                byte[] record = Json.MAPPER
                        .createObjectNode()
                        .put("event", event)
                        .put("payload", text.substring(DATA.length()).strip())
                        .toString()
                        .getBytes(UTF_8);
                return new Piece(record, record.length, piece.line, piece.finished, false);
            } else {
                return piece;
            }
        }
        return null;
    }

    private @Nullable Piece value() throws IOException {
        for (int next = peek(); next >= 0; next = peek()) {
            boolean tooDeep = openArrays >= Message.MAX_DEPTH;
            if (next == '[' && !tooDeep && opensArray()) {
                openArrays++;
            } else if (next == ']' && openArrays > 0) {
                openArrays--;
            } else if (next > ' ' && next != ',' && next != ';' && !isByteOrderMark(next)) {
                length = 0;
                long firstLine = line;
                boolean finished = (next == '{' || (next == '[' && tooDeep)) ? object() : other();
                int size = (int) Math.min(length, MAX_KEPT);
                while (size > 0 && kept[size - 1] >= 0 && kept[size - 1] <= ' ') {
                    size--;
                }
                byte[] bytes = Arrays.copyOf(kept, size);
                if (next == 'w'
                        && ARCHIVE_PREFIX.matcher(new String(bytes, UTF_8)).matches()) {
                    continue;
                }
                return new Piece(bytes, length > MAX_KEPT ? length : size, firstLine, finished, tooDeep);
            }
            skip();
        }
        return null;
    }

    /** A line such as "[INFO] started" opens none. */
    private boolean opensArray() {
        return position + 1 == limit || "{[]\"n \t\r\n".indexOf(buffer[position + 1]) >= 0;
    }

    /** Files that were joined with cat have one before each part. */
    private static boolean isByteOrderMark(int next) {
        return next == 0xEF || next == 0xBB || next == 0xBF;
    }

    /** Anything that is no object: an item of the array that we are in, else the rest of the line. */
    private boolean other() throws IOException {
        for (int next = peek(); next >= 0; next = peek()) {
            boolean afterAssignment = next == '['
                    && length < 100
                    && ARCHIVE_PREFIX
                            .matcher(new String(kept, 0, (int) length, UTF_8))
                            .matches();
            if (next == '\n' || afterAssignment || (openArrays > 0 && length > 0 && (next == ',' || next == ']'))) {
                return true;
            }
            keep(position, ++position);
        }
        return false;
    }

    private boolean object() throws IOException {
        long indent = consumed + position - lineStart;
        Nesting nesting = new Nesting();
        boolean spread = false;
        boolean indented = false;
        while (peek() >= 0) {
            int from = position;
            position = nesting.scan(buffer, position, limit);
            keep(from, position);
            if (nesting.depth == 0) {
                return true;
            }
            if (position == limit) {
                continue;
            }
            // A line ends within the object. Either it goes on, or it was cut short and the next line is another.
            if (nesting.inString) {
                return true;
            }
            spread |= nesting.depth == 1 && nesting.last == '{';
            while (peek() >= 0 && peek() <= ' ') {
                keep(position, position + 1);
                skip();
            }
            int next = peek();
            boolean deeper = consumed + position - lineStart > indent;
            indented |= deeper;
            boolean valueDue = spread && !indented && "[,:".indexOf(nesting.last) >= 0;
            if (next >= 0 && !deeper && !valueDue && (next == '{' || (!spread && "\"}],".indexOf(next) < 0))) {
                return true;
            }
        }
        return false;
    }

    /** Where in an object we are. */
    private static final class Nesting {
        int depth;
        boolean inString;
        boolean escaped;
        byte last;

        /** Stops after the object's last byte, before a line feed, or at the limit. */
        int scan(byte[] bytes, int from, int limit) {
            for (int at = from; at < limit; at++) {
                if (inString && !escaped) {
                    while (at < limit - 1 && bytes[at] != '"' && bytes[at] != '\\' && bytes[at] != '\n') {
                        at++;
                    }
                }
                byte next = bytes[at];
                if (next == '\n') {
                    return at;
                } else if (inString) {
                    inString = escaped || next != '"';
                    escaped = !escaped && next == '\\';
                } else if (next > ' ') {
                    last = next;
                    inString = next == '"';
                    depth += next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
                    if (depth == 0) {
                        return at + 1;
                    }
                }
            }
            return limit;
        }
    }

    private void keep(int from, int to) {
        int room = (int) Math.min(to - from, MAX_KEPT - Math.min(length, MAX_KEPT));
        if (room > 0) {
            if (length + room > kept.length) {
                kept = Arrays.copyOf(kept, (int) Math.min(MAX_KEPT, 2 * (length + room)));
            }
            System.arraycopy(buffer, from, kept, (int) length, room);
        }
        length += to - from;
    }

    private void skip() throws IOException {
        int skipped = buffer[position++];
        // A lone carriage return ends a line too, but looking past it must not wait for input.
        if (skipped == '\n' || (skipped == '\r' && position < limit && buffer[position] != '\n')) {
            line++;
            lineStart = consumed + position;
        }
    }

    private int peek() throws IOException {
        if (position == limit) {
            consumed += limit;
            position = 0;
            limit = Math.max(0, in.read(buffer));
        }
        return position < limit ? buffer[position] & 0xFF : -1;
    }
}
