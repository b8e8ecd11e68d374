package dev.turnout.batch;

import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.Sum;
import dev.turnout.core.plan.Horizon;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.ViewRow;
import dev.turnout.engine.BatchViews;
import dev.turnout.engine.Folder;
import dev.turnout.engine.Frames;
import dev.turnout.engine.Sparks;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.Expiry;
import dev.turnout.storage.control.Findings;
import dev.turnout.storage.control.Register;
import dev.turnout.storage.control.Search;
import dev.turnout.storage.control.Sizes;
import dev.turnout.storage.kafka.Cut;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the catalogue's {@link Findings} current. They lie in files beside the master dataset, which needs them to be read at all, and
 * are copied from there to the keyspace. What a part that cannot go on keeps it from finding, the next survey finds.
 */
final class Survey {
    private static final Logger LOG = LoggerFactory.getLogger(Survey.class);

    private final BatchLayer.Context context;
    private final MasterDataset master;
    private final Catalogue catalogue;
    private final Folder files;
    private final Map<String, Cut> searched = new TreeMap<>();
    private String saved = "";

    /** @param catalogue its findings are replaced, and then added to */
    Survey(BatchLayer.Context context, MasterDataset master, Catalogue catalogue) {
        this.context = context;
        this.master = master;
        this.catalogue = catalogue;
        files = master.folder().resolve("findings");
        names().stream().reduce((one, later) -> later).flatMap(files::read).ifPresent(json -> {
            Findings.Progress progress = Json.read(json, Findings.Progress.class);
            catalogue.findings = progress.findings();
            searched.putAll(progress.searched());
            saved = json;
        });
    }

    private List<String> names() {
        return files.names().stream()
                .filter(name -> name.matches("\\d+\\.json"))
                .toList();
    }

    /** Looks through what has been archived since the last time. */
    Survey search(Cut cut) {
        for (Search search : context.builtIns().searches(context.settings(), catalogue)) {
            Map<String, String> due = new TreeMap<>(search.topics());
            due.keySet().retainAll(cut.topics().keySet());
            unlessOutage(() -> search(search, due, cut));
        }
        return this;
    }

    private void search(Search search, Map<String, String> keys, Cut cut) {
        Column unread = functions.lit(false);
        boolean any = false;
        for (Map.Entry<String, String> topic : keys.entrySet()) {
            Cut from = searched.getOrDefault(topic.getValue(), Cut.START);
            if (!from.equals(cut.in(topic.getKey()))) {
                unread = unread.or(
                        from.topics().isEmpty()
                                ? functions.col("topic").equalTo(topic.getKey())
                                : MasterDataset.isAfter(from));
                any = !master.isEmpty();
            }
        }
        List<Row> leads = !any
                ? List.of()
                : Sparks.leavingSlots(master.recordsBefore(cut).where(unread))
                        .select(
                                functions.col("topic"),
                                functions.explode(Code.of(
                                        DataTypes.createArrayType(DataTypes.StringType),
                                        message -> search.leads(message).toArray())))
                        .distinct()
                        .collectAsList();
        keys.forEach((topic, key) -> {
            search.follow(
                    topic,
                    leads.stream()
                            .filter(lead -> lead.getString(0).equals(topic))
                            .map(lead -> lead.getString(1))
                            .collect(Collectors.toCollection(TreeSet::new)),
                    searched.getOrDefault(key, Cut.START),
                    cut.in(topic));
            searched.put(key, cut.in(topic));
        });
    }

    /** Reads the streams' clocks, and takes what has expired out of the master dataset. */
    Survey expire(Cut cut, Code code) {
        Expiry expiry = context.builtIns().expiry(context.settings(), catalogue);
        unlessOutage(() -> {
            expiry.set(expiry.clocks()
                    .filter(clocks -> !master.isEmpty())
                    .map(clocks -> clocks(expiry, cut, code.only(clocks)))
                    .orElse(List.of()));
            Column expired = functions
                    .col("topic")
                    .isin(expiry.topics().toArray())
                    .and(Code.of(DataTypes.BooleanType, expiry::isExpired));
            if (!expiry.topics().isEmpty() && !master.all().where(expired).isEmpty()) {
                // The new cutoff is what tells the next batch run that it cannot start from the last one's sums.
                save();
                master.erase(expired);
            }
        });
        return this;
    }

    private List<ViewRow> clocks(Expiry expiry, Cut cut, Flow flow) {
        Dataset<Row> records = master.recordsBefore(cut)
                .where(functions
                        .col("topic")
                        .isin(cut.topics().entrySet().stream()
                                .filter(topic -> expiry.reads(
                                        topic.getKey(), topic.getValue().source()))
                                .map(Map.Entry::getKey)
                                .toArray()));
        String prefix = new Cell(Expiry.CLOCKS, Scopes.WORLD, "").id();
        return BatchViews.sums(BatchViews.entities(records, Frames.empty(context.spark()), flow), flow, Horizon.NONE)
                .javaRDD()
                .filter(sum -> sum._1().startsWith(prefix))
                .flatMap(sum ->
                        flow.row(Cell.of(sum._1()), Sum.of(sum._2())).stream().iterator())
                .collect();
    }

    /** The views that it hinders are set aside when they are computed, and the others must go on. */
    private static void unlessOutage(Runnable work) {
        try {
            work.run();
        } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            if (Stream.iterate((Throwable) e, Objects::nonNull, Throwable::getCause)
                    .noneMatch(TurnoutException.class::isInstance)) {
                throw e;
            }
            LOG.warn("History is not fully surveyed: {}", TurnoutException.describe(e));
        }
    }

    void save() {
        String json = Json.write(new Findings.Progress(catalogue.findings, searched));
        if (!json.equals(saved)
                && !(saved.isEmpty() && searched.isEmpty() && catalogue.findings.equalsInAll(new Findings()))) {
            List<String> earlier = names();
            files.write(
                    "%015d.json"
                            .formatted(earlier.stream()
                                            .mapToLong(name -> Long.parseLong(name, 0, name.indexOf('.'), 10))
                                            .max()
                                            .orElse(0)
                                    + 1),
                    json);
            earlier.forEach(name -> files.resolve(name).delete());
            saved = json;
        }
        Register<Catalogue> register = Catalogue.register(context.cassandra());
        if (!saved.isEmpty() && !register.read().findings.equalsInAll(catalogue.findings)) {
            register.update(latest -> latest.findings = catalogue.findings);
        }
    }

    /** Notes how much history each declared topic has. */
    void measure() {
        Set<String> topics = catalogue.topics();
        if (!topics.isEmpty() && !master.isEmpty()) {
            new Sizes(Sparks.leavingSlots(
                                    master.all().where(functions.col("topic").isin(topics.toArray())))
                            .groupBy("topic")
                            .agg(
                                    functions.expr("count(1)"),
                                    functions.expr("sum(coalesce(length(key), 0) + coalesce(length(value), 0))"))
                            .collectAsList()
                            .stream()
                            .collect(Collectors.toMap(
                                    row -> row.getString(0), row -> new Sizes.Size(row.getLong(1), row.getLong(2)))))
                    .write(context.cassandra());
        }
    }
}
