package dev.turnout.app.local;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigRenderOptions;
import dev.turnout.core.Json;
import dev.turnout.core.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A local stack's data directory: its data, its logs, and what other commands need to find it. */
public record StackDirectory(Path path) {
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(20);

    /** The supervisor stops the rest in order, so it is asked first. */
    private static final List<String> STOP_ORDER = List.of(Supervisor.NAME, "pipeline", "kafka", "cassandra");

    public enum Phase {
        STARTING,
        READY,
        RECOVERING
    }

    /** A process id, with the time at which the process started, since ids are reused. */
    public record Started(long pid, long at) {
        static Started of(ProcessHandle process) {
            return new Started(
                    process.pid(),
                    process.info().startInstant().map(Instant::toEpochMilli).orElse(0L));
        }

        /** Start times are derived from the boot time, which the kernel adjusts a little. */
        Optional<ProcessHandle> alive() {
            return ProcessHandle.of(pid)
                    .filter(process -> process.info().command().isPresent() && Math.abs(of(process).at - at) < 30_000);
        }
    }

    public record State(Phase phase, Map<String, Started> processes) {}

    public StackDirectory {
        path = path.toAbsolutePath().normalize();
    }

    public static Optional<StackDirectory> named(String name) {
        return Home.path()
                .map(home -> new StackDirectory(home.resolve(".turnout").resolve(name)));
    }

    /** The settings that point at this stack. They hold no secret. */
    public Path settingsFile() {
        return path.resolve("stack.conf");
    }

    public Path log(String name) {
        return path.resolve("logs").resolve(name + ".log");
    }

    public Optional<State> state() {
        try {
            return Optional.of(Json.read(Files.readString(path.resolve("stack.json")), State.class));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    void record(State state) {
        Jvm.write(path.resolve("stack.json"), Json.write(state));
    }

    /** Its live processes by name, in the order in which to stop them. */
    public Map<String, ProcessHandle> processes() {
        Map<String, Started> recorded = state().map(State::processes).orElse(Map.of());
        Map<String, ProcessHandle> alive = new LinkedHashMap<>();
        STOP_ORDER.forEach(name -> Optional.ofNullable(recorded.get(name))
                .flatMap(Started::alive)
                .ifPresent(process -> alive.put(name, process)));
        return alive;
    }

    public boolean isSupervised() {
        return processes().containsKey(Supervisor.NAME);
    }

    /** Stops every recorded process but this one, and tells whether there was any. */
    public boolean stop() {
        boolean any = false;
        for (String name : STOP_ORDER) {
            ProcessHandle process = processes().get(name);
            if (process != null && !process.equals(ProcessHandle.current())) {
                any = true;
                Started started = Started.of(process);
                process.destroy();
                if (!Waiting.until(
                        STOP_PATIENCE.multipliedBy(name.equals(Supervisor.NAME) ? 4 : 1),
                        () -> started.alive().isEmpty())) {
                    process.destroyForcibly();
                    Waiting.until(STOP_PATIENCE, () -> started.alive().isEmpty());
                }
            }
        }
        return any;
    }

    /** Points the settings at this stack, and keeps the names that its data was stored under. */
    void writeSettings(Config config, Map<String, Integer> ports) {
        Map<String, Object> values = new TreeMap<>(ports);
        values.put("kafka.bootstrap-servers", "127.0.0.1:" + ports.get("local.kafka-port"));
        values.put("cassandra.contact-points", List.of("127.0.0.1:" + ports.get("local.cassandra-port")));
        values.putAll(Map.of(
                "cassandra.local-datacenter",
                "datacenter1",
                "cassandra.replication",
                List.of(),
                "cassandra.username",
                "",
                "cassandra.tls.enabled",
                false,
                "kafka.replication",
                1,
                "kafka.sasl.username",
                "",
                "kafka.tls.enabled",
                false));
        values.putAll(Map.of(
                "storage.master",
                "file:" + path.resolve("master"),
                "storage.checkpoints",
                "file:" + path.resolve("checkpoints"),
                "cassandra.keyspace",
                config.getString("cassandra.keyspace")));
        values.put("extensions", config.getStringList("extensions"));
        // Nothing else competes for the leases, and a crashed pipeline must wait them out.
        values.put("lease", "5s");
        config.getConfig("kafka.topics")
                .entrySet()
                .forEach(topic -> values.put(
                        "kafka.topics." + topic.getKey(), topic.getValue().unwrapped()));
        Jvm.write(
                settingsFile(),
                "# Written by turnout up.\n"
                        + ConfigFactory.parseMap(values)
                                .root()
                                .render(ConfigRenderOptions.concise()
                                        .setFormatted(true)
                                        .setJson(false)));
    }
}
