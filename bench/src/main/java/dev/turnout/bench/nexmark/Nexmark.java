package dev.turnout.bench.nexmark;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.turnout.bench.Arena;
import dev.turnout.bench.Child;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.Replay;
import dev.turnout.bench.Sender;
import dev.turnout.core.view.Scopes;
import dev.turnout.serving.Query;
import dev.turnout.sql.parse.ScriptParser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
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

@Command(name = "nexmark", description = "Catch-up against Flink SQL, on five queries over a simulated auction stream.")
public final class Nexmark implements Callable<Integer> {
    private static final Map<String, String> DECLARATIONS = Map.of(
            "person",
            "CREATE TABLE person (id BIGINT PRIMARY KEY, name STRING, city STRING, region STRING) WITH (KAFKA_TOPIC = 'person', VALUE_FORMAT = 'JSON');",
            "auction",
            "CREATE TABLE auction (id BIGINT PRIMARY KEY, seller BIGINT, category INT, made BIGINT, expires BIGINT) WITH (KAFKA_TOPIC = 'auction', VALUE_FORMAT = 'JSON');",
            "bid",
            "CREATE STREAM bid (id BIGINT, auction BIGINT KEY, price BIGINT, made BIGINT) WITH (KAFKA_TOPIC = 'bid', VALUE_FORMAT = 'JSON', TIMESTAMP = 'made');");

    @Option(names = "--events", description = "The backlog (default: 4000000).")
    int events = 4_000_000;

    @Option(names = "--only", split = ",", paramLabel = "QUERY", description = "Any of ${COMPLETION-CANDIDATES}.")
    Set<Question> questions = EnumSet.allOf(Question.class);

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
                String declared =
                        question.topics.stream().map(DECLARATIONS::get).collect(joining("\n"));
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
            List<Double> ratios = new ArrayList<>();
            System.out.printf(
                    "| Query | Turnout | %s | Turnout's throughput over that | The same, from launch |%n|---|---|---|---|---|%n",
                    avro ? "Turnout over Avro" : "Flink SQL");
            for (var each : deployments.entrySet()) {
                Question question = each.getKey();
                Lap turnout = turnout(each.getValue(), question, answers);
                Lap peer = avro
                        ? turnout(requireNonNull(twins.get(question)), question, answers)
                        : new FlinkPeer(each.getValue(), arena.servers().cassandraPort()).catchUp(question, answers);
                ratios.add(peer.seconds() / turnout.seconds());
                System.out.printf(
                        Locale.ROOT,
                        "| %s | %.1f s | %.1f s | %.2f | %.2f |%n",
                        question.label(),
                        turnout.seconds(),
                        peer.seconds(),
                        peer.seconds() / turnout.seconds(),
                        peer.sinceLaunch() / turnout.sinceLaunch());
            }
            System.out.printf(
                    Locale.ROOT,
                    "| Geometric mean | | | %.2f | |%n",
                    Math.exp(ratios.stream().mapToDouble(Math::log).average().orElseThrow()));
        } finally {
            deployments.values().forEach(Deployment::close);
            twins.values().forEach(Deployment::close);
        }
        return 0;
    }

    /** While the topics are still empty, so that the whole backlog is the speed layer's. */
    private static Deployment define(Deployment deployment, String suffix, String script) {
        deployment
                .topics()
                .createForSources(
                        Auctions.TOPICS.stream().map(topic -> topic + suffix).toList());
        Child pipeline = deployment.run(List.of());
        try (pipeline) {
            deployment.awaitServed();
            deployment.sql(ScriptParser.parse(script));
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
