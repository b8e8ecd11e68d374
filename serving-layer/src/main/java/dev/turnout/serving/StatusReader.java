package dev.turnout.serving;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.plan.Lineage;
import dev.turnout.core.plan.OwnViews;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.ViewShape;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.Costs;
import dev.turnout.storage.control.Gap;
import dev.turnout.storage.control.Lease;
import dev.turnout.storage.control.ProgressNotes;
import dev.turnout.storage.control.Report;
import dev.turnout.storage.control.Sizes;
import dev.turnout.storage.handover.Control;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Layer;
import dev.turnout.storage.handover.Progress;
import dev.turnout.storage.kafka.Offsets;
import dev.turnout.storage.kafka.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The pipeline's state as one JSON object. It never fails: what cannot be reached is listed under problems. */
public record StatusReader(Settings settings, Cassandra cassandra, Topics topics) {

    public ObjectNode read() {
        return read(Duration.ofDays(1), settings.kafka().sourcesByTopic().keySet());
    }

    /**
     * The same, without waiting long for Cassandra.
     *
     * @param patience how long Cassandra may take
     * @param known the topics to count if Cassandra cannot tell which are read
     */
    public ObjectNode read(Duration patience, Set<String> known) {
        ObjectNode status = Json.MAPPER.createObjectNode().put("healthy", false);
        Stream.of("generation", "lag", "rejects").forEach(status::putNull);
        status.put("kafka", settings.kafka().bootstrapServers())
                .put("cassandra", settings.cassandra().contactPoints().get(0))
                .put("http", settings.http().url())
                .put("postgres", settings.postgres().address());
        List<String> problems = new ArrayList<>();
        Optional<Generation> generation = Optional.empty();
        Offsets reached = Offsets.START;
        try {
            Stored stored = CompletableFuture.supplyAsync(this::stored, task -> {
                        Thread thread = new Thread(task, "status");
                        thread.setDaemon(true);
                        thread.start();
                    })
                    .completeOnTimeout(null, patience.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            if (stored == null) {
                throw new TurnoutException("cannot use Cassandra: it does not answer");
            }
            status.setAll(stored.status);
            problems.addAll(stored.problems);
            generation = stored.generation;
            reached = stored.reached;
            status.put("cassandra_up", true);
        } catch (RuntimeException e) {
            status.put("cassandra_up", false);
            problems.add(Causes.of(e));
        }
        try {
            Offsets ends = topics.ends(
                    generation.map(serving -> serving.cut().topics().keySet()).orElse(known));
            status.put("kafka_up", true);
            ObjectNode records = status.putObject("records");
            ends.topics()
                    .forEach((topic, offsets) -> records.put(
                            topic,
                            offsets.values().stream().mapToLong(Long::longValue).sum()));
            ArrayNode warnings = status.putArray("warnings");
            for (var topic : status.path("rejects_by_topic").properties()) {
                long all = records.path(topic.getKey()).asLong();
                if (all > 0 && 2 * topic.getValue().asLong() > all) {
                    warnings.add("most records of %s are rejected (%s of %d): turnout rejects says why"
                            .formatted(topic.getKey(), topic.getValue(), all));
                }
            }
            if (generation.isPresent()) {
                status.put("lag", reached.behind(ends));
                status.put("served_records", Offsets.START.behind(reached));
                status.put(
                        "freshness_seconds",
                        secondsSince(topics.oldestAfter(reached, ends).orElse(System.currentTimeMillis())));
                boolean stalled = !reached.covers(ends) && isStalled(generation.get(), reached, ends);
                status.put("stalled", stalled);
                if (stalled) {
                    problems.add("the views have not moved for over "
                            + settings.speed().stallTimeout().toSeconds() + " s, while records wait");
                }
            }
        } catch (RuntimeException e) {
            status.put("kafka_up", false);
            problems.add(Causes.of(e));
        }
        return status.put("healthy", problems.isEmpty()).set("problems", Json.MAPPER.valueToTree(problems));
    }

    /**
     * A micro-batch has been under way for too long, or none has begun for a record that has waited that long. Only the
     * built-in topics tell the latter: others may bear any timestamp.
     */
    private boolean isStalled(Generation generation, Offsets reached, Offsets ends) {
        long limit =
                System.currentTimeMillis() - settings.speed().stallTimeout().toMillis();
        Optional<Progress> begun = new ProgressNotes(cassandra).read(generation, Progress.Stage.BEGUN);
        if (begun.map(Progress::at).orElse(generation.startedAt()) > limit) {
            return false;
        }
        Map<String, Map<Integer, Long>> builtIn = new TreeMap<>(ends.topics());
        builtIn.keySet().retainAll(settings.kafka().topics().values());
        return begun.filter(last -> !reached.covers(last.offsets())).isPresent()
                || topics.oldestAfter(reached, new Offsets(builtIn)).orElse(limit) < limit;
    }

    private record Stored(ObjectNode status, List<String> problems, Optional<Generation> generation, Offsets reached) {}

    private Stored stored() {
        ObjectNode status = Json.MAPPER.createObjectNode();
        List<String> problems = new ArrayList<>();
        Optional<Generation> generation = fromCassandra(status, problems);
        return new Stored(
                status,
                problems,
                generation,
                generation.map(new ProgressNotes(cassandra)::reached).orElse(Offsets.START));
    }

    private Optional<Generation> fromCassandra(ObjectNode status, List<String> problems) {
        ServingLayer serving = new ServingLayer(cassandra);
        Control control = serving.control();
        Map<String, Report> reports = Report.ofLayers(cassandra).all();
        ObjectNode layers = status.putObject("layers");
        for (Layer layer : Layer.values()) {
            boolean held = Lease.isHeld(cassandra, layer);
            Report report = held
                    ? reports.getOrDefault(layer.label(), new Report("running", null, Map.of()))
                    : new Report("not running", null, Map.of());
            layers.set(layer.label(), describe(report));
            if (report.problem() != null || (!held && layer == Layer.SPEED)) {
                problems.add(layer.label() + " layer: " + requireNonNullElse(report.problem(), report.state()));
            }
        }
        ObjectNode sources = status.putObject("sources");
        if (Lease.isHeld(cassandra, Layer.INGEST)) {
            Map<String, Gap[]> gaps = Gap.bySource(cassandra).all();
            Report.ofSources(cassandra).all().forEach((name, report) -> {
                sources.set(
                        name,
                        describe(report).set("gaps", Json.MAPPER.valueToTree(gaps.getOrDefault(name, new Gap[0]))));
                if (report.state().equals("stopped")) {
                    problems.add("source " + name + ": " + report.problem());
                }
            });
        }
        ArrayNode runs = status.putArray("batch_runs");
        // A run cannot record its own death, and the next batch layer may be long in coming.
        (Lease.isHeld(cassandra, Layer.BATCH) ? control : control.interruptRun())
                .runs()
                .forEach(run -> runs.addObject()
                        .put("generation", run.generation())
                        .put("started", Instant.ofEpochMilli(run.startedAt()).toString())
                        .put("seconds", run.millis() / 1000.0)
                        .put("failure", run.failure()));
        status.put("batch_requested", control.isBatchRequested())
                .set("losses", Json.MAPPER.valueToTree(control.losses()));
        Generation generation = control.serving();
        if (generation == null) {
            problems.add("nothing is served yet: the first batch run has not finished");
            return Optional.empty();
        }
        describe(generation, status).put("published", control.handOver().published());
        Map<String, Long> totals = serving.totals().value();
        Stream.of(KafkaSettings.REJECTS, OwnViews.Counted.SKIPPED.key(), OwnViews.Counted.SIMULATED.key())
                .forEach(kind -> status.put(kind, totals.getOrDefault(kind, 0L)));
        ObjectNode rejects = status.putObject("rejects_by_topic");
        ObjectNode byView = status.putObject("rejects_by_view");
        totals.forEach((kind, count) -> {
            String ofView = OwnViews.REJECTS_OF + Lineage.view("");
            if (kind.startsWith(ofView)) {
                byView.put(kind.substring(ofView.length()), count);
            } else if (kind.startsWith(OwnViews.REJECTS_OF)) {
                rejects.put(kind.substring(OwnViews.REJECTS_OF.length()), count);
            }
        });
        ArrayNode aside = status.putArray("set_aside");
        generation.publicViews().forEach(view -> control.outageOf(view.name()).ifPresent(outage -> {
            aside.addObject()
                    .put("view", view.name())
                    .put("since", Instant.ofEpochMilli(outage.since()).toString())
                    .put("cause", outage.cause());
            problems.add(outage.notice(view.name()));
        }));
        describe(Costs.read(cassandra), status.putObject("costs"));
        ObjectNode streams = status.putObject("streams");
        Sizes sizes = Sizes.read(cassandra);
        Catalogue.register(cassandra).read().statements.values().stream()
                .filter(declared -> !declared.view())
                .forEach(declared -> streams.set(declared.name(), Json.MAPPER.valueToTree(sizes.of(declared.topic()))));
        status.set("extensions", Json.MAPPER.valueToTree(generation.extensions()));
        status.set(
                "views",
                Json.MAPPER.valueToTree(
                        generation.publicViews().stream().map(ViewShape::name).toList()));
        return Optional.of(generation);
    }

    private static void describe(Costs costs, ObjectNode byName) {
        costs.ranked().forEach(cost -> byName.putObject(cost.getKey())
                .put("share", costs.share(cost.getValue()))
                .put("seconds", cost.getValue().nanos() / 1e9)
                .put("rows_in", cost.getValue().rowsIn())
                .put("rows_out", cost.getValue().rowsOut())
                .put("state_bytes", cost.getValue().stateBytes()));
    }

    private static ObjectNode describe(Report report) {
        ObjectNode node = Json.MAPPER
                .createObjectNode()
                .put("state", report.state())
                .put("problem", report.problem())
                .put("reported", report.at());
        report.figures().forEach(node::put);
        return node;
    }

    /** The age of the oldest record that the views do not show yet; empty if a server does not answer. */
    public Optional<Double> freshness() {
        return Optional.of(read().path("freshness_seconds"))
                .filter(JsonNode::isNumber)
                .map(JsonNode::asDouble);
    }

    private static double secondsSince(long millis) {
        return Math.max(0, System.currentTimeMillis() - millis) / 1000.0;
    }

    private static ObjectNode describe(Generation generation, ObjectNode status) {
        return status.put("generation", generation.number())
                .put("catalogue", generation.catalogue())
                .put("generation_age_seconds", secondsSince(generation.startedAt()));
    }
}
