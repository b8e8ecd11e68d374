package dev.turnout.batch;

import dev.turnout.core.Formats;
import dev.turnout.core.extension.Jar;
import dev.turnout.core.flow.Clocks;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.ScopeSteps;
import dev.turnout.core.isolation.Outage;
import dev.turnout.core.plan.Horizon;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.settings.KeywordSettings;
import dev.turnout.engine.BatchViews;
import dev.turnout.engine.Connector;
import dev.turnout.engine.Definitions;
import dev.turnout.engine.Folder;
import dev.turnout.engine.Frames;
import dev.turnout.engine.Snapshot;
import dev.turnout.engine.Sparks;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.kafka.Cut;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.storage.StorageLevel;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Builds a generation: every view from the master dataset into its slot, and the speed layer's initial state. */
final class Recompute {

    private final BatchLayer.Context context;
    private final Generation generation;
    private final Snapshot snapshot;
    private final List<Outage> aside;
    private static final int RECORD_OVERHEAD = 1024;
    private final Map<Snapshot.Content, List<String>> cold = new EnumMap<>(Snapshot.Content.class);

    private final Map<String, Long> coldBytes = new TreeMap<>();

    private interface Keep extends FlatMapFunction<Tuple2<String, byte[]>, Tuple2<String, byte[]>> {}

    /** @param aside what the run leaves out */
    Recompute(BatchLayer.Context context, Generation generation, List<Outage> aside) {
        this.aside = aside;
        this.context = context;
        this.generation = generation;
        this.snapshot = new Snapshot(context.spark(), context.settings(), generation.number());
    }

    /** @param full whether to reuse nothing of the serving generation's work */
    void run(
            MasterDataset master,
            Cut archived,
            Catalogue catalogue,
            Map<Jar, byte[]> jars,
            @Nullable Generation serving,
            boolean full) {

        KeywordSettings keywords = context.settings().keywords().get();
        String model = "";
        if (!keywords.modelPath().isEmpty()) {
            Folder saved = Folder.at(keywords.modelPath(), context.spark());
            model = saved.fingerprint();
            saved.copyTo(snapshot.model());
        }
        jars.forEach(snapshot::keep);
        Definitions definitions = new Definitions(
                keywords,
                model,
                new Forgotten(master.folder()).all(),
                catalogue,
                context.settings().outputs(),
                generation.extensions(),
                largestRows(context, catalogue),
                new ErasedMessages(master.folder()).erased(),
                aside.stream().map(Outage::part).collect(Collectors.toSet()),
                List.of());
        Flow flow = definitions
                .flow(context.spark(), context.settings(), context.builtIns(), snapshot, generation.without())
                .without(aside);
        boolean empty = master.isEmpty() && flow.seeds().isEmpty();
        Wholes wholes = new Wholes(context, master, archived, generation, definitions);
        long continued = empty ? 0 : wholes.write(flow, full ? null : serving);
        Horizon horizon =
                empty ? Horizon.NONE : compute(Sparks.leavingSlots(snapshot.read(Snapshot.Content.WHOLES)), flow);
        if (serving != null && !aside.isEmpty()) {
            new CarriedRows(context, serving, generation).copy(carried(serving, definitions, flow.plan()));
        }
        snapshot.finish(new Snapshot.Manifest(
                Formats.STATE,
                context.builtIns().version(),
                definitions,
                horizon,
                empty,
                context.settings().speed().partitions(),
                cold,
                coldBytes,
                empty ? null : wholes.basis(),
                continued));
    }

    static Map<String, Integer> largestRows(BatchLayer.Context context, Catalogue catalogue) {
        return catalogue.viewTopics().stream()
                .collect(Collectors.toMap(
                        topic -> topic,
                        topic -> context.topics()
                                        .configs()
                                        .number(topic, "max.message.bytes")
                                        .map(Long::intValue)
                                        .orElse(context.settings().kafka().maxMessageBytes())
                                - RECORD_OVERHEAD));
    }

