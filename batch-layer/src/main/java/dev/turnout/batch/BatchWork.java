package dev.turnout.batch;

import dev.turnout.core.isolation.Outage;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.plan.Step;
import dev.turnout.core.record.Envelope;
import dev.turnout.engine.Snapshot;
import dev.turnout.engine.StartProcessing;
import dev.turnout.engine.migration.TopicTitles;
import dev.turnout.storage.cassandra.PublicTables;
import dev.turnout.storage.cassandra.Schema;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.cassandra.ViewWriter;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.Erasure;
import dev.turnout.storage.control.Lease;
import dev.turnout.storage.control.Outlines;
import dev.turnout.storage.control.Ownership;
import dev.turnout.storage.control.Report;
import dev.turnout.storage.handover.Added;
import dev.turnout.storage.handover.BatchSide;
import dev.turnout.storage.handover.Control;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.HandOver;
import dev.turnout.storage.handover.Layer;
import dev.turnout.storage.handover.SlotTables;
import dev.turnout.storage.handover.Tenure;
import dev.turnout.storage.kafka.Cut;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The batch layer's work, on Spark, Kafka and Cassandra. */
final class BatchWork implements BatchSide.Work {
    private final BatchLayer.Context context;
    private final Tenure tenure;
    private final MasterDataset master;
    private final Archiver archiver;
    private final Map<String, Optional<Envelope>> failedOn = new HashMap<>();
    private final Set<String> surveyedFor = new HashSet<>();
    private final Consumer<StartProcessing> speedLayer;

    BatchWork(BatchLayer.Context context, Tenure tenure, MasterDataset master, Consumer<StartProcessing> speedLayer) {
        this.context = context;
        this.tenure = tenure;
        this.master = master;
        this.speedLayer = speedLayer;
        archiver = new Archiver(context, tenure, master);
    }

    @Override
    public void archive() {
        // The serving generation says which topics extensions read, so a jar that has gone does not stop the archive.
        Map<String, String> extended = new TreeMap<>();
        Optional.ofNullable(tenure.read().serving())
                .ifPresent(
                        serving -> serving.cut().topics().forEach((name, topic) -> extended.put(name, topic.source())));
        extended.values()
                .removeIf(label -> label.equals(Envelope.DECLARED)
                        || context.settings().kafka().topics().containsKey(label));
        Catalogue catalogue = CatalogueCopies.catalogue(context, master);
        Cut cut = archiver.archive(extended, catalogue, false);
        new Survey(context, master, catalogue).search(cut).save();
    }

    @Override
    public BatchSide.Draft prepare(boolean acceptLoss, List<Outage> aside) {
        Control control = tenure.read();
        failedOn.clear();
        surveyedFor.clear();
        Schema.apply(context.cassandra());
        BatchLayer.requireKnownFormats(context.spark(), context.settings());
        Catalogue catalogue = CatalogueCopies.catalogue(context, master);
        Code code = Code.present(context);
        Plan plan = code.plan(catalogue, context.settings().without(), List.of());
        List<Step> outline = plan.outline();
        TopicTitles.adopt(
                context.spark(),
                new Ownership(context.settings(), context.cassandra(), context.topics()),
                control.serving(),
                () -> CatalogueCopies.viewTopics(master));
        Set<String> lists = new ErasedMessages(master.folder()).pending();
        Cut cut = archiver.archive(plan.topics(), catalogue, acceptLoss);
        new Eraser(
                        master,
                        Erasure.byFingerprint(context.cassandra()),
                        code,
                        new Cleanings(context, control.handOver().lastNumber() + 1))
                .run(cut, lists);
        Survey survey = new Survey(context, master, catalogue).search(cut).expire(cut, code);
        survey.save();
        survey.measure();
        Map<String, Long> nodeStarts = context.cassandra().nodes().starts();
        return new BatchSide.Draft() {
            @Override
            public long lastOnDisk() {
                return Snapshot.existing(context.spark(), context.settings()).stream()
                        .max(Long::compare)
                        .orElse(0L);
            }

            @Override
            public Generation make(long number, SlotTables tables, long stamp, long now) {
                return new Generation(
                        number,
                        tables.slot(),
                        tables.suffix(),
                        stamp,
                        now,
                        cut,
                        context.settings().topDepth(),
                        CarriedRows.shapes(plan.publicViews(), control.serving(), aside),
                        List.copyOf(code.jars().keySet()),
                        catalogue.revision,
                        context.settings().without(),
                        nodeStarts);
            }

            @Override
            public void build(Generation generation, @Nullable Generation previous) {
                new PublicTables(context.cassandra()).create(generation);
                new Outlines(context.cassandra()).write(generation, outline);
                Schema.create(context.cassandra(), generation.tables());
                ViewWriter.seal(context.cassandra(), generation);
                try {
                    new Recompute(context, generation, aside)
                            .run(
                                    master,
                                    archiver.archived(),
                                    catalogue,
                                    code.jars(),
                                    previous,
                                    control.isFullRunRequested());
                } catch (Exception e) { // Spark throws checked exceptions without declaring them.
                    if (plan.lineage().explain(e) instanceof Outage.Failure outage) {
                        throw outage;
                    }
                    throw e;
                }
                new ViewReader(context.cassandra(), generation).requireSealed();
            }
        };
    }

    @Override
    public void startProcessing(Generation generation) {
        speedLayer.accept(new StartProcessing(generation));
    }

    @Override
    public boolean isSpeedLayerAlive() {
        return Lease.isHeld(context.cassandra(), Layer.SPEED);
    }

    @Override
    public boolean isSealed(Generation generation) {
        return new ViewReader(context.cassandra(), generation).isSealed();
    }

    /** A record that is nowhere to be found, as after an erasure, can no longer be the cause. */
    @Override
    public boolean canRead(Outage outage) {
        Optional<Envelope> record =
                failedOn.computeIfAbsent(outage.record(), position -> new History(context.spark(), context.settings())
                        .find(context.topics(), position));
        if (isReadable(record)) {
            return true;
        }
        // It may be a truncate, or name a schema of a registry that was reset.
        if (surveyedFor.add(outage.record())) {
            archive();
        }
        return isReadable(record);
    }

    private boolean isReadable(Optional<Envelope> record) {
        try {
            Code.present(context)
                    .flow(CatalogueCopies.catalogue(context, master))
                    .parts(record.stream().iterator())
                    .forEachRemaining(part -> {});
            return true;
        } catch (Outage.Failure e) {
            return false;
        }
    }

    @Override
    public void truncate(SlotTables tables, @Nullable Generation content) {
        new Janitor(context).truncate(tables, content);
    }

    @Override
    public void deleteUnused(Supplier<HandOver> state) {
        new Janitor(context).deleteUnused(state);
    }

    @Override
    public void report(String state, @Nullable String problem) {
        new Report(state, problem, Map.of()).send(context.cassandra(), Layer.BATCH);
    }

    @Override
    public void warn(String what, Throwable failure) {
        LoggerFactory.getLogger(BatchLayer.class).warn(what, failure);
    }

    @Override
    public Optional<Added> addition(Generation serving) {
        return new Additions(context, master, archiver, serving).prepare();
    }
}
