package dev.turnout.app.local;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.typesafe.config.Config;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import dev.turnout.core.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Starts the three processes of a local stack, restarts any that dies, and stops them all when it is stopped. */
public final class Supervisor {
    static final String NAME = "supervisor";
    private static final Duration START_PATIENCE = Duration.ofMinutes(10);

    private final StackDirectory directory;
    private final Settings settings;
    private final Consumer<String> say;
    private final Map<String, Jvm> parts = new LinkedHashMap<>();
    private final Map<String, Process> running = new LinkedHashMap<>();
    private final HttpClient http = HttpClient.newBuilder()
            .proxy(HttpClient.Builder.NO_PROXY)
            .version(HttpClient.Version.HTTP_1_1)
            .build();
    private StackDirectory.Phase phase = StackDirectory.Phase.STARTING;
    private long startedAt;
    private boolean stopping;
    private boolean batchRequested;
    private String problem = "the pipeline does not answer";

    public Supervisor(StackDirectory directory, Settings settings, Consumer<String> say) {
        this.directory = directory;
        this.settings = settings;
        this.say = say;
    }

    /** Takes the directory for as long as the returned lock is open, and writes the settings that point at it. */
    public static FileChannel claim(StackDirectory directory, Config config, boolean freePorts) {
        try {
            Files.createDirectories(directory.path());
            FileChannel lock = FileChannel.open(
                    directory.path().resolve("stack.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                throw alreadyRunning(directory);
            }
            // What a supervisor that was killed has left behind.
            directory.stop();
            directory.writeSettings(config, freePorts ? Ports.unused() : Ports.configured(config));
            return lock;
        } catch (IOException e) {
            throw new TurnoutException(
                    "cannot use the data directory " + directory.path() + ": " + TurnoutException.describe(e), e);
        }
    }

    public static TurnoutException alreadyRunning(StackDirectory directory) {
        return new TurnoutException("a stack is already running in " + directory.path() + ": turnout down stops it");
    }

    /**
     * Returns when every layer is ready.
     *
     * @param run the pipeline's command line
     */
    public void start(List<String> pipelineOptions, List<String> run) {
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
        List<String> options = new ArrayList<>(List.of(
                "-Xmx" + settings.local().pipelineHeap(),
                Jvm.pipelineOptions(),
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:ReservedCodeCacheSize=200m"));
        options.addAll(pipelineOptions);
        // Spark and RocksDB leave large temporary files behind when they are killed.
        options.add("-Djava.io.tmpdir=" + temporary());
        launch(
                "cassandra",
                CassandraServer.prepare(
                        directory.path().resolve("cassandra"), settings.local(), Map.of(), directory.log("cassandra")));
        launch(
                "kafka",
                KafkaServer.prepare(
                        directory.path().resolve("kafka"), settings.local(), Map.of(), directory.log("kafka")));
        launch("pipeline", Jvm.turnout(options, run, directory.log("pipeline-output")));
        boolean ready = Waiting.until(START_PATIENCE, () -> {
            dead().ifPresent(name -> {
                throw new TurnoutException(name + " did not start: "
                        + requireNonNull(parts.get(name)).lastWords());
            });
            Waiting.sleep(Duration.ofMillis(400));
            return isReady();
        });
        if (!ready) {
            throw new TurnoutException("the stack did not get ready: " + problem);
        }
        primeLauncher();
        // New extensions need a batch run. A long one goes on while the old views are served.
        Waiting.until(Duration.ofMinutes(2), () -> isReady() && !batchRequested);
        enter(StackDirectory.Phase.READY);
    }

    /** The first query after a build leaves the class archive that makes later ones start fast. */
    private void primeLauncher() {
        try {
            new ProcessBuilder(
                            Home.required().resolve("turnout").toString(),
                            "query",
                            "countries",
                            "--data-dir",
                            directory.path().toString())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            say.accept("Commands will start more slowly: " + e.getMessage());
        }
    }

    /** Runs until the JVM is stopped. */
    public void watch() {
        for (int crashes = 0; ; Waiting.sleep(Duration.ofMillis(250))) {
            Optional<String> dead = dead();
            if (dead.isPresent()) {
                enter(StackDirectory.Phase.RECOVERING);
                Jvm part = requireNonNull(parts.get(dead.get()));
                say.accept(dead.get() + " stopped and will be restarted; " + part.lastWords());
                Waiting.sleep(Duration.ofSeconds(1L << Math.min(crashes++, 5)));
                launch(dead.get(), part);
            } else if (phase == StackDirectory.Phase.RECOVERING && isReady()) {
                crashes = 0;
                enter(StackDirectory.Phase.READY);
            }
        }
    }

    private Path temporary() {
        return directory.path().resolve("tmp");
    }

    private synchronized Optional<String> dead() {
        return running.entrySet().stream()
                .filter(part -> !stopping && !part.getValue().isAlive())
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private synchronized void launch(String name, Jvm part) {
        if (stopping) {
            return;
        }
        if (name.equals("pipeline")) {
            org.apache.commons.io.FileUtils.deleteQuietly(temporary().toFile());
            Jvm.write(
                    temporary().resolve("README"),
                    "The pipeline's temporary files. They are deleted whenever it starts.\n");
        }
        parts.put(name, part);
        running.put(name, part.start());
        startedAt = System.currentTimeMillis();
        enter(phase);
    }

    private synchronized void enter(StackDirectory.Phase next) {
        phase = next;
        Map<String, StackDirectory.Started> processes =
                new HashMap<>(Map.of(NAME, StackDirectory.Started.of(ProcessHandle.current())));
        running.forEach((name, process) -> processes.put(name, StackDirectory.Started.of(process.toHandle())));
        directory.record(new StackDirectory.State(phase, processes));
    }

    /** A batch layer that waits for the operator must not keep the operator from starting the stack. */
    private boolean isReady() {
        try {
            HttpRequest request = HttpRequest.newBuilder(
                            URI.create(settings.http()
                                            .url()
                                            .replace("0.0.0.0", "127.0.0.1")
                                            .replace("[::]", "[::1]") + "/api/status"))
                    .header("Authorization", "Bearer " + settings.http().token().reveal())
                    .timeout(Duration.ofSeconds(20))
                    .build();
            ObjectNode status = Json.object(
                    http.send(request, HttpResponse.BodyHandlers.ofString()).body());
            problem = status.path("problems").toString();
            batchRequested = status.path("batch_requested").asBoolean()
                    || status.at("/layers/batch/reported").asLong() < startedAt;
            String failure = status.at("/batch_runs/0/failure").asText("");
            if (phase == StackDirectory.Phase.STARTING
                    && status.path("generation").isNull()
                    && !failure.isEmpty()
                    && failure.equals(status.at("/batch_runs/1/failure").asText(""))
                    && !failure.contains("--accept-loss")
                    && Instant.parse(status.at("/batch_runs/0/started").asText())
                                    .toEpochMilli()
                            > startedAt) {
                throw new TurnoutException("the first batch run fails again and again: " + failure);
            }
            JsonNode speed = status.at("/layers/speed");
            boolean streaming = speed.path("state").asText().equals("streaming")
                    && speed.path("problem").isNull()
                    && speed.has("micro_batch_seconds");
            boolean batchStuck = status.at("/layers/batch/problem").asText().contains("--accept-loss");
            return status.path("kafka_up").asBoolean()
                    && status.path("published").asBoolean()
                    && speed.path("reported").asLong() > startedAt
                    && (streaming || batchStuck);
        } catch (IOException | UncheckedIOException e) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private void stop() {
        synchronized (this) {
            stopping = true;
        }
        directory.stop();
    }
}
