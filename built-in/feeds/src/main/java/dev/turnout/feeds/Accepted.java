package dev.turnout.feeds;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.builtin.Parsed;
import dev.turnout.builtin.RecordParser;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.ingest.Item;
import java.util.Optional;

/** An RSVP, an event or a post as it came, and what it says. */
public record Accepted(byte[] bytes, RecordParser.Single reading) implements Item {
    public Parsed version() {
        return reading.version();
    }

    @Override
    public Optional<Outgoing> outgoing(KafkaSettings kafka) {
        return Optional.of(new Outgoing(
                kafka.topic(version().source().label()), null, version().key().getBytes(UTF_8), bytes));
    }
}
