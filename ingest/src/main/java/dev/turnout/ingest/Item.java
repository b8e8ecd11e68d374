package dev.turnout.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.builtin.Parsed;
import dev.turnout.builtin.RecordParser;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.record.Reject;
import dev.turnout.core.settings.KafkaSettings;
import java.util.Optional;

/** One thing that a source read, sorted by what becomes of it. */
public sealed interface Item {
    /** What goes to the topic of a source, a stream or a table; empty for a reject or a notice. */
    default Optional<Outgoing> outgoing(KafkaSettings kafka) {
        return Optional.ofNullable(
                this instanceof Accepted accepted
                        ? accepted.message(kafka)
                        : this instanceof Routed routed
                                ? routed.message()
                                : this instanceof Marked marked ? marked.message() : null);
    }

    /** A record as it came, and what it says. */
    record Accepted(byte[] bytes, RecordParser.Single reading) implements Item {
        public Parsed version() {
            return reading.version();
        }

        public Outgoing message(KafkaSettings kafka) {
            return new Outgoing(
                    kafka.topic(version().source().label()),
                    null,
                    version().key().getBytes(UTF_8),
                    bytes);
        }
    }

    record Refused(byte[] bytes, Reject reject) implements Item {}

    /** A message with the value of its header {@link Headers#SENT}, by which a later run finds that it was sent. */
    record Marked(Outgoing message, String mark) implements Item {}

    /** A stream notice, or an RSVP that the topic filter leaves out. */
    record Skipped() implements Item {}

    /** A message for the topic of an extension's source, or of a declared stream or table. */
    record Routed(Outgoing message, String source) implements Item {}
}
