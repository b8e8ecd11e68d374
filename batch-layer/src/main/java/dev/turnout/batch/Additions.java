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
import dev.turnout.storage.cassandra.RejectTotals;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.TopicLedger;
import dev.turnout.storage.handover.Added;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.kafka.Offsets;
import java.time.Duration;
import java.util.Collection;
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
 * Prepares a change of the catalogue for the serving generation, from the topics of the views that it touches alone. The speed layer will finish the work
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
        if (before == null || !catalogue.agreesWith(before.catalogue()) || !code.hasJarsOf(serving)) {
            return none("more than the definitions has changed");
        }
        if (!catalogue.topics().containsAll(before.catalogue().topics())) {
            return none("a topic is no longer read");
        }
        Plan old = code.plan(before.catalogue(), serving.without(), before.additions());
        Plan plan = code.plan(catalogue, serving.without(), List.of());
        Catalogue changed = before.catalogue().changedIn(catalogue);
        Addition addition = Addition.between(old, plan, Set.copyOf(changed.viewNames()), changed.topics());
        if (readsJava(plan, addition.views()) || readsJava(old, addition.retired())) {
            return none("they touch a view that reads a topic of a source in Java");
        }
        List<String> totals = addition.totalsLeftBehind(old);
        if (new RejectTotals(context.cassandra(), serving).countAny(totals)) {
            return none("what they replace has rejects");
        }
        return prepare(
                snapshot, before.with(addition, catalogue, Recompute.largestRows(context, catalogue)), plan, totals);
    }

    private boolean readsJava(Plan plan, Collection<String> views) {
        return Stream.of(plan.topics(), context.settings().kafka().sourcesByTopic())
                .anyMatch(topics -> !Collections.disjoint(plan.lineage().viewsFromTopics(topics.keySet()), views));
    }

    private Optional<Added> prepare(Snapshot snapshot, Definitions definitions, Plan plan, List<String> totals) {
        Addition addition = definitions.additions().get(definitions.additions().size() - 1);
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
        List<ViewShape> retired = serving.publicViews().stream()
                .filter(view -> addition.retired().contains(view.name()))
                .toList();
        Set<String> tables = new PublicTables(context.cassandra()).names();
        retired.forEach(view -> tables.remove(view.topTable()));
        if (shapes.stream().anyMatch(view -> tables.contains(view.topTable()) && !serving.reusesTableOf(view))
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
                shapes,
                retired,
                totals));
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
