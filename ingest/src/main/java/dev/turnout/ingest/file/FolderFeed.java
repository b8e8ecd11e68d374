package dev.turnout.ingest.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.core.Digest;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import dev.turnout.core.record.Reject;
import dev.turnout.ingest.Feed;
import dev.turnout.ingest.Item;
import dev.turnout.ingest.Sorter;
import dev.turnout.ingest.SourceContext;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * New and growing files in a folder, in the order of their names. Plain JSON is followed as it grows, and resumed
 * at the record where it was left. Any other file, such as a compressed one, is read whole once it has come to rest.
 */
public final class FolderFeed implements Feed {
    private static final Duration AT_REST = Duration.ofSeconds(3);

    /** A record that has been unfinished for this long was cut short, and is rejected. */
    private static final Duration ABANDONED = Duration.ofMinutes(1);

    private static final int CHUNK_BYTES = 1 << 20;
    private static final int HEAD_BYTES = 512;

    private final Path folder;
    private final Sorter sorter;
    private final Map<String, Mark> marks = new TreeMap<>();
    private @Nullable FileFeed whole;
    private Map.Entry<String, Mark> wholeMark = Map.entry("", new Mark(Splitter.Place.START, ""));

    /** How far a file has been read, and a digest of how it began, by which another of the same name is told. */
    public record Mark(Splitter.Place place, String head) {}

    public FolderFeed(Path folder, SourceContext context) {
        this.folder = folder;
        sorter = context.sorter();
        context.cursor().ifPresent(cursor -> Json.object(cursor)
                .properties()
                .forEach(file ->
                        marks.put(file.getKey(), Json.read(file.getValue().toString(), Mark.class))));
    }

    @Override
    public Optional<String> start() {
        return Optional.of(Json.write(marks));
    }

    @Override
    public Optional<Chunk> next() {
        if (whole != null) {
            return Optional.of(continueWhole());
        }
        try (Stream<Path> listing = Files.list(folder)) {
            List<Path> files = listing.filter(file -> Files.isRegularFile(file)
                            && Files.isReadable(file)
                            && !name(file).matches("\\..*|.*(\\.tmp|\\.part|\\.crdownload|~)"))
                    .sorted()
                    .toList();
            marks.keySet().retainAll(files.stream().map(FolderFeed::name).collect(Collectors.toSet()));
            for (Path file : files) {
                Optional<Chunk> chunk = read(file);
                if (chunk.isPresent()) {
                    return chunk;
                }
            }
        } catch (IOException e) {
            throw new TurnoutException("cannot read the folder " + folder + ": " + TurnoutException.describe(e), e);
        }
        Waiting.sleep(Duration.ofMillis(500));
        return Optional.of(new Chunk(List.of(), null));
    }

    private Optional<Chunk> read(Path file) throws IOException {
        long size = Files.size(file);
        byte[] head;
        try (InputStream in = Files.newInputStream(file)) {
            head = in.readNBytes(HEAD_BYTES);
        }
        Mark mark = marks.get(name(file));
        Splitter.Place place = mark != null && mark.place().offset() <= size && mark.equals(mark(mark.place(), head))
                ? mark.place()
                : Splitter.Place.START;
        Duration rest = Duration.between(Files.getLastModifiedTime(file).toInstant(), Instant.now());
        if (place.offset() == size) {
            return Optional.empty();
        }
        if (!new String(head, UTF_8).matches("(?s)\uFEFF?\\s*[{\\[].*")) {
            if (rest.compareTo(AT_REST) < 0) {
                return Optional.empty();
            }
            wholeMark = Map.entry(name(file), mark(new Splitter.Place(size, 1, 0), head));
            return Optional.of(continueWhole());
        }
        List<Item> items = new ArrayList<>();
        Splitter.Place reached = place;
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(place.offset());
            Splitter splitter = new Splitter(
                    BoundedInputStream.builder()
                            .setInputStream(in)
                            .setMaxCount(size - place.offset())
                            .get(),
                    place);
            while (reached.offset() - place.offset() < CHUNK_BYTES && reached.offset() < size) {
                Splitter.Piece piece = splitter.next();
                if (piece != null && !piece.finished() && rest.compareTo(ABANDONED) < 0) {
                    break;
                }
                items.addAll(
                        piece == null
                                ? List.of()
                                : FileFeed.items(
                                        piece, file.toAbsolutePath().normalize().toString(), sorter));
                reached = splitter.place();
            }
        }
        marks.put(name(file), mark(reached, head));
        return reached.equals(place) ? Optional.empty() : Optional.of(new Chunk(items, Json.write(marks)));
    }

    /** A damaged archive, or a file of another kind, becomes one reject rather than holding up the files behind it. */
    private Chunk continueWhole() {
        List<Item> last = List.of();
        try {
            whole = whole == null
                    ? new FileFeed(List.of(folder.resolve(wholeMark.getKey()).toString()), sorter, 1000)
                    : whole;
            Optional<Chunk> chunk = whole.next();
            if (chunk.isPresent()) {
                return chunk.get();
            }
        } catch (TurnoutException e) {
            last = List.of(new Item.Refused(
                    new byte[0],
                    new Reject(folder.resolve(wholeMark.getKey()).toString(), TurnoutException.describe(e))));
        }
        close();
        whole = null;
        marks.put(wholeMark.getKey(), wholeMark.getValue());
        return new Chunk(last, Json.write(marks));
    }

    private static Mark mark(Splitter.Place place, byte[] head) {
        return new Mark(place, Digest.hex(Arrays.copyOf(head, (int) Math.min(place.offset(), head.length))));
    }

    private static String name(Path file) {
        return file.getFileName().toString();
    }

    @Override
    public void close() {
        Optional.ofNullable(whole).ifPresent(FileFeed::close);
    }
}
