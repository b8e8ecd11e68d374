package dev.turnout.app;

import dev.turnout.core.record.Parsed;
import dev.turnout.core.settings.KeywordSettings;
import dev.turnout.core.settings.Settings;
import dev.turnout.engine.Sparks;
import dev.turnout.ingest.Counts;
import dev.turnout.ingest.Feed;
import dev.turnout.ingest.Item;
import dev.turnout.ingest.Sorter;
import dev.turnout.ingest.file.FileFeed;
import dev.turnout.keywords.BuiltInKeywords;
import dev.turnout.keywords.Extractor;
import dev.turnout.keywords.ModelKeywords;
import dev.turnout.storage.kafka.Offsets;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** What the commands that need no server share. */
final class Offline {
    private Offline() {}

    /** Reads files exactly as {@code ingest} does, and says how it went. */
    static Counts read(List<String> files, Settings settings, Consumer<Parsed> out) {
        Counts counts = Counts.NONE;
        try (Feed feed = new RejectNotices(
                new FileFeed(files, new Sorter(settings.sources().rsvpTopics()), 1000))) {
            for (Optional<Feed.Chunk> chunk = feed.next(); chunk.isPresent(); chunk = feed.next()) {
                for (Item item : chunk.get().items()) {
                    if (item instanceof Item.Accepted accepted) {
                        out.accept(accepted.version());
                    }
                }
                counts = counts.plus(Counts.of(chunk.get().items(), Offsets.START));
            }
        }
        Terminal.say("%d read, %d skipped, %d rejected".formatted(counts.sent(), counts.skipped(), counts.rejected()));
        return counts;
    }

    /** Only a user's own model needs Spark started. */
    static Extractor extractor(Settings settings, KeywordSettings keywords) {
        return keywords.modelPath().isEmpty()
                ? new BuiltInKeywords(keywords)
                : ModelKeywords.load(Sparks.session(settings), keywords.modelPath(), keywords);
    }
}
