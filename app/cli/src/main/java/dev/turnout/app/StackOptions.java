package dev.turnout.app;

import static java.util.Objects.requireNonNull;

import dev.turnout.app.assembly.Standard;
import dev.turnout.app.local.Jvm;
import dev.turnout.app.local.StackDirectory;
import dev.turnout.app.local.Supervisor;
import dev.turnout.app.run.Preflight;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.UsageException;
import dev.turnout.core.Waiting;
import dev.turnout.core.settings.Settings;
import dev.turnout.storage.handover.Layer;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options and the work that {@code up} and {@code demo} share. */
final class StackOptions {
    private static final List<String> LIVE =
            List.of("bluesky", "mastodon", "x", "twitter", "meetup-rsvps", "meetup-events", "folder");

    @Mixin
    Target target;

    @Option(names = "--detach", description = "Return when all is ready, and leave it running.")
    boolean detach;

    @Option(names = "--free-ports", description = "Pick unused ports; status shows them.")
    boolean freePorts;

    @Option(
            names = "--live",
            paramLabel = "SOURCE",
            split = ",",
            description = "Switch a live source on, such as bluesky.")
    List<String> live = new ArrayList<>();

    /**
     * @param whenReady runs in the process that stays
     */
    void start(String command, String defaultDirectory, Consumer<Settings> whenReady) {
        StackDirectory stack = target.dataDirectory != null
                ? new StackDirectory(target.dataDirectory)
                : StackDirectory.named(defaultDirectory)
                        .orElseThrow(
                                () -> new UsageException(command + " is for the turnout script; submit run instead"));
        if (!LIVE.containsAll(live)) {
            throw new UsageException("--live takes " + String.join(", ", LIVE));
        }
        List<String> switches =
                live.stream().map(source -> "sources." + source + ".enabled").toList();
        switches.forEach(key -> System.setProperty("turnout." + key, "true"));
        requireNonNull(Standard.plan(target.offlineSettings()));
        Preflight.check(target.offlineSettings(), Set.of(Layer.SERVING));
        Preflight.checkLocal(target.offlineSettings());
        if (stack.isSupervised()) {
            join(stack);
        } else if (detach) {
            startDetached(command, stack);
        } else {
            supervise(
                    stack,
                    switches.stream().map(key -> "-Dturnout." + key + "=true").toList(),
                    whenReady);
        }
    }

    /** A stack that has lost a process is already getting it back, which is all that was asked for. */
    private void join(StackDirectory stack) {
        if (stack.processes().size() == 4 && !isIn(stack, StackDirectory.Phase.RECOVERING)) {
            throw Supervisor.alreadyRunning(stack);
        }
        Terminal.say("The stack is restarting a process that died...");
        if (!Waiting.until(
                Duration.ofMinutes(5),
                () -> stack.processes().size() == 4 && isIn(stack, StackDirectory.Phase.READY))) {
            throw new TurnoutException(
                    "the stack does not recover: see " + stack.log("").getParent());
        }
        announce(stack);
    }

    private static boolean isIn(StackDirectory stack, StackDirectory.Phase phase) {
        return stack.state().filter(state -> state.phase() == phase).isPresent();
    }

    private void startDetached(String command, StackDirectory stack) {
        List<String> arguments = new ArrayList<>(List.of(command));
        arguments.addAll(target.argumentsFor(stack));
        live.forEach(source -> arguments.add("--live=" + source));
        if (freePorts) {
            arguments.add("--free-ports");
        }
        Jvm jvm = Jvm.turnout(
                List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"), arguments, stack.log("supervisor"));
        Terminal.say("Starting Kafka, Cassandra and the pipeline in " + stack.path() + "...");
        Process supervisor = jvm.start();
        Thread giveUp = new Thread(() -> {
            supervisor.destroy();
            supervisor.onExit().join();
        });
        Runtime.getRuntime().addShutdownHook(giveUp);
        while (!(supervisor.toHandle().equals(stack.processes().get("supervisor"))
                && isIn(stack, StackDirectory.Phase.READY))) {
            if (!supervisor.isAlive()) {
                throw new TurnoutException(jvm.lastWords());
            }
            Waiting.sleep(Duration.ofMillis(200));
        }
        Runtime.getRuntime().removeShutdownHook(giveUp);
        announce(stack);
    }

    private void supervise(StackDirectory stack, List<String> pipelineOptions, Consumer<Settings> whenReady) {
        FileChannel lock = Supervisor.claim(stack, target.config(), freePorts);
        Settings settings = target.settings(stack);
        Terminal.say("Starting Kafka, Cassandra and the pipeline in " + stack.path() + "...");
        Supervisor supervisor = new Supervisor(stack, settings, Terminal::say);
        supervisor.start(
                pipelineOptions,
                Stream.concat(Stream.of("run"), target.argumentsFor(stack).stream())
                        .toList());
        announce(stack);
        whenReady.accept(settings);
        try {
            supervisor.watch();
        } finally {
            java.lang.ref.Reference.reachabilityFence(lock);
        }
    }

    private void announce(StackDirectory stack) {
        Settings settings = target.settings(stack);
        Terminal.say("Ready. Kafka is at %s and Cassandra at %s. %s stops them."
                .formatted(
                        settings.kafka().bootstrapServers(),
                        settings.cassandra().contactPoints().get(0),
                        detach ? "turnout down" : "Ctrl-C"));
        Terminal.say("Dashboard: " + settings.http().url());
        Terminal.say("Postgres:  postgresql://turnout@" + settings.postgres().address() + "/turnout");
    }
}
