package dev.turnout.ingest.resume;

import dev.turnout.core.Digest;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.storage.kafka.Headers;
import dev.turnout.storage.kafka.KafkaClients;
import dev.turnout.storage.kafka.Topics;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The messages of a run that reached Kafka after its last entry in the {@link Journal}, as their headers tell. */
final class Stragglers {
    private final Map<Long, String> digests = new HashMap<>();
    private final Map<String, Long> lastOfKey = new HashMap<>();
    private long last;

    static String digest(String topic, byte @Nullable [] key, byte @Nullable [] value) {
        return Digest.hex(
                topic + " " + (key == null ? "" : Digest.hex(key)) + " " + (value == null ? "" : Digest.hex(value)));
    }

    void find(Journal.Entry entry, KafkaSettings kafka, Topics topics) {
        Topics.Extent extent = topics.extent(entry.from().topics().keySet());
        if (!entry.from().covers(extent.starts()) || !extent.ends().covers(entry.from())) {
            throw new TurnoutException(
                    "an ingest of this input was cut short, and Kafka no longer has what would tell how far it got: to send all of it, add --afresh");
        }
        String prefix = entry.run() + " ";
        extent.ids()
                .keySet()
                .forEach(topic -> KafkaClients.readWhile(kafka, topic, entry.from(), true, record -> {
                    String mark = Headers.text(record, Headers.SENT);
                    long number = mark != null && mark.startsWith(prefix)
                            ? Long.parseLong(mark.substring(prefix.length()))
                            : 0;
                    if (number > entry.count()) {
                        digests.put(number, digest(topic, record.key(), record.value()));
                        lastOfKey.merge(digest(topic, record.key(), null), number, Math::max);
                        last = Math.max(last, number);
                    }
                    return true;
                }));
    }

    /** The greatest number among them; 0 if there are none. */
    long last() {
        return last;
    }

    /** A key's messages arrive in order, so one that is missing before a later one has only been compacted away. */
    boolean include(long number, Outgoing message) {
        if (number > last) {
            return false;
        }
        String found = digests.get(number);
        return found != null
                ? found.equals(digest(message.topic(), message.key(), message.value()))
                : lastOfKey.getOrDefault(digest(message.topic(), message.key(), null), 0L) > number;
    }
}
