package dev.turnout.batch;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.record.Envelope;
import dev.turnout.engine.KafkaRange;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Tenure;
import dev.turnout.storage.kafka.Cut;
import dev.turnout.storage.kafka.Offsets;
import dev.turnout.storage.kafka.Topics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** Appends Kafka to the master dataset, by offset range. */
final class Archiver {
    private final BatchLayer.Context context;
    private final Tenure tenure;
    private final MasterDataset master;

    /** What we last read or wrote. It spares an idle archiver all work in Spark. */
    private MasterDataset.@Nullable Marker known;

    Archiver(BatchLayer.Context context, Tenure tenure, MasterDataset master) {
        this.tenure = tenure;
        this.context = context;
        this.master = master;
    }

    /**
     * Archives all that Kafka holds now, and returns the cut reached.
     *
     * @param extended the label of each topic that a source reads
     * @param catalogue names further topics
     * @param acceptLoss whether to go on if Kafka has dropped records that were not archived
     */
    Cut archive(Map<String, String> extended, Catalogue catalogue, boolean acceptLoss) {
        Map<String, String> sources = new TreeMap<>(extended);
        sources.putAll(context.settings().kafka().sourcesByTopic());
        context.topics().createForSources(sources.keySet());
        // A generation reads only topics that exist at its cut, so it would never see one that came back later.
        context.topics().create(catalogue.topics(), Map.of("retention.ms", "-1"));
        catalogue.topics().forEach(topic -> sources.putIfAbsent(topic, Envelope.DECLARED));
        Topics.Extent kafka = context.topics().extent(sources.keySet());
        MasterDataset.Marker marker =
                known != null && range(known.cut(), sources, kafka).to().equals(known.cut()) ? known : master.marker();
        // Until there is a record nothing is written, so the topics met so far are those of the serving generation.
        Generation serving = marker.appends() == 0 ? tenure.read().serving() : null;
        Range range = range(
                serving == null
                        ? marker.cut()
                        : new Cut(Offsets.START, serving.cut().topics()),
                sources,
                kafka);
        if (!range.dropped().isEmpty() && !acceptLoss) {
            throw new TurnoutException("Kafka dropped records before they were archived: "
                    + String.join("; ", range.dropped()) + ". To go on without them, run: turnout batch --accept-loss");
        }
        if (marker.appends() == 0 && Offsets.START.covers(kafka.ends())) {
            return only(range.to(), kafka);
        }
        if (!range.to().equals(marker.cut())) {
            List<String> losses = Stream.concat(range.dropped().stream(), range.notices().stream())
                    .toList();
            Dataset<Row> records = new Forgotten(master.folder())
                    .without(
                            KafkaRange.read(
                                    context.spark(), context.settings(), range.to(), range.from(), kafka.ends()),
                            () -> Code.present(context));
            tenure.read();
            master.append(records, new MasterDataset.Marker(marker.appends() + 1, range.to(), losses));
            marker = master.marker();
            if (!marker.cut().equals(range.to())) {
                throw new TurnoutException("another process is appending to the master dataset");
            }
        }
        recordLosses(marker.losses());
        known = marker;
        master.compactIfDue(marker);
        return only(marker.cut(), kafka);
    }

    /** All that the last append reached, in topics that are no longer read too. */
    Cut archived() {
        return known == null ? Cut.START : known.cut();
    }

    private void recordLosses(List<String> losses) {
        if (!losses.isEmpty()) {
            tenure.update(control -> control.withLosses(losses));
        }
    }

    /** Some topics up to their ends, with none of them archived. Empty if Kafka has lost or replaced anything, which a run must note. */
    Optional<History.Whole> peek(Generation serving, Set<String> topics, Set<String> read) {
        MasterDataset.Marker marker = known != null ? known : master.marker();
        Cut archived =
                marker.appends() == 0 ? new Cut(Offsets.START, serving.cut().topics()) : marker.cut();
        Topics.Extent kafka = context.topics().extent(topics);
        Range range = range(
                archived, topics.stream().collect(Collectors.toMap(topic -> topic, topic -> Envelope.DECLARED)), kafka);
        if (!range.dropped().isEmpty() || !range.notices().isEmpty()) {
            return Optional.empty();
        }
        Cut cut = only(range.to(), kafka);
        Dataset<Row> records = KafkaRange.read(
                context.spark(),
                context.settings(),
                cut,
                range.from(),
                cut.offsets().in(read));
        if (!Offsets.START.covers(archived.offsets().in(read))
                || cut.topics().values().stream().anyMatch(topic -> topic.epoch() > 0)) {
            records = records.union(
                    master.recordsBefore(archived).where(functions.col("topic").isin(read.toArray())));
        }
        return Optional.of(new History.Whole(cut, records));
    }

    record Range(Offsets from, Cut to, List<String> dropped, List<String> notices) {}

    /** The cut keeps topics that are no longer read, so that reading one again does not archive it twice. */
    static Range range(Cut cut, Map<String, String> sources, Topics.Extent kafka) {
        Map<String, Cut.Topic> topics = new TreeMap<>(cut.topics());
        Map<TopicPartition, Long> archived = cut.offsets().byPartition();
        List<String> notices = new ArrayList<>();
        kafka.ids().forEach((name, id) -> {
            Cut.Topic before = cut.topics().get(name);
            boolean anew = before != null && !before.id().equals(id);
            if (anew) {
                notices.add("%s was deleted and created again; it had been archived up to the offsets %s"
                        .formatted(name, cut.offsets().topics().get(name)));
                archived.keySet().removeIf(partition -> partition.topic().equals(name));
            }
            topics.put(
                    name,
                    new Cut.Topic(
                            requireNonNull(sources.get(name)),
                            id,
                            before == null ? 0 : before.epoch() + (anew ? 1 : 0)));
        });
        List<String> dropped = new ArrayList<>();
        Map<TopicPartition, Long> from = new HashMap<>();
        kafka.ends().byPartition().forEach((partition, end) -> {
            long next = archived.getOrDefault(partition, 0L);
            long first = kafka.starts().at(partition);
            if (first > next) {
                // What a topic had lost before Turnout first met it is worth a notice, but no stop.
                (cut.topics().containsKey(partition.topic()) ? dropped : notices)
                        .add("%s partition %d, offsets %d to %d"
                                .formatted(partition.topic(), partition.partition(), next, first - 1));
            }
            if (end < next) {
                dropped.add("%s partition %d went back from offset %d to %d"
                        .formatted(partition.topic(), partition.partition(), next, end));
            }
            from.put(partition, Math.max(first, next));
            archived.put(partition, end);
        });
        return new Range(Offsets.of(from), new Cut(Offsets.of(archived), topics), dropped, notices);
    }

    private static Cut only(Cut cut, Topics.Extent kafka) {
        Map<String, Cut.Topic> topics = new TreeMap<>(cut.topics());
        topics.keySet().retainAll(kafka.ids().keySet());
        return new Cut(cut.offsets().forPartitionsOf(kafka.ends()), topics);
    }
}
