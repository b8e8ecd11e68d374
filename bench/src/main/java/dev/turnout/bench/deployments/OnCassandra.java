package dev.turnout.bench.deployments;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import dev.turnout.app.local.CassandraServer;
import dev.turnout.app.local.KafkaServer;
import dev.turnout.bench.Child;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.Servers;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import dev.turnout.core.settings.Settings;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.storage.cassandra.Sessions;
import dev.turnout.storage.handover.Phase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Three nodes with three replicas, and one node of Cassandra 4.1. */
record OnCassandra(Drill drill) {
    private static final List<String> HOSTS = List.of("127.0.17.1", "127.0.17.2", "127.0.17.3");

    void ring() throws Exception {
        Settings.Local local = Servers.onUnusedPorts();
        List<Child> nodes = startNodes(local);
        Map<String, Object> kafka = kafka(local);
        HOSTS.forEach(host -> Servers.awaitListening(host, local.cassandraPort()));
        Deployment deployment = drill.deploy(
                kafka,
                Map.of(
                        "cassandra.replication",
                        List.of("datacenter1:3"),
                        "cassandra.contact-points",
                        HOSTS.stream()
                                .map(host -> host + ":" + local.cassandraPort())
                                .toList()));
        awaitRing(deployment);
        // Two copies make the schema at once.
        Child other = drill.launcher("run --only ingest,serving");
        Child pipeline = drill.launcher("run --only speed,batch");
        drill.load();
        int turn = 0;
        for (Phase phase : List.of(Phase.BUILDING, Phase.HANDING_OVER, Phase.TRUNCATING)) {
            Child node = nodes.get(turn);
            drill.step("kill -9 of a node in " + phase + ", then a batch run", () -> {
                drill.reach(phase);
                node.kill();
                batch(deployment);
            });
            node.restart();
            Servers.awaitListening(HOSTS.get(turn), local.cassandraPort());
            awaitRing(deployment);
            try (AutoCloseable firewall = () -> cutOff(null)) {
                String host = HOSTS.get(++turn % HOSTS.size());
                drill.step("a node cut off in " + phase + ", then a batch run", () -> {
                    drill.reach(phase);
                    cutOff(host);
                    batch(deployment);
                    deployment.sql(ScriptParser.parse(
                            "CREATE TABLE made_in_" + phase + " AS SELECT COUNT(*) AS n FROM meters"));
                });
            }
            drill.excusingRefusals(() -> Drill.require(
                    Waiting.until(Duration.ofMinutes(2), () -> isWhole(deployment)),
                    "the node has not fetched the tables that were made without it"));
        }
        drill.crash(pipeline);
        Drill.require(other.process().isAlive(), "the serving layer has stopped");
        for (String host : HOSTS) {
            System.out.printf(
                    "  %s: %d warnings of tombstones%n",
                    host,
                    drill.log(host)
                            .lines()
                            .filter(line -> line.contains("tombstone"))
                            .count());
        }
    }

    private List<Child> startNodes(Settings.Local local) {
        List<Child> nodes = new ArrayList<>();
        for (String host : HOSTS) {
            Map<String, Object> yaml = Map.of(
                    "listen_address",
                    host,
                    "rpc_address",
                    host,
                    "auto_bootstrap",
                    false,
                    "dynamic_snitch",
                    true,
                    "initial_token",
                    Long.toString((nodes.size() - 1) * (Long.MAX_VALUE / 3 * 2)),
                    "commitlog_sync",
                    "periodic",
                    "commitlog_sync_period",
                    "10s",
                    "seed_provider",
                    List.of(Map.of(
                            "class_name",
                            "org.apache.cassandra.locator.SimpleSeedProvider",
                            "parameters",
                            List.of(Map.of("seeds", String.join(",", HOSTS))))));
            nodes.add(drill.keep(new Child(CassandraServer.prepare(
                    drill.directory.resolve(host), local, yaml, drill.directory.resolve(host + ".log"))::start)));
        }
        return nodes;
    }

    /** The run that was under way when the node went may fail. The one after it must not. */
    private static void batch(Deployment deployment) {
        deployment.await(
                "the run under way", () -> !deployment.serving().control().isBatchRequested());
        deployment.batch();
    }

