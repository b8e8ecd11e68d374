package dev.turnout.storage.control;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.kafka.KafkaClients;
import dev.turnout.storage.kafka.Offsets;
import dev.turnout.storage.kafka.Topics;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Decides whether a view may write to a topic: only if no other program has put its records there first. */
public record Ownership(Settings settings, Cassandra cassandra, Topics topics) {
    /** Without a title, this many records from the start of a topic tell whose it is. */
    private static final int SAMPLE = 10_000;

    public static TurnoutException refusal(String topic) {
        return new TurnoutException(
                "the topic " + topic
                        + " holds records that another program wrote, which Turnout will not overwrite: give the view another topic, or delete that one");
    }

    /** For a view that is about to be defined: whether its topic is absent, empty, or holds only what we wrote. */
    public boolean isFree(RowEncoder view) {
        return view.sharesTopic()
                || idOf(view.topic())
                        .map(id ->
                                holdsOnlyOurs(view, held(view.topic(), id).orElseGet(() -> fresh(id, Offsets.START))))
                        .orElse(true);
    }

    public boolean holdsOnlyOurs(RowEncoder view, TopicLedger.Title title) {
        return KafkaClients.readWhile(
                settings.kafka(),
                view.topic(),
                Offsets.START,
                true,
                record -> title.reads() == null ? title.covers(view, record) : title.coversAny(record));
    }

    /**
     * The title to a topic that exists, which is taken now if we have none. Once we have one, other programs may add
     * records, and those are left alone.
     *
     * @param reads the topics that the view stems from
     * @param prepare runs before the view's first record, if the topic holds none of another program's
     */
    public TopicLedger.Title claim(RowEncoder view, Collection<String> reads, Runnable prepare) {
        String id = idOf(view.topic()).orElseThrow(() -> new TurnoutException("it was deleted"));
        Optional<TopicLedger.Title> held = held(view.topic(), id);
        if (held.filter(adopted -> adopted.reads() == null && !view.isCompacted() && holdsOnlyOurs(view, adopted))
                .isPresent()) {
            prepare.run();
        }
        TopicLedger.Title title =
                held.orElseGet(() -> judged(view, id, prepare)).reading(reads);
        if (!held.equals(Optional.of(title))) {
            TopicLedger.register(cassandra).update(ledger -> ledger.titles.put(view.topic(), title));
        }
        return title;
    }

    /** A topic that has a record of ours is one whose title was lost with the keyspace. */
    private TopicLedger.Title judged(RowEncoder view, String id, Runnable whenEmpty) {
        List<Boolean> ours = new ArrayList<>();
        KafkaClients.readWhile(
                settings.kafka(),
                view.topic(),
                Offsets.START,
                true,
                record -> ours.add(fresh(id, Offsets.START).coversAny(record)) && ours.size() < SAMPLE);
        if (ours.isEmpty()) {
            whenEmpty.run();
        } else if (!ours.contains(true) && !view.sharesTopic()) {
            throw refusal(view.topic());
        }
        return fresh(
                id,
                view.isCompacted() || view.sharesTopic() || ours.isEmpty()
                        ? Offsets.START
                        : topics.ends(List.of(view.topic())));
    }

    /** A title for a topic that an earlier release wrote to; empty if the topic is gone. */
    public Optional<TopicLedger.Title> adopting(String topic) {
        return idOf(topic)
                .map(id ->
                        new TopicLedger.Title(id, settings.cassandra().keyspace(), topics.ends(List.of(topic)), null));
    }

    public TopicLedger.Title fresh(String id, Offsets adopted) {
        return new TopicLedger.Title(id, settings.cassandra().keyspace(), adopted, Set.of());
    }

    public Optional<String> idOf(String topic) {
        return Optional.ofNullable(topics.ids(List.of(topic)).get(topic));
    }

    private Optional<TopicLedger.Title> held(String topic, String id) {
        return Optional.ofNullable(TopicLedger.register(cassandra).read().titles.get(topic))
                .filter(title -> title.id().equals(id));
    }
}
