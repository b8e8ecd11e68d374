package dev.turnout.ingest;

import dev.turnout.core.record.Outgoing;
import dev.turnout.core.record.Reject;
import dev.turnout.core.settings.KafkaSettings;
import java.util.Optional;

/** One thing that a source read, sorted by what becomes of it. */
public interface Item {
    /** What goes to the topic of a source, a stream or a table; empty for a reject or a notice. */
    default Optional<Outgoing> outgoing(KafkaSettings kafka) {
        return Optional.ofNullable(
                this instanceof Routed routed
                        ? routed.message()
                        : this instanceof Marked marked ? marked.message() : null);
    }

    record Refused(byte[] bytes, Reject reject) implements Item {}

    /** A message with the value of its header {@link Headers#SENT}, by which a later run finds that it was sent. */
    record Marked(Outgoing message, String mark) implements Item {}

    /** A stream notice, or an RSVP that the topic filter leaves out. */
    record Skipped() implements Item {}

    /** A message for the topic of an extension's source, or of a declared stream or table. */
    record Routed(Outgoing message, String source) implements Item {}
}