    /** The views that are set aside and may keep their rows: all but those whose rows may show what has since been erased. */
    private Set<String> carried(Generation serving, Definitions now, Plan plan) {
        Set<String> views = aside.stream()
                .flatMap(outage -> outage.views().stream())
                .collect(Collectors.toCollection(HashSet::new));
        Definitions then = new Snapshot(context.spark(), context.settings(), serving.number())
                .manifest()
                .map(Snapshot.Manifest::definitions)
                .orElse(null);
        Set<String> topics = new HashSet<>(
                now.forgotten().equals(then == null ? Set.of() : then.forgotten())
                        ? Set.of()
                        : plan.topics().keySet());
        new ErasedMessages(Folder.at(context.settings().storage().master(), context.spark()))
                .read(now.erasures().stream()
                        .filter(list -> then == null || !then.erasures().contains(list))
                        .toList())
                .forEach(message -> topics.add(message.topic()));
        plan.lineage().viewsFromTopics(topics).forEach(views::remove);
        return views;
    }

    private Horizon compute(Dataset<Tuple2<String, byte[]>> wholes, Flow flow) {
        var entities = wholes.filter((FilterFunction<Tuple2<String, byte[]>>) whole -> Flow.isEntity(whole._1()));
        Horizon horizon = clocks(entities, flow).minus(context.settings().horizon());
        leave(Snapshot.Content.ENTITIES, entities, flow, entity -> flow.isCold(entity._1(), entity._2(), horizon));
        snapshot.write(
                Snapshot.Content.MEMOS,
                entities.flatMap((Keep) entity -> under(entity, flow.memo(entity._1(), entity._2())), Frames.KEYED));
        var sums = BatchViews.sums(wholes, flow, horizon).persist(StorageLevel.DISK_ONLY());
        try {
            leave(Snapshot.Content.SUMS, sums, flow, sum -> flow.isColdSum(sum._1(), sum._2(), horizon));
            snapshot.write(
                    Snapshot.Content.LEADERS,
                    new ViewTables(
                                    new ScopeSteps(flow, horizon, generation.topDepth()),
                                    generation,
                                    new Connector(context.settings().cassandra()))
                            .write(sums));
        } finally {
            sums.unpersist();
        }
        return horizon;
    }

    /** Each row goes either into the initial state or into the cold store. */
    private void leave(
            Snapshot.Content content, Dataset<Tuple2<String, byte[]>> rows, Flow flow, WarmRows.Test isCold) {
        CollectionAccumulator<Map<String, Long>> leftOut =
                context.spark().sparkContext().collectionAccumulator();
        snapshot.write(
                content,
                rows.mapPartitions(
                        (MapPartitionsFunction<Tuple2<String, byte[]>, Tuple2<String, byte[]>>)
                                all -> new WarmRows(all, flow, isCold, leftOut),
                        Frames.KEYED));
        leftOut.value().forEach(sizes -> sizes.forEach((owner, bytes) -> coldBytes.merge(owner, bytes, Long::sum)));
        if (!leftOut.isZero()) {
            cold.put(
                    content,
                    snapshot.writeCold(
                            content,
                            rows.filter((FilterFunction<Tuple2<String, byte[]>>) isCold::test),
                            context.settings().speed().partitions()));
        }
    }

    private static Iterator<Tuple2<String, byte[]>> under(Tuple2<String, byte[]> keyed, Optional<byte[]> value) {
        return value.isPresent()
                ? List.of(new Tuple2<>(keyed._1(), value.get())).iterator()
                : Collections.emptyIterator();
    }

    private static Clocks clocks(Dataset<Tuple2<String, byte[]>> entities, Flow flow) {
        return entities
                .mapPartitions(
                        (MapPartitionsFunction<Tuple2<String, byte[]>, Clocks>) partition -> {
                            Clocks clocks = new Clocks();
                            partition.forEachRemaining(entity -> flow.advance(clocks, entity._1(), entity._2()));
                            return List.of(clocks).iterator();
                        },
                        Encoders.javaSerialization(Clocks.class))
                .collectAsList()
                .stream()
                .reduce(new Clocks(), Clocks::merge);
    }
}
