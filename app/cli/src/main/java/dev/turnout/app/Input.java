package dev.turnout.app;

import static java.util.stream.Collectors.joining;

import dev.turnout.api.Source;
import dev.turnout.app.assembly.Standard;
import dev.turnout.app.run.Claims;
import dev.turnout.builtin.RecordKind;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.UsageException;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.settings.Settings;
import dev.turnout.feeds.BuiltInSorter;
import dev.turnout.feeds.SourceSettings;
import dev.turnout.ingest.Claim;
import dev.turnout.ingest.Counts;
import dev.turnout.ingest.Feed;
import dev.turnout.ingest.Item;
import dev.turnout.ingest.Sorter;
import dev.turnout.ingest.SourceClaim;
import dev.turnout.ingest.file.FileFeed;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.kafka.Offsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The files that {@code ingest}, {@code report} and {@code keywords} read, all in the same way. */
final class Input {
    @Parameters(paramLabel = "FILE", arity = "0..*", description = "A file, or - for standard input.")
    List<String> files = new ArrayList<>();

    @Option(
            names = "--source",
            paramLabel = "SOURCE",
            description =
                    "What the files hold: rsvps, events, posts, or an extension's source. A record then needs only its identity.")
    @Nullable
    String source;

    /** The options for the topics that SQL declares. */
    static final class ForSql {
        private static final int SAMPLE = 1000;

        @Option(
                names = "--topic",
                paramLabel = "NAME",
                description = "The files hold rows of this stream or table, as JSON or CSV.")
        @Nullable
        String topic;

        @Option(
                names = "--messages",
                paramLabel = "FILE",
                description = "Kafka messages, one JSON line each, with topic, key, value and timestamp.")
        List<String> messages = new ArrayList<>();

        /** The first of the messages for a topic, as they are written. Standard input cannot be read twice. */
        List<Outgoing> sample(String wanted, Settings settings) {
            List<Outgoing> sample = new ArrayList<>();
            try (FileFeed feed = new FileFeed(
                    messages.stream()
                            .filter(file -> Files.isRegularFile(Path.of(file)))
                            .toList(),
                    Sorter.of(Claims.asWritten()),
                    SAMPLE)) {
                for (Optional<Feed.Chunk> chunk = feed.next();
                        chunk.isPresent() && sample.size() < SAMPLE;
                        chunk = feed.next()) {
                    chunk.get().items().stream()
                            .flatMap(item -> item.outgoing(settings.kafka()).stream())
                            .filter(message -> message.topic().equals(wanted))
                            .forEach(sample::add);
                }
            }
            return sample;
        }
    }

    /** @param catalogue asked for only if {@code sql} names anything */
    FileFeed open(Settings settings, ForSql sql, Supplier<Catalogue> catalogue, int mostPerChunk) {
        if ((files.isEmpty() && (sql.messages.isEmpty() || sql.topic != null))
                || (sql.topic != null && source != null)) {
            throw new UsageException(
                    files.isEmpty()
                            ? "name a FILE, or - for standard input"
                            : "--topic and --source do not go together");
        }
        List<FileFeed.Named> inputs = new ArrayList<>();
        Sorter sorter = sql.topic == null
                ? sorter(settings)
                : Sorter.of(Claims.rows(sql.topic, catalogue.get(), settings, Terminal::say));
        files.forEach(file -> inputs.add(new FileFeed.Named(file, sorter)));
        if (!sql.messages.isEmpty()) {
            Sorter messages = Sorter.of(Claims.messages(
                    catalogue.get(), settings, Standard.plan(settings).topics()));
            sql.messages.forEach(file -> inputs.add(new FileFeed.Named(file, messages)));
        }
        return new FileFeed(inputs, mostPerChunk);
    }

    private Sorter sorter(Settings settings) {
        List<Source<?>> extended = Standard.extendedSources(settings);
        Set<String> topics = SourceSettings.of(settings.sources()).rsvpTopics();
        if (source == null) {
            return new BuiltInSorter(topics, null, new SourceClaim(extended, false));
        }
        String name = source.toLowerCase(Locale.ROOT);
        return RecordKind.labelled(name)
                .<Sorter>map(kind -> new BuiltInSorter(topics, kind, Claim.NONE))
                .or(() -> extended.stream()
                        .filter(each -> each.name().equals(name))
                        .findFirst()
                        .map(each -> Sorter.of(new SourceClaim(List.of(each), true))))
                .orElseThrow(() -> new UsageException("--source takes "
                        + Stream.concat(
                                        Stream.of(RecordKind.values()).map(RecordKind::label),
                                        extended.stream().map(Source::name))
                                .collect(joining(", "))));
    }

    /** Reads them with no server. */
    static Counts read(Summary feed, Consumer<Item> out) {
        Counts counts = Counts.NONE;
        try (feed) {
            for (Optional<Feed.Chunk> chunk = feed.next(); chunk.isPresent(); chunk = feed.next()) {
                chunk.get().items().forEach(out);
                counts = counts.plus(Counts.of(chunk.get().items(), Offsets.START));
            }
        }
        feed.sayUnread();
        return counts;
    }

    static void say(Counts counts, String verb) {
        Terminal.say(
                "%d %s, %d skipped, %d rejected".formatted(counts.sent(), verb, counts.skipped(), counts.rejected()));
    }

    static void requireUsable(Counts counts, boolean strict) {
        if (counts.sent() == 0 && (counts.skipped() == 0 || counts.rejected() > 0)) {
            throw new TurnoutException(
                    counts.rejected() > 0 ? "no record could be read" : "the input holds no records");
        }
        if (strict && counts.rejected() > 0) {
            throw new TurnoutException(counts.rejected() + " rejected, which --strict does not allow");
        }
    }
}
