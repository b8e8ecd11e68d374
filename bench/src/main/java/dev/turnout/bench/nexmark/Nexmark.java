package dev.turnout.bench.nexmark;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.bench.Arena;
import dev.turnout.bench.Child;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.Figures;
import dev.turnout.bench.Replay;
import dev.turnout.bench.Sender;
import dev.turnout.core.view.Scopes;
import dev.turnout.serving.Query;
import dev.turnout.sql.parse.ScriptParser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "nexmark",
        description = "Catch-up against Flink SQL and against hand-written Spark, over a simulated auction stream.")
public final class Nexmark implements Callable<Integer> {

    @Option(names = "--events", description = "The backlog (default: 4000000).")
    int events = 4_000_000;

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "QUERY",
            description = "Any of ${COMPLETION-CANDIDATES} (default: the first five).")
    Set<Question> questions = Question.five();

    @Option(names = "--rounds", description = "How often each is measured (default: 3).")
    int rounds = 3;

    @Option(names = "--alone", description = "Run no peer.")
    boolean alone;

    @Option(names = "--without-twins", description = "Run no hand-written query.")
    boolean withoutTwins;

    private final Figures figures = new Figures();

    @Option(
            names = "--profile",
            paramLabel = "DIR",
            description = "Leave a JFR recording of Turnout there, for each query.")
    @Nullable
    Path profiles;

    @Option(names = "--avro", description = "In place of Flink, Turnout reads the same events as Avro.")
    boolean avro;

    /** In epoch milliseconds. */
    record Lap(long launched, long started, long finished) {
        double seconds() {
            return (finished - started) / 1e3;
        }

        double sinceLaunch() {
            return (finished - launched) / 1e3;
        }
    }

    @Override
    public Integer call() throws IOException {
        Map<Question, Deployment> deployments = new EnumMap<>(Question.class);
        Map<Question, Deployment> twins = new EnumMap<>(Question.class);
        try (Arena arena = new Arena();
                AvroTwin twin = new AvroTwin()) {
            for (Question question : questions) {
                String declared = question.declarations();
                deployments.put(
                        question, define(arena.deploy(question.label(), Map.of()), "", declared + question.turnout));
                if (avro) {
                    twins.put(
                            question,
                            define(
                                    arena.deploy(
                                            question.label() + AvroTwin.SUFFIX,
                                            Map.of("sql.schema-registry", twin.url())),
                                    AvroTwin.SUFFIX,
                                    AvroTwin.declared(declared, question.turnout)));
                }
            }
            Answers answers = new Answers(load(deployments.values().iterator().next(), twin));
            System.out.println("| Measure | Median (least to most) |\n|---|---|");
            for (var each : deployments.entrySet()) {
                race(
                        each.getKey(),
                        each.getValue(),
                        twins.get(each.getKey()),
                        new Peers(each.getValue(), arena.servers().cassandraPort()),
                        answers);
                figures.print();
            }
            for (boolean five : alone ? List.<Boolean>of() : List.of(true, false)) {
                questions.stream()
                        .filter(question -> Question.five().contains(question) == five)
                        .mapToDouble(question -> Math.log(figures.median(ratio(question, peer()))))
                        .average()
                        .ifPresent(mean -> System.out.printf(
                                Locale.ROOT,
                                "| Geometric mean over %s, of %s | %.2f |%n",
                                peer(),
                                five ? "the five" : "the others",
                                Math.exp(mean)));
            }
        } finally {
            deployments.values().forEach(Deployment::close);
            twins.values().forEach(Deployment::close);
        }
        return 0;
    }

    private String peer() {
        return avro ? "Avro" : "Flink";
    }

    private static String ratio(Question question, String peer) {
        return question.label() + ", throughput over " + peer;
    }

    private void race(Question question, Deployment own, @Nullable Deployment overAvro, Peers peers, Answers answers)
            throws IOException {
        Set<String> others = new LinkedHashSet<>();
        for (int round = 0; round < rounds; round++) {
            note(question, "Turnout", turnout(own, question, answers));
            if (!alone) {
                others.add(note(
                        question,
                        peer(),
                        overAvro != null ? turnout(overAvro, question, answers) : peers.flink(question, answers)));
            }
            if (!alone && !avro && !withoutTwins && Question.five().contains(question)) {
                others.add(note(question, "by hand", peers.byHand(question, answers)));
            }
        }
        others.forEach(peer -> figures.ratio(
                ratio(question, peer), question.label() + ", " + peer + " (s)", question.label() + ", Turnout (s)"));
    }

    private String note(Question question, String product, Lap lap) {
        figures.add(question.label() + ", " + product + " (s)", lap.seconds());
        figures.add(question.label() + ", " + product + " from launch (s)", lap.sinceLaunch());
        return product;
    }

    /** While the topics are still empty, so that the whole backlog is the speed layer's. */
    private static Deployment define(Deployment deployment, String suffix, String script) {
        deployment
                .topics()
                .createForSources(
                        Auctions.TOPICS.stream().map(topic -> topic + suffix).toList());
        // A replay starts from a generation's own cut, and takes on nothing. So the first batch run must have the
        // views.
        deployment.define(ScriptParser.parse(script));
        Child pipeline = deployment.run(List.of());
        try (pipeline) {
            deployment.awaitServed();
        }
        return deployment;
    }

    private Auctions load(Deployment deployment, AvroTwin twin) {
        Auctions stream = new Auctions();
        try (Sender sender = new Sender(deployment.settings().kafka())) {
            for (int left = events; left > 0; left -= 50_000) {
                sender.sendUncounted(Stream.generate(stream::next)
                        .limit(Math.min(left, 50_000))
                        .flatMap(json -> avro ? Stream.of(json, twin.of(json)) : Stream.of(json))
                        .toList());
            }
        }
        return stream;
    }

    private Lap turnout(Deployment deployment, Question question, Answers answers) {
        Replay replay = new Replay(deployment);
        replay.prepare();
        Replay.Span span;
        long launched = System.currentTimeMillis();
        try (Child pipeline = deployment.run(profiles == null ? List.of() : Child.RECORDING, "--only", "speed")) {
            span = replay.await();
            if (profiles != null) {
                pipeline.ask("JFR.dump filename=" + profiles.toAbsolutePath().resolve(question.label() + ".jfr"));
            }
        }
        answers.require(
                question,
                "Turnout",
                deployment.query(Query.top(question.label(), Scopes.WORLD, Query.ALL)).stream()
                        .map(row -> {
                            Map<String, JsonNode> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
                            row.properties().forEach(column -> columns.put(column.getKey(), column.getValue()));
                            return question.columns.stream()
                                    .map(name -> columns.getOrDefault(name, row.nullNode())
                                            .asText())
                                    .collect(joining("|"));
                        }));
        return new Lap(launched, span.started(), span.finished());
    }
}
