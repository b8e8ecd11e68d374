package dev.turnout.ingest;

import dev.turnout.core.record.Parsed;
import dev.turnout.core.record.RecordParser;
import dev.turnout.core.record.Reject;
import dev.turnout.core.record.UnreadableException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Decides what becomes of raw JSON: sent, skipped or rejected.
 *
 * @param topics the topic {@code urlkey}s of which an RSVP must have one; empty lets all pass
 */
public record Sorter(Set<String> topics) {
    private static final List<Item> SKIPPED = List.of(new Item.Skipped());

    public List<Item> sort(byte[] bytes, Supplier<String> origin) {
        try {
            List<Parsed> versions = RecordParser.parse(bytes, null);
            if (versions.size() > 1) {
                return page(bytes, origin)
                        .orElseThrow(() -> new UnreadableException("a page of posts in an unknown shape"));
            }
            if (versions.isEmpty()
                    || (versions.get(0) instanceof Parsed.Rsvp rsvp
                            && !topics.isEmpty()
                            && rsvp.topics().stream()
                                    .noneMatch(topic -> topics.contains(topic.toLowerCase(Locale.ROOT))))) {
                return SKIPPED;
            }
            return List.of(new Item.Accepted(bytes, versions.get(0)));
        } catch (UnreadableException e) {
            // The limits are a record's, and one bad post is no reason to lose the rest of its page.
            return page(bytes, origin).orElse(List.of(new Item.Refused(bytes, new Reject(origin.get(), e.reason()))));
        }
    }

    private Optional<List<Item>> page(byte[] bytes, Supplier<String> origin) {
        return Pages.split(bytes).map(posts -> posts.stream()
                .flatMap(post -> sort(post, origin).stream())
                .toList());
    }
}