    /** Drops a node's packets, by a firewall table of our own. Null removes the table. */
    private void cutOff(@Nullable String host) throws IOException {
        String table = "table inet turnout_drill";
        Path rules = drill.directory.resolve("rules.nft");
        Deployment.write(
                rules,
                table + "\ndelete " + table + "\n"
                        + (host == null
                                ? ""
                                : "%s {\n chain cut {\n type filter hook input priority 0\n ip saddr %s drop\n ip daddr %2$s drop\n }\n}\n"
                                        .formatted(table, host)));
        Drill.require(
                drill.start("nft", List.of("nft", "-f", rules.toString())).status() == 0,
                "nft, which needs root, failed: " + drill.log("nft"));
    }

    /** A read of all replicas through each node succeeds only when they all see each other. They must have one schema too. */
    private static boolean isWhole(Deployment deployment) {
        try (CqlSession session = Sessions.open(deployment.settings().cassandra(), true)) {
            Collection<Node> nodes = session.getMetadata().getNodes().values();
            nodes.forEach(node ->
                    session.execute(SimpleStatement.newInstance("SELECT * FROM system_distributed.view_build_status")
                            .setConsistencyLevel(ConsistencyLevel.ALL)
                            .setNode(node)));
            return nodes.size() == HOSTS.size()
                    && nodes.stream()
                                    .map(node -> session.execute(SimpleStatement.newInstance(
                                                            "SELECT schema_version FROM system.local")
                                                    .setNode(node))
                                            .all()
                                            .get(0)
                                            .getUuid(0))
                                    .distinct()
                                    .count()
                            == 1;
        } catch (DriverException | TurnoutException e) {
            return false;
        }
    }

    private static void awaitRing(Deployment deployment) {
        deployment.await("three nodes", () -> isWhole(deployment));
    }

    void version4() throws Exception {
        Settings.Local local = Servers.onUnusedPorts();
        String classPath =
                Files.readString(Drill.TOOLS.resolve("cassandra-4.classpath")).strip();
        List<String> command =
                new ArrayList<>(List.of(Drill.TOOLS.resolve("conda/bin/java").toString(), "-cp", classPath));
        Stream.of(classPath.split(":"))
                .filter(jar -> jar.contains("/jamm-"))
                .forEach(jar -> command.add("-javaagent:" + jar));
        CassandraServer.prepare(
                        drill.directory.resolve("cassandra"),
                        local,
                        Map.of("auto_snapshot", true, "commitlog_sync", "periodic", "commitlog_sync_period", "10s"),
                        drill.directory)
                .arguments()
                .stream()
                .filter(argument -> !argument.startsWith("-javaagent") && !argument.startsWith("@"))
                .forEach(command::add);
        Child cassandra = drill.start("cassandra", command);
        Deployment deployment =
                drill.deploy(kafka(local), Map.of("cassandra.contact-points", "127.0.0.1:" + local.cassandraPort()));
        Servers.awaitListening("127.0.0.1", local.cassandraPort());
        Drill.require(
                String.valueOf(deployment
                                .cassandra()
                                .execute("SELECT release_version FROM system.local")
                                .all()
                                .get(0)
                                .getString(0))
                        .startsWith("4.1."),
                "it is not Cassandra 4.1");
        Child pipeline = drill.launcher("run");
        drill.load();
        drill.crash(pipeline);
        drill.step("a hand-over into emptied tables", deployment::batch);
        long before = requireNonNull(deployment.serving().control().serving()).number();
        drill.step(
                "kill -9 of Cassandra, and the batch run that follows unasked",
                () -> drill.excusingRefusals(() -> {
                    cassandra.restart();
                    deployment.await(
                            "a new generation",
                            () -> requireNonNull(deployment.serving().control().serving())
                                            .number()
                                    > before);
                }));
        try (Stream<Path> files = Files.walk(drill.directory.resolve("cassandra/data/drill"))) {
            Drill.require(
                    files.noneMatch(file -> file.toString().contains("/snapshots/")),
                    "the hand-overs have left snapshots");
        }
    }

    private Map<String, Object> kafka(Settings.Local local) {
        drill.keep(new Child(KafkaServer.prepare(
                drill.directory.resolve("kafka"), local, Map.of(), drill.directory.resolve("kafka.log"))::start));
        return Map.of("kafka.bootstrap-servers", "127.0.0.1:" + local.kafkaPort());
    }
}
