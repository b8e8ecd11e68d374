package dev.turnout.bench.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.turnout.app.Main;
import dev.turnout.bench.Child;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.Sender;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import dev.turnout.core.view.Scopes;
import dev.turnout.serving.Query;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.kafka.Offsets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;

/** What users do with their own views, topics and files. Each fault checks its own views before any batch run. */
final class UserFaults {
    private static final String SQL = """
        CREATE STREAM notes (text STRING, blob BYTES) WITH (KAFKA_TOPIC='notes', VALUE_FORMAT='JSON');
        CREATE TABLE added_zones AS SELECT zone, SUM(n) AS n FROM meters GROUP BY zone;
            CREATE TABLE all_notes AS SELECT COUNT(*) AS n FROM notes;
        CREATE TABLE plain_notes AS SELECT blob, COUNT(*) AS n FROM notes WHERE text NOT RLIKE '^(.*,){12}P' GROUP BY blob""";

    private static final int FILE_ROWS = 3000;

    private final Rig rig;
    private final Deployment deployment;
    private long notes;
    private long backtracking;
    private long posts;
    private long touched;
    private int made;
    private long additions = 1;

    UserFaults(Rig rig) {
        this.rig = rig;
        deployment = rig.deployment;
        deployment.sql(ScriptParser.parse(SQL));
    }

    /** How many rejects there must be. */
    long rejects() {
        return backtracking + touched;
    }

    void poisonViews() {
        List<String> values = List.of(
                "{\"text\":\"" + "1,".repeat(60) + "\"}",
                "{\"text\":\"a\",\"blob\":\"" + "A".repeat(1004) + "\"}",
                "{\"text\":\"a\",\"blob\":\"" + "B".repeat(80_000) + "\"}");
        rig.traffic
                .sender()
                .sendUncounted(values.stream()
                        .map(value -> new ProducerRecord<byte[], byte[]>("notes", value.getBytes(UTF_8)))
                        .toList());
        notes += values.size();
        backtracking++;
        post("touch" + made++, "throws");
        post("touch" + made++, "explodes");
        touched += 2;
        post("touch" + made++, "calm");
        posts++;
        judge();
    }

    /** The view must keep its rows through a hand-over, and catch up unasked once it no longer loops. */
    void loopView() throws IOException {
        Path cause = deployment.directory().resolve("loop" + made++);
        Deployment.write(cause, "");
        post(cause.toString(), "loops");
        rig.awaitProblem("the view touchy is set aside");
        rig.judge();
        deployment.batch();
        judge();
        Files.delete(cause);
        posts++;
        deployment.await(
                "the view to catch up",
                () -> deployment.status().path("set_aside").isEmpty());
        judge();
    }

    void foreignTopic() {
        String theirs = "theirs" + made++;
        deployment.topics().createCompacted(List.of(theirs));
        Stream.of(theirs, "ALL_NOTES").forEach(topic -> rig.traffic
                .sender()
                .sendUncounted(
                        List.of(new ProducerRecord<>(topic, theirs.getBytes(UTF_8), "{\"N\":1}".getBytes(UTF_8)))));
        try {
            deployment.sql(ScriptParser.parse("CREATE TABLE n WITH (KAFKA_TOPIC='" + theirs
                    + "') AS SELECT text, COUNT(*) AS n FROM notes GROUP BY text"));
            rig.probes.wrong.add("a view was defined over the topic " + theirs);
        } catch (TurnoutException e) {
            expect(
                    "a refusal that names the topic",
                    true,
                    TurnoutException.describe(e).contains("the topic " + theirs + " holds records"));
        }
        deployment.batch();
        Stream.of(theirs, "ALL_NOTES")
                .forEach(topic -> expect(
                        "another program's record in " + topic,
                        true,
                        deployment.table(topic).containsKey(theirs)));
    }

    /**
     * Two levels of views over the table that the traffic keeps changing, which replace those of the time before. The pipeline dies as the
     * speed layer takes them on.
     */
    void addViews() {
        String name = "added";
        long factor = ++additions;
        int before = rig.serving().additions().size();
        deployment.define(ScriptParser.parse("""
            CREATE OR REPLACE TABLE $_zones AS SELECT zone, SUM(n * %d) AS n FROM meters GROUP BY zone;
                        CREATE OR REPLACE TABLE $ AS SELECT SUM(n) AS n FROM $_zones""".formatted(factor).replace("$", name)));
        deployment.await(
                "the addition",
                () -> rig.serving().additions().size() > before
                        || !rig.control().isBatchRequested());
        Waiting.sleep(Duration.ofMillis(rig.random.nextInt(2000)));
        rig.pipeline.restart();
        long revision = Catalogue.register(deployment.cassandra()).read().revision;
        deployment.await("the new views", () -> rig.serving().catalogue() >= revision);
        rig.traffic.paused(() -> {
            deployment.awaitServed();
            expect(
                    name,
                    factor
                            * rig.traffic.meters.values().stream()
                                    .mapToLong(Map.Entry::getValue)
                                    .sum(),
                    total(name, "N"));
        });
    }

    void interruptIngest() {
        Path file = deployment.directory().resolve("notes.jsonl");
        Deployment.write(
                file,
                IntStream.range(0, FILE_ROWS)
                        .mapToObj(row -> "{\"text\":\"note " + row % 7 + "\"}\n")
                        .collect(joining()));
        LongSupplier sent = () -> Offsets.START.behind(deployment.topics().ends(List.of("notes")));
        long cut = sent.getAsLong() + 1 + rig.random.nextInt(FILE_ROWS / 2);
        try (Child ingest = deployment.start(
                Main.class,
                Rig.JVM,
                deployment.command("ingest", "--topic", "notes", "--rate", "500", file.toString()))) {
            deployment.await("some of the file", () -> sent.getAsLong() >= cut);
            ingest.kill();
        }
        try (Child again = deployment.start(
                Main.class, Rig.JVM, deployment.command("ingest", "--topic", "notes", file.toString()))) {
            expect("the exit status of ingest", 0, again.status());
        }
        notes += FILE_ROWS;
        judge();
    }

    private void post(String id, String hashtag) {
        rig.traffic.sender().send(List.of(Sender.post(id, "zt", rig.traffic.now(), hashtag)));
    }

    private void judge() {
        deployment.awaitServed();
        expect("all_notes", notes, total("all_notes", "N"));
        expect("plain_notes", notes - backtracking, total("plain_notes", "N"));
        expect(Touchy.VIEW, posts, total(Touchy.VIEW, "count"));
    }

    private long total(String view, String column) {
        return deployment.query(Query.top(view, Scopes.WORLD, Query.ALL)).stream()
                .mapToLong(row -> row.path(column).asLong())
                .sum();
    }

    private void expect(String what, Object expected, Object found) {
        if (!expected.equals(found)) {
            rig.probes.wrong.add(what + ": " + found + ", not " + expected);
        }
    }
}
