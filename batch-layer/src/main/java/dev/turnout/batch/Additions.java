package dev.turnout.batch;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.plan.Addition;
import dev.turnout.core.plan.Lineage;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.view.ViewShape;
import dev.turnout.engine.Backfill;
import dev.turnout.engine.BatchViews;
import dev.turnout.engine.Definitions;
import dev.turnout.engine.Frames;
import dev.turnout.engine.Snapshot;
import dev.turnout.engine.Sparks;
import dev.turnout.storage.cassandra.PublicTables;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.TopicLedger;
import dev.turnout.storage.handover.Added;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.kafka.Offsets;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaFutureAction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Prepares the catalogue's new definitions for the serving generation, from their own topics alone. The speed layer will finish the work
 * within a micro-batch, while all other views wait. So it is tried here first, and what fails or is not quick is left to a batch run.
 */
record Additions(BatchLayer.Context context, MasterDataset master, Archiver archiver, Generation serving) {
    private static final Logger LOG = LoggerFactory.getLogger(Additions.class);
    private static final int MOST_RECORDS = 1_000_000;
    private static final int MOST_SUMS = 200_000;
    private static final Duration LONGEST = Duration.ofSeconds(10);

    Optional<Added> prepare() {
        Snapshot snapshot = new Snapshot(context.spark(), context.settings(), serving.number());
        Definitions before = snapshot.manifest()
                .filter(manifest -> manifest.isRunBy(context.builtIns()))
                .flatMap(any -> snapshot.definitions(serving))
                .orElse(null);
        Catalogue catalogue = CatalogueCopies.catalogue(context, master);
        Code code = Code.present(context);
        if (before == null || !catalogue.includes(before.catalogue()) || !code.hasJarsOf(serving)) {
            return none("more has changed than that there are new ones");
        }
        List<String> views = catalogue.viewNames().stream()
                .filter(view -> !before.catalogue().viewNames().contains(view))
                .toList();
        Plan plan = code.plan(
                catalogue,
                serving.without(),
                Stream.concat(before.addedViews().stream(), views.stream()).toList());
        Addition addition = Addition.between(
                        code.plan(before.catalogue(), serving.without(), before.addedViews()), plan, views)
                .orElse(null);
        if (addition == null) {
            return none("they change how a view that is there is computed");
        }
        if (Stream.concat(
                        plan.topics().keySet().stream(), context.settings().kafka().sourcesByTopic().keySet().stream())
                .anyMatch(topic -> addition.needs(plan, Lineage.topic(topic)))) {
            return none("they read a topic of a source in Java");
        }
        return prepare(
                snapshot, before.with(addition, catalogue, Recompute.largestRows(context, catalogue)), plan, addition);
    }

    private Optional<Added> prepare(Snapshot snapshot, Definitions definitions, Plan plan, Addition addition) {
        Set<String> declared = definitions.catalogue().topics();
        List<String> unread = declared.stream()
                .filter(topic -> !serving.topics().contains(topic))
                .toList();
        Set<String> needed = declared.stream()
                .filter(topic -> addition.needs(plan, Lineage.topic(topic)))
                .collect(Collectors.toSet());
        Set<String> topics = Stream.concat(unread.stream(), needed.stream()).collect(Collectors.toSet());
        List<ViewShape> shapes = plan.publicViews().stream()
                .filter(view -> addition.views().contains(view.name()))
                .toList();
        Set<String> tables = new PublicTables(context.cassandra()).names();
        if (shapes.stream().anyMatch(view -> tables.contains(view.topTable()))
                || !Collections.disjoint(
                        topics,
                        TopicLedger.register(context.cassandra())
                                .read()
                                .cleanings
                                .keySet())) {
            return none("something of an earlier definition is yet to be removed");
        }

        context.topics().create(unread, Map.of("retention.ms", "-1"));
        History.Whole history = archiver.peek(serving, topics, needed).orElse(null);
        if (history == null || Offsets.START.behind(history.cut().offsets().in(needed)) > MOST_RECORDS) {
            return none("their topics are large, or Kafka has lost some of them");
        }
        String name = UUID.randomUUID().toString();
        Snapshot files = snapshot.addition(name);
        if (!addition.views().isEmpty()
                && !isQuick(
                        files,
                        history,
                        needed,
                        definitions
                                .flow(
                                        context.spark(),
                                        context.settings(),
                                        context.builtIns(),
                                        snapshot,
                                        serving.without())
                                .forAddition())) {
            files.delete();
            return none("they have too much to compute");
        }
        files.finish(definitions);
        new PublicTables(context.cassandra()).create(shapes);
        return Optional.of(new Added(
                name,
                files.has(Snapshot.Content.WHOLES),
                definitions.catalogue().revision,
                history.cut(),
                unread,
                shapes));
    }

    /** Leaves the wholes, if there are any, and tries what the speed layer will do with them. */
    private boolean isQuick(Snapshot files, History.Whole history, Set<String> needed, Flow flow) {
        if (flow.seeds().isEmpty()
                && Offsets.START.covers(history.cut().offsets().in(needed))
                && history.cut().topics().values().stream().allMatch(topic -> topic.epoch() == 0)) {
            return true;
        }
        files.write(
                Snapshot.Content.WHOLES, BatchViews.entities(history.records(), Frames.empty(context.spark()), flow));
        JavaFutureAction<Long> sums = Backfill.sums(Sparks.leavingSlots(files.read(Snapshot.Content.WHOLES)), flow)
                .countAsync();
        try {
            return Waiting.until(LONGEST, sums::isDone) && sums.get() <= MOST_SUMS;
        } catch (InterruptedException | ExecutionException e) {
            throw new TurnoutException(TurnoutException.describe(e), e);
        } finally {
            sums.cancel(true);
        }
    }

    private static Optional<Added> none(String why) {
        LOG.info("The new definitions take a batch run: {}", why);
        return Optional.empty();
    }
}
