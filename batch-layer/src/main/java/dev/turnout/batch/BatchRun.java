package dev.turnout.batch;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import dev.turnout.core.view.ViewShape;
import dev.turnout.engine.Snapshot;
import dev.turnout.engine.StartProcessing;
import dev.turnout.storage.cassandra.Slot;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.Control;
import dev.turnout.storage.control.Generation;
import dev.turnout.storage.control.Layer;
import dev.turnout.storage.control.Lease;
import dev.turnout.storage.kafka.Cut;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** One batch run, from the cut to the moment when its generation is served. */
final class BatchRun {
    /** Keeps a generation's timestamps above its predecessor's even if the clock has gone back. */
    private static final long STAMP_STEP = 5_000_000;

    private final BatchLayer.Context context;
    private final Consumer<String> stage;
    private long number;

    BatchRun(BatchLayer.Context context, Consumer<String> stage) {
        this.context = context;
        this.stage = stage;
    }

    /** The number of its generation; 0 until it has one. */
    long number() {
        return number;
    }

    void run(MasterDataset master, Archiver archiver, boolean acceptLoss, Consumer<StartProcessing> speedLayer) {
        // A generation that an earlier run left unfinished is abandoned: the one we build is newer.
        Control before = context.lease().update(control -> {
            control.next = null;
            control.ready = false;
        });
        BatchLayer.requireKnownFormats(context.spark(), context.settings());
        stage.accept("archiving");
        Catalogue catalogue = UserViews.catalogue(context, master);
        Cut cut = archiver.archive(catalogue, acceptLoss);
        new Forgotten(master.folder()).eraseFrom(master);
        stage.accept("truncating");
        new Janitor(context).clean();
        Generation generation = begin(cut, UserViews.createTables(context.cassandra(), catalogue), catalogue.revision);
        stage.accept("recomputing");
        new Recompute(context, generation).run(master, catalogue, before.serving);
        context.lease().update(control -> control.ready = control.isNext(generation.number()));
        speedLayer.accept(new StartProcessing(generation.number(), cut.offsets()));
        stage.accept("handing over");
        awaitHandOver(generation);
        UserViews.dropOtherTables(context.cassandra(), generation);
    }

    private Generation begin(Cut cut, List<ViewShape> userViews, long catalogue) {
        // Numbers go on from the files too, which outlive an emptied keyspace.
        long onDisk = Snapshot.existing(context.spark(), context.settings()).stream()
                .max(Long::compare)
                .orElse(0L);
        Generation generation = requireNonNull(context.lease()
                .update(control -> {
                    long now = System.currentTimeMillis();
                    Slot slot = control.serving == null
                            ? Slot.A
                            : control.serving.slot().other();
                    control.lastNumber = Math.max(control.lastNumber, onDisk) + 1;
                    control.lastStamp = Math.max(control.lastStamp + STAMP_STEP, now * 1000);
                    control.used.add(slot);
                    control.next = new Generation(
                            control.lastNumber,
                            slot,
                            control.lastStamp,
                            now,
                            cut,
                            context.settings().topDepth(),
                            userViews,
                            catalogue,
                            context.settings().without());
                })
                .next);
        number = generation.number();
        return generation;
    }

    private void awaitHandOver(Generation generation) {
        Duration patience = context.settings().lease().multipliedBy(2);
        AtomicReference<Instant> speedLayerSeen = new AtomicReference<>(Instant.now());
        boolean served = Waiting.until(context.settings().batch().handOverTimeout(), () -> {
            Control control = context.lease().read();
            if (!control.isServing(generation.number()) && !control.isNext(generation.number())) {
                throw new TurnoutException(
                        "the speed layer could not start generation " + generation.number() + "; its log says why");
            }
            if (Lease.isHeld(context.cassandra(), Layer.SPEED)) {
                speedLayerSeen.set(Instant.now());
            } else if (Instant.now()
                    .isAfter(requireNonNull(speedLayerSeen.get()).plus(patience))) {
                throw new TurnoutException("no speed layer is running; generation " + generation.number()
                        + " is built, and will be served when one starts");
            }
            return control.isServing(generation.number()) && control.published;
        });
        if (!served) {
            throw new TurnoutException("the speed layer did not serve generation " + generation.number()
                    + " within batch.hand-over-timeout");
        }
    }
}
