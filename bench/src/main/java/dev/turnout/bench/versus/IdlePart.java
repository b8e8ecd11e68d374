package dev.turnout.bench.versus;

import dev.turnout.bench.Arena;
import dev.turnout.bench.Child;
import dev.turnout.bench.Figures;
import dev.turnout.core.Json;
import dev.turnout.core.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The CPU of a local stack that has nothing to do: its supervisor, Kafka, Cassandra and the pipeline. */
record IdlePart(int rounds, Figures figures) {
    private static final Duration SETTLE = Duration.ofSeconds(60);
    private static final Duration WINDOW = Duration.ofSeconds(15);

    void run() throws IOException {
        Path directory = Files.createTempDirectory("turnout-idle");
        try {
            figures.add("up --detach (s)", Arena.secondsOf(() -> turnout(directory, "up", "--detach", "--free-ports")));
            long pipeline = Json.object(turnout(directory, "status", "--format", "json"))
                    .at("/pids/pipeline")
                    .asLong();
            ProcessHandle supervisor =
                    ProcessHandle.of(pipeline).flatMap(ProcessHandle::parent).orElseThrow();
            Waiting.sleep(SETTLE);
            for (int round = 0; round < rounds; round++) {
                long before = cpuMillis(supervisor);
                Waiting.sleep(WINDOW);
                figures.add("Idle CPU (% of one core)", 100.0 * (cpuMillis(supervisor) - before) / WINDOW.toMillis());
            }
        } finally {
            turnout(directory, "down");
            FileUtils.deleteQuietly(directory.toFile());
        }
    }

    private static long cpuMillis(ProcessHandle supervisor) {
        return Stream.concat(Stream.of(supervisor), supervisor.descendants())
                .mapToLong(process ->
                        process.info().totalCpuDuration().orElseThrow().toMillis())
                .sum();
    }

    private static String turnout(Path directory, String... arguments) {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("turnout.home"), "turnout").toString()));
        command.addAll(List.of(arguments));
        command.addAll(List.of("--data-dir", directory.toString()));
        return Child.output(command.toArray(String[]::new));
    }
}
