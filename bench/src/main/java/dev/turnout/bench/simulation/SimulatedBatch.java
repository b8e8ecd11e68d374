package dev.turnout.bench.simulation;

import dev.turnout.core.isolation.Outage;
import dev.turnout.storage.handover.Added;
import dev.turnout.storage.handover.BatchSide;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.HandOver;
import dev.turnout.storage.handover.Layer;
import dev.turnout.storage.handover.SlotTables;
import dev.turnout.storage.handover.Tenure;
import dev.turnout.storage.kafka.Cut;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The batch layer's work on the simulated servers. Each write is a call of its own, which may be the last. */
record SimulatedBatch(Copy copy, Tenure tenure) implements BatchSide.Work {
    @Override
    public void archive() {
        copy.stores.master.archive(copy, tenure);
    }

    @Override
    public BatchSide.Draft prepare(boolean acceptLoss, List<Outage> aside) {
        Stores stores = copy.stores;
        long cut = stores.master.archive(copy, tenure);
        boolean unpublishable = stores.badDefinition;
        long catalogue = stores.catalogue;
        return new BatchSide.Draft() {
            @Override
            public long lastOnDisk() {
                return copy.get("list files", () -> stores.checkpoints.keySet().stream()
                        .max(Long::compare)
                        .orElse(0L));
            }

            @Override
            public Generation make(long number, SlotTables tables, long stamp, long now) {
                return new Generation(
                        number,
                        tables.slot(),
                        tables.suffix(),
                        stamp,
                        now,
                        new Cut(Stores.offsets(cut), Map.of()),
                        1,
                        List.of(),
                        List.of(),
                        catalogue,
                        Set.of(),
                        Map.of());
            }

            @Override
            public void build(Generation generation, @Nullable Generation previous) {
                for (String stem : SlotTables.STEMS) {
                    copy.put("create and seal " + stem, () -> {
                        stores.tables.putIfAbsent(stores.name(generation.tables(), stem), new Stores.Table());
                        stores.put(generation, stem, Stores.SEAL, 0, generation.stamp());
                    });
                }
                long records = copy.get("read the master dataset", () -> stores.master.count(cut));
                for (String key : List.of(Stores.EVERY, Stores.TENTH, Stores.NEWEST + catalogue)) {
                    copy.put(
                            "write a batch row",
                            () -> stores.put(
                                    generation, "batchview", key, Stores.count(key, records), generation.stamp()));
                }
                copy.put(
                        "write leaders",
                        () -> stores.put(generation, "leaders", Stores.EVERY, records, generation.stamp()));
                copy.put(
                        "write the manifest",
                        () -> stores.checkpoints.putIfAbsent(
                                generation.number(), new Stores.Checkpoint(unpublishable, catalogue)));
            }
        };
    }

    @Override
    public void startProcessing(Generation generation) {
        copy.order = generation;
    }

    @Override
    public boolean isSpeedLayerAlive() {
        return copy.get("read a lease", () -> Optional.ofNullable(copy.stores.leases.get(Layer.SPEED))
                .filter(held -> held.until() > copy.scheduler.now())
                .isPresent());
    }

    @Override
    public boolean isSealed(Generation generation) {
        return copy.get("read the seals", () -> copy.stores.isSealed(generation));
    }

    @Override
    public boolean canRead(Outage outage) {
        return true;
    }

    @Override
    public void truncate(SlotTables tables, @Nullable Generation content) {
        for (String stem : SlotTables.STEMS) {
            copy.put(
                    "truncate " + tables.name(stem),
                    () -> copy.stores.table(tables, stem).rows.clear());
        }
    }

    @Override
    public void deleteUnused(Supplier<HandOver> latest) {
        Stores stores = copy.stores;
        List<Long> generations = copy.get("list files", () -> List.copyOf(stores.checkpoints.keySet()));
        List<String> tables = copy.get("list tables", () -> List.copyOf(stores.tables.keySet()));
        HandOver state = latest.get();
        for (String table : tables) {
            if (!state.needsTable(table) && stores.sabotage != Sabotage.TABLE_FENCE) {
                copy.put("drop " + table, () -> stores.tables.remove(table));
            }
        }
        generations.stream()
                .filter(generation -> !state.needsFilesOf(generation))
                .forEach(generation -> copy.put("delete files", () -> stores.checkpoints.remove(generation)));
    }

    @Override
    public void report(String state, @Nullable String problem) {
        copy.scheduler.trace.accept(copy.host.name + ": the batch layer is " + state);
    }

    @Override
    public void warn(String what, Throwable failure) {
        copy.warn(what, failure);
    }

    @Override
    public Optional<Added> addition(Generation serving) {
        return copy.get(
                "prepare an addition",
                () -> copy.scheduler.oneIn(4)
                        ? Optional.empty()
                        : Optional.of(new Added(
                                copy.host.name + copy.scheduler.now(),
                                true,
                                copy.stores.catalogue,
                                new Cut(Stores.offsets(copy.stores.logEnd), Map.of()),
                                List.of(),
                                List.of(),
                                copy.scheduler.oneIn(2) ? List.of(Stores.REPLACED) : List.of(),
                                List.of())));
    }
}
