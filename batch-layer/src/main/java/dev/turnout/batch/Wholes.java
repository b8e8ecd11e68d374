package dev.turnout.batch;

import dev.turnout.core.Digest;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.isolation.Outage;
import dev.turnout.engine.BatchViews;
import dev.turnout.engine.Definitions;
import dev.turnout.engine.Frames;
import dev.turnout.engine.Snapshot;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.kafka.Cut;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.spark.sql.Dataset;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Tuple2;

/**
 * The first step of a batch run: from records to whole entities, in the generation's files. Entities merge in any order,
 * so a run that would read the old records just as the last one did starts from its wholes, and parses only the new ones.
 *
 * @param archived how far the master dataset reaches, in topics that are no longer read too
 */
record Wholes(
        BatchLayer.Context context,
        MasterDataset master,
        Cut archived,
        Generation generation,
        Definitions definitions) {
    private static final Logger LOG = LoggerFactory.getLogger(Wholes.class);

    /** What an earlier run left only saves work, so any damage to it means doing that work anew.
     *
     * @return the generation that it started from, or 0
     */
    long write(Flow flow, @Nullable Generation previous) {
        Snapshot snapshot = snapshotOf(generation);
        try {
            if (previous != null && continues(previous)) {
                snapshot.write(
                        Snapshot.Content.WHOLES,
                        BatchViews.continued(
                                snapshotOf(previous).read(Snapshot.Content.WHOLES),
                                master.recordsBetween(previous.cut(), generation.cut()),
                                flow));
                return previous.number();
            }
        } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            Outage.behind(e).ifPresent(outage -> {
                throw new Outage.Failure(outage);
            });
            LOG.warn("All records are parsed again: {}", TurnoutException.describe(e));
        }
        snapshot.write(
                Snapshot.Content.WHOLES,
                BatchViews.entities(master.recordsBefore(generation.cut()), memos(previous), flow));
        return 0;
    }

    private boolean continues(Generation previous) {
        Snapshot earlier = snapshotOf(previous);
        return generation.cut().offsets().covers(previous.cut().offsets())
                && earlier.manifest()
                        .filter(manifest -> !manifest.empty() && basis(earlier).equals(manifest.basis()))
                        .isPresent();
    }

    /** What the manifest records, so that the next run can tell whether it may start from these wholes. */
    String basis() {
        return basis(snapshotOf(generation));
    }

    /** A digest of all that decides what a record means, and of the files that hold the result. */
    private String basis(Snapshot snapshot) {
        Map<String, Map<Integer, Long>> unread =
                new TreeMap<>(archived.offsets().topics());
        unread.keySet().removeAll(generation.topics());
        return Digest.hex(Json.write(List.of(
                context.builtIns().build(),
                definitions,
                new TreeSet<>(generation.without()),
                new TreeMap<>(context.settings().kafka().topics()),
                new TreeMap<>(generation.cut().topics()),
                unread,
                snapshot.fingerprint(Snapshot.Content.WHOLES))));
    }

    private Dataset<Tuple2<String, byte[]>> memos(@Nullable Generation previous) {
        try {
            if (previous != null) {
                Snapshot earlier = snapshotOf(previous);
                if (earlier.manifest()
                        .filter(manifest -> manifest.isRunBy(context.builtIns())
                                && !manifest.empty()
                                && manifest.definitions().completesLike(definitions))
                        .isPresent()) {
                    return earlier.readWhatIsLeft(Snapshot.Content.MEMOS);
                }
            }
        } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            LOG.warn("The memos of the last generation cannot be reused: {}", TurnoutException.describe(e));
        }
        return Frames.empty(context.spark());
    }

    private Snapshot snapshotOf(Generation some) {
        return new Snapshot(context.spark(), context.settings(), some.number());
    }
}
