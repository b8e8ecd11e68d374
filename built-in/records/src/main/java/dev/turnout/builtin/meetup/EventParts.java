package dev.turnout.builtin.meetup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.api.Codec;
import dev.turnout.builtin.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an {@link EventEntity} keeps of its records. */
final class EventParts {
    private EventParts() {}

    /** From the earliest event record. */
    record Start(Version version, long created, int waitlistCount, int yesRsvpCount) {
        void write(Codec.Out out) {
            version.write(out);
            out.whole(created);
            out.whole(waitlistCount);
            out.whole(yesRsvpCount);
        }

        static Start read(Codec.In in) {
            return new Start(Version.read(in), in.whole(), (int) in.whole(), (int) in.whole());
        }
    }

    /** From the current event record. The description is kept only until its keywords are known. */
    record Current(
            Version version,
            long created,
            long time,
            boolean cancelled,
            Details details,
            @Nullable String category,
            List<String> topics,
            String textDigest,
            String description) {
        Current withoutDescription() {
            return new Current(version, created, time, cancelled, details, category, topics, textDigest, "");
        }

        void write(Codec.Out out) {
            version.write(out);
            out.whole(created);
            out.whole(time);
            out.flag(cancelled);
            details.write(out);
            out.text(category);
            out.texts(topics);
            out.text(textDigest);
            out.bytes(description.getBytes(UTF_8));
        }

        static Current read(Codec.In in) {
            return new Current(
                    Version.read(in),
                    in.whole(),
                    in.whole(),
                    in.flag(),
                    Details.read(in),
                    in.optionalText(),
                    in.texts(),
                    in.text(),
                    new String(in.bytes(), UTF_8));
        }
    }

    /** From the newest RSVP, whatever its response. */
    record Newest(Version version, long time, Details details, List<String> topics) {
        void write(Codec.Out out) {
            version.write(out);
            out.whole(time);
            details.write(out);
            out.texts(topics);
        }

        static Newest read(Codec.In in) {
            return new Newest(Version.read(in), in.whole(), Details.read(in), in.texts());
        }
    }

    record Keywords(String textDigest, List<String> words) {
        void write(Codec.Out out) {
            out.text(textDigest);
            out.texts(words);
        }

        static Keywords read(Codec.In in) {
            return new Keywords(in.text(), in.texts());
        }
    }
}
