package dev.turnout.app;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.app.local.StackDirectory;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.flow.Cost;
import dev.turnout.core.settings.Settings;
import dev.turnout.serving.Format;
import dev.turnout.serving.StatusReader;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.Costs;
import dev.turnout.storage.kafka.Topics;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Say how the pipeline is doing, and what is wrong with it.")
final class StatusCommand implements Runnable {
    enum Style {
        TEXT,
        JSON
    }

    @Mixin
    Target target;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
    Style style = Style.TEXT;

    @Override
    public void run() {
        Settings settings = target.settings();
        Optional<StackDirectory> stack = target.stack();
        ObjectNode status;
        try (Cassandra cassandra = Cassandra.forCommand(settings.cassandra());
                Topics topics = new Topics(settings.kafka(), Duration.ofSeconds(4))) {
            status = new StatusReader(settings, cassandra, topics).read();
        }
        stack.ifPresent(local -> addProcesses(local, status));
        if (style == Style.JSON) {
            Terminal.printJson(status);
        } else {
            print(status);
        }
        if (stack.isEmpty()
                && !status.path("kafka_up").asBoolean()
                && !status.path("cassandra_up").asBoolean()) {
            throw new TurnoutException("neither Kafka nor Cassandra answers: turnout up starts a local stack");
        }
    }

    private static void addProcesses(StackDirectory stack, ObjectNode status) {
        Map<String, ProcessHandle> alive = stack.processes();
        ObjectNode pids = status.putObject("pids");
        for (String name : List.of("kafka", "cassandra", "pipeline")) {
            ProcessHandle process = alive.get(name);
            pids.put(name, process == null ? null : (Long) process.pid());
            if (process == null) {
                status.put("healthy", false).withArray("problems").add("the " + name + " process is not running");
            }
        }
    }

    private static void print(ObjectNode status) {
        for (String name : List.of(
                "healthy",
                "generation",
                "lag",
                "freshness_seconds",
                "rejects",
                "simulated",
                "kafka",
                "cassandra",
                "http",
                "postgres")) {
            line(name.replace('_', ' '), status.path(name).asText("unknown"));
        }
        status.path("pids")
                .properties()
                .forEach(pid -> line(pid.getKey() + " pid", pid.getValue().asText("none")));
        status.path("layers")
                .properties()
                .forEach(layer -> line(
                        layer.getKey() + " layer",
                        layer.getValue().path("state").asText()));
        status.path("sources").properties().forEach(entry -> {
            JsonNode source = entry.getValue();
            line(
                    "source " + entry.getKey(),
                    "%s, %s/s, %d gaps%s"
                            .formatted(
                                    source.path("state").asText(),
                                    source.path("rate").asText("0"),
                                    source.path("gaps").size(),
                                    source.path("problem").isNull()
                                            ? ""
                                            : "; last error: "
                                                    + source.path("problem").asText()));
        });
        status.path("costs").properties().forEach(entry -> {
            JsonNode cost = entry.getValue();
            line(
                    "cost of " + entry.getKey(),
                    Costs.describe(
                            cost.path("share").asDouble(),
                            new Cost(
                                    0,
                                    cost.path("rows_in").asLong(),
                                    cost.path("rows_out").asLong(),
                                    cost.path("state_bytes").asLong())));
        });
        status.path("streams")
                .properties()
                .forEach(stream -> line(
                        "history of " + stream.getKey(),
                        String.format(
                                Locale.ROOT,
                                "%,d messages, %,d KiB, at the last batch run",
                                stream.getValue().path("messages").asLong(),
                                (stream.getValue().path("bytes").asLong() + 1023) / 1024)));
        status.path("extensions")
                .forEach(jar -> line(
                        "extension",
                        (jar.path("name").asText() + " " + jar.path("version").asText()).strip() + " ("
                                + jar.path("digest").asText() + ")"));
        status.path("warnings").forEach(warning -> line("warning", warning.asText()));
        status.path("losses").forEach(loss -> line("went on without", loss.asText()));
        status.path("problems").forEach(problem -> line("PROBLEM", problem.asText()));
    }

    private static void line(String name, String value) {
        Terminal.OUT.printf("%-21s %s%n", name, Format.printable(value));
    }
}
