package dev.turnout.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.turnout.app.local.Ports;
import dev.turnout.bench.Child;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.Sender;
import dev.turnout.core.Json;
import dev.turnout.feeds.BuiltInSorter;
import dev.turnout.ingest.Ingestion;
import dev.turnout.ingest.file.FileFeed;
import dev.turnout.serving.Query;
import dev.turnout.storage.cassandra.RankTable;
import dev.turnout.storage.control.Lease;
import dev.turnout.storage.handover.Layer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The application jar under a stock spark-submit, on a standalone master with two workers, behind logins and TLS. */
class ClusterTest {
    private static final String SPARK_HOME = System.getenv("SPARK_HOME");
    private static final String JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=200m";

    private final Deque<Child> processes = new ArrayDeque<>();
    private Path directory;
    private String master;

    @AfterEach
    void stop() {
        processes.forEach(Child::close);
    }

    private Child start(String log, String... command) {
        processes.push(Child.of(
                List.of(command),
                Map.of(
                        "SPARK_LOCAL_IP",
                        "127.0.0.1",
                        "SPARK_DAEMON_JAVA_OPTS",
                        JVM,
                        "SPARK_LOCAL_DIRS",
                        directory.toString()),
                directory.resolve(log + ".log")));
        return processes.peek();
    }

    private Child submit(String log, String mode, Deployment deployment, String arguments) {
        return start(
                log,
                Stream.concat(
                                Stream.of(
                                        SPARK_HOME + "/bin/spark-submit",
                                        "--master",
                                        master,
                                        "--deploy-mode",
                                        mode,
                                        "--class",
                                        "dev.turnout.app.Main",
                                        "--jars",
                                        directory.resolve("own-views.jar").toString(),
                                        "--driver-java-options",
                                        JVM,
                                        "--conf",
                                        "spark.executor.extraJavaOptions=" + JVM,
                                        "--conf",
                                        "spark.cores.max=2",
                                        "--conf",
                                        "spark.executor.cores=1",
                                        "--conf",
                                        "spark.ui.enabled=false",
                                        "--conf",
                                        "spark.driver.host=127.0.0.1",
                                        Shared.HOME
                                                .resolve("dist/target/turnout.jar")
                                                .toString()),
                                Stream.concat(
                                        Stream.of(arguments.split(" ")),
                                        Stream.of(
                                                "--config",
                                                deployment.configFile().toString())))
                        .toArray(String[]::new));
    }

    private List<Child> startCluster() {
        int port = Ports.unused().get("http.port");
        master = "spark://127.0.0.1:" + port;
        start(
                "master",
                SPARK_HOME + "/bin/spark-class",
                "org.apache.spark.deploy.master.Master",
                "--host",
                "127.0.0.1",
                "--port",
                Integer.toString(port),
                "--webui-port",
                "0");
        await().atMost(Duration.ofMinutes(2))
                .ignoreExceptions()
                .until(() -> Files.readString(directory.resolve("master.log")).contains("ALIVE"));
        return Stream.of("worker1", "worker2")
                .map(name -> start(
                        name,
                        SPARK_HOME + "/bin/spark-class",
                        "org.apache.spark.deploy.worker.Worker",
                        master,
                        "--host",
                        "127.0.0.1",
                        "--cores",
                        "3",
                        "--memory",
                        "4g",
                        "--webui-port",
                        "0",
                        "--work-dir",
                        directory.resolve(name).toString()))
                .toList();
    }

    @Test
    void theClusterGivesTheLocalFigures() throws IOException {
        assumeTrue(SPARK_HOME != null, "SPARK_HOME is not set");
        directory = Shared.directory("cluster");
        ExampleJar.build(directory.resolve("own-views.jar"), source -> source);
        List<Child> workers = startCluster();
        try (SecuredServers secured = SecuredServers.start(directory);
                Deployment deployment = new Deployment(directory, "cluster", secured.settings());
                Sender sender = new Sender(deployment.settings().kafka())) {
            submit("speed", "cluster", deployment, "run --only speed");
            deployment.await("the speed layer", () -> Lease.isHeld(deployment.cassandra(), Layer.SPEED));
            boolean captures = Files.isDirectory(Shared.DATA);
            if (captures) {
                Ingestion.send(
                        new FileFeed(Shared.captures(), new BuiltInSorter(Set.of()), 1000),
                        deployment.settings().kafka(),
                        counts -> {});
            }
            sender.send(List.of("{\"id\":\"batched\",\"name\":\"Falconry\",\"status\":\"upcoming\"}"));
            sender.send(List.of(ExampleJar.post(1, "@cluster_only")));
            assertThat(submit("batch", "client", deployment, "batch").status())
                    .as("see batch.log")
                    .isZero();

            workers.stream()
                    .flatMap(worker -> worker.process().children())
                    .filter(ClusterTest::isExecutor)
                    .findFirst()
                    .orElseThrow()
                    .destroyForcibly();
            sender.send(List.of(ExampleJar.post(2, "@Cluster_Only")));
            sender.send(List.of("{\"id\":\"streamed\",\"name\":\"Falconry\",\"status\":\"upcoming\"}"));
            deployment.awaitServed();
            assertThat(deployment.query(new Query("mentions", "world", "cluster_only", 1, null, false, false)))
                    .containsExactly(Json.object("{\"handle\":\"cluster_only\",\"count\":2}"));
            assertThat(deployment
                            .query(new Query("keywords", "world", "falconry", 1, null, false, false))
                            .get(0)
                            .path("count")
                            .asInt())
                    .isEqualTo(2);

            sender.send(Stream.of("batched", "streamed")
                    .map(id -> "{\"id\":\"" + id + "\",\"status\":\"deleted\"}")
                    .toList());
            deployment.awaitServed();
            if (captures) {
                Shared.assertCaptureFigures(
                        Integer.MAX_VALUE, view -> deployment.query(Query.top(view, "world", Query.ALL)));
                Shared.assertCaptureFigures(
                        100, view -> new RankTable(deployment.cassandra(), "top_" + view).read("world"));
            }
            assertWrongLoginsAreRefused(secured);
        }
        try (Stream<Path> logs = Files.walk(directory)) {
            assertThat(logs.filter(file ->
                            file.getFileName().toString().matches("stderr|stdout|.*(batch|speed|worker.)\\.log")))
                    .isNotEmpty()
                    .allSatisfy(log -> assertThat(Files.readString(log)).doesNotContain("secret\\\" 7", "secret\" 7"));
        }
    }

    private static boolean isExecutor(ProcessHandle process) {
        return process.info().commandLine().orElse("").contains("ExecutorBackend");
    }

    private void assertWrongLoginsAreRefused(SecuredServers secured) {
        Map<String, Object> wrong = new HashMap<>(secured.settings());
        wrong.putAll(Map.of("kafka.sasl.password", "wrong", "cassandra.password", "wrong"));
        try (Deployment refused = new Deployment(directory.resolve("refused"), "cluster", wrong)) {
            assertThat(refused.status().path("problems").toString())
                    .contains("password are incorrect", "Invalid username or password");
        }
    }
}
