package dev.turnout.ingest.file;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.api.Message;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.record.Reject;
import dev.turnout.ingest.Claim;
import dev.turnout.ingest.Feed;
import dev.turnout.ingest.Item;
import dev.turnout.ingest.Sorter;
import java.io.EOFException;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** The records of files, in order. {@code -} is standard input. */
public final class FileFeed implements Feed {
    private static final int CHUNK_BYTES = 1 << 20;

    private final Iterator<Named> files;
    private Sorter sorter = Sorter.of(Claim.NONE);
    private Claim.@Nullable Rows rows;
    private final int mostPerChunk;
    private final long totalBytes;
    private final AtomicLong bytesRead = new AtomicLong();
    private @Nullable InputStream file;
    private @Nullable Unpacker unpacker;
    private @Nullable Splitter splitter;
    private String name = "";
    private @Nullable TurnoutException damage;

    /** A file, and what becomes of its records. */
    public record Named(String file, Sorter sorter) {}

    public FileFeed(List<String> files, Sorter sorter, int mostPerChunk) {
        this(files.stream().map(file -> new Named(file, sorter)).toList(), mostPerChunk);
    }

    /** Fails at once if any of the files cannot be read, so that none is sent. */
    public FileFeed(List<Named> inputs, int mostPerChunk) {
        this.files = inputs.iterator();
        List<String> names = inputs.stream().map(Named::file).toList();
        this.mostPerChunk = mostPerChunk;
        for (Named input : inputs) {
            String each = input.file();
            Path path = Path.of(each);
            if (!each.equals("-") && (!Files.isReadable(path) || Files.isDirectory(path))) {
                throw new TurnoutException("cannot read " + each + ": "
                        + (Files.isDirectory(path)
                                ? "it is a directory"
                                : Files.exists(path) ? "permission denied" : "no such file"));
            }
            if (Files.isRegularFile(path) && !each.equals("-")) {
                requireRecords(each, input.sorter().claim());
            }
        }
        totalBytes = names.contains("-")
                ? -1
                : names.stream().mapToLong(each -> new File(each).length()).sum();
    }

    private static void requireRecords(String name, Claim claim) {
        try (InputStream in = new FileInputStream(name)) {
            var unused = new Unpacker(name, in, claim).next();
        } catch (EOFException e) {
            // It is told with its line when the file is read, after what comes before the damage.
        } catch (IOException e) {
            throw new TurnoutException("cannot read " + name + ": " + e.getMessage(), e);
        }
    }

    /** What a piece of a file becomes. */
    static List<Item> items(Splitter.Piece piece, String file, Sorter sorter) {
        if (piece.tooDeep()) {
            return List.of(new Item.Refused(
                    piece.bytes(),
                    new Reject(
                            file + ":" + piece.line(),
                            "nested deeper than the limit of " + Message.MAX_DEPTH + " levels")));
        }
        if (piece.size() > Splitter.MAX_KEPT) {
            return List.of(new Item.Refused(
                    piece.bytes(),
                    new Reject(
                            file + ":" + piece.line(),
                            "larger than the limit of 1 MiB; the first 8 MiB of its " + piece.size()
                                    + " bytes are kept")));
        }
        return sorter.sort(piece.bytes(), () -> file + ":" + piece.line());
    }

    /** -1 if unknown. */
    public long totalBytes() {
        return totalBytes;
    }

    public long bytesRead() {
        return bytesRead.get();
    }

    @Override
    public Optional<Chunk> next() {
        if (damage != null) {
            throw damage;
        }
        List<Item> items = new ArrayList<>();
        try {
            long bytes = 0;
            while (items.size() < mostPerChunk
                    && bytes < CHUNK_BYTES
                    && (items.isEmpty() || rows != null || (splitter != null && splitter.isReady()))) {
                Splitter.Piece piece = splitter == null ? null : splitter.next();
                Optional<Item> row = rows == null ? Optional.empty() : rows.next();
                if (row.isPresent()) {
                    items.add(row.get());
                    bytes += row.get() instanceof Item.Routed routed
                            ? requireNonNullElse(routed.message().value(), new byte[0]).length
                            : 0;
                } else if (piece != null) {
                    items.addAll(items(piece, name, sorter));
                    bytes += piece.size();
                } else if (!nextText(items)) {
                    break;
                }
            }
        } catch (IOException e) {
            // What came before the damage is still sent.
            damage = new TurnoutException(
                    "cannot read " + name
                            + (splitter == null
                                    ? ""
                                    : " past line " + splitter.place().line()) + ": "
                            + (e instanceof EOFException
                                    ? "it is cut short"
                                    : e instanceof CharacterCodingException
                                            ? "it is not text in UTF-8: save it as CSV UTF-8"
                                            : e.getMessage()),
                    e);
            return Optional.of(new Chunk(items, null));
        }
        return items.isEmpty() ? Optional.empty() : Optional.of(new Chunk(items, null));
    }

    /** A member of an archive that holds no JSON becomes one reject. */
    private boolean nextText(List<Item> items) throws IOException {
        splitter = null;
        rows = null;
        Unpacker.Text text = unpacker == null ? null : unpacker.next();
        while (text == null && files.hasNext()) {
            close();
            Named input = files.next();
            String next = input.file();
            sorter = input.sorter();
            name = next.equals("-")
                    ? "stdin"
                    : Path.of(next).toAbsolutePath().normalize().toString();
            file = new ProxyInputStream(next.equals("-") ? System.in : new FileInputStream(next)) {
                @Override
                protected void afterRead(int count) {
                    bytesRead.addAndGet(Math.max(0, count));
                }
            };
            unpacker = new Unpacker(name, file, sorter.claim());
            text = unpacker.next();
        }
        if (text == null) {
            unpacker = null;
            return false;
        }
        name = text.name();
        text.otherKind().ifPresent(kind -> items.add(new Item.Refused(new byte[0], new Reject(name, kind))));
        if (text.otherKind().isEmpty() && sorter.claim() instanceof Claim.OfTables tables) {
            rows = tables.keyed(name, text.in()).orElse(null);
            if (rows == null && !OtherKinds.startsAsJson(text.in())) {
                rows = tables.rows(name, text.in());
            }
        }
        if (text.otherKind().isEmpty() && rows == null) {
            splitter = new Splitter(text.in(), Splitter.Place.START);
        }
        return true;
    }

    @Override
    public void close() {
        org.apache.commons.io.IOUtils.closeQuietly(file);
    }
}
