package dev.turnout.feeds;

import dev.turnout.api.UnreadableException;
import dev.turnout.builtin.Pages;
import dev.turnout.builtin.Parsed;
import dev.turnout.builtin.RecordKind;
import dev.turnout.builtin.RecordParser;
import dev.turnout.core.record.Reject;
import dev.turnout.ingest.Claim;
import dev.turnout.ingest.Item;
import dev.turnout.ingest.Sorter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sorts RSVPs, events and posts.
 *
 * @param topics the topic {@code urlkey}s of which an RSVP must have one; empty lets all pass
 * @param source what the user says that the records are; null to go by their marks
 */
public record BuiltInSorter(Set<String> topics, @Nullable RecordKind source, Claim claim) implements Sorter {
    private static final List<Item> SKIPPED = List.of(new Item.Skipped());

    public BuiltInSorter(Set<String> topics) {
        this(topics, null, Claim.NONE);
    }

    @Override
    public List<Item> sort(byte[] bytes, Supplier<String> origin) {
        try {
            Optional<Item> claimed = claim.of(bytes);
            if (claimed.isPresent()) {
                return List.of(claimed.get());
            }
            // The limit of size is a record's, and not a page's.
            RecordParser.Reading reading = (bytes.length > RecordParser.MAX_BYTES
                            ? Pages.split(bytes)
                            : Optional.<List<byte[]>>empty())
                    .filter(records -> !records.isEmpty())
                    .<RecordParser.Reading>map(RecordParser.Page::new)
                    .orElseGet(() -> RecordParser.read(bytes, source));
            if (reading instanceof RecordParser.Page page) {
                return page.records().stream()
                        .flatMap(record -> sort(record, origin).stream())
                        .toList();
            }
            return reading instanceof RecordParser.Single single && isWanted(single.version())
                    ? List.of(new Accepted(bytes, single))
                    : SKIPPED;
        } catch (UnreadableException e) {
            return List.of(new Item.Refused(bytes, new Reject(origin.get(), e.reason())));
        }
    }

    private boolean isWanted(Parsed version) {
        return topics.isEmpty()
                || !(version instanceof Parsed.Rsvp rsvp)
                || rsvp.topics().stream().anyMatch(topic -> topics.contains(topic.toLowerCase(Locale.ROOT)));
    }
}
