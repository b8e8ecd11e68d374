package dev.turnout.batch;

import static java.util.Objects.requireNonNull;

import dev.turnout.storage.control.TopicLedger;
import dev.turnout.storage.kafka.Cut;
import dev.turnout.storage.kafka.Headers;
import dev.turnout.storage.kafka.KafkaClients;
import dev.turnout.storage.kafka.Offsets;
import dev.turnout.storage.kafka.TopicConfigs;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Notes which topics an erasure leaves copies in. The speed layer cleans them when that is due.
 *
 * @param generation the first that is without what is erased
 */
record Cleanings(BatchLayer.Context context, long generation) {
    /** Schedules the cleaning of the topic of every view that stems from these topics. */
    void ofViewsOver(Collection<String> sources) {
        long due = due();
        TopicLedger.register(context.cassandra())
                .update(ledger -> ledger.titles.forEach((topic, title) -> {
                    if (title.reads() == null || !Collections.disjoint(title.reads(), sources)) {
                        ledger.clean(topic, due, generation, null);
                    }
                }));
    }

    /** For a stream's own topic, if that would keep the messages for good, and only Turnout has written to it. */
    void ofStreams(List<ErasedMessages.Position> erased, Cut cut) {
        Map<String, Map<Integer, Long>> ends = new TreeMap<>();
        erased.stream()
                .filter(message -> message.partition() >= 0
                        && cut.topics().containsKey(message.topic())
                        && requireNonNull(cut.topics().get(message.topic())).epoch() == message.epoch())
                .forEach(message -> ends.computeIfAbsent(message.topic(), topic -> new TreeMap<>())
                        .merge(message.partition(), message.offset() + 1, Math::max));
        ends.keySet().removeIf(topic -> !isKeptForGoodByUs(topic));
        long due = due();
        TopicLedger.register(context.cassandra())
                .update(ledger -> ends.forEach((topic, offsets) -> {
                    Offsets before = new Offsets(Map.of(topic, offsets));
                    Offsets waiting = Optional.ofNullable(ledger.cleanings.get(topic))
                            .map(TopicLedger.Cleaning::before)
                            .orElse(Offsets.START);
                    ledger.clean(topic, due, generation, before.atLeast(waiting));
                }));
    }

    private boolean isKeptForGoodByUs(String topic) {
        TopicConfigs configs = context.topics().configs();
        return configs.get(topic, "cleanup.policy").equals(Optional.of("delete"))
                && configs.number(topic, "retention.ms").orElse(0L) < 0
                && KafkaClients.readWhile(
                        context.settings().kafka(),
                        topic,
                        Offsets.START,
                        false,
                        record -> Headers.text(record, Headers.SENT) != null);
    }

    private static long due() {
        return System.currentTimeMillis() + TopicLedger.Cleaning.NOTICE.toMillis();
    }
}
