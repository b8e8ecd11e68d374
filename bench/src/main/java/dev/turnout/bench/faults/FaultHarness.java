package dev.turnout.bench.faults;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.bench.Child;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.Servers;
import dev.turnout.storage.control.Control;
import dev.turnout.storage.control.Layer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs a pipeline under {@link Traffic}, does faults to it, and compares its views with a recount. */
@Command(name = "faults", description = "The long fault run: every kind of fault, in a seeded order.")
public final class FaultHarness implements Callable<Integer> {
    static final String WORD_LIST = "boilerplate.txt";

    @Option(names = "--seed", description = "Default: 1.")
    long seed = 1;

    @Option(names = "--faults", description = "Default: 100.")
    int faults = 100;

    @Option(names = "--hand-overs", description = "How many the last pipeline process must go through (default: 50).")
    int handOvers = 50;

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "FAULT",
            description = "These faults, in this order: ${COMPLETION-CANDIDATES}.")
    List<Fault> only = new ArrayList<>();

    /** {@code wrong} lists the wrong reads and the final differences. */
    public record Outcome(int faults, long handOvers, long reads, long refusals, List<String> wrong) {}

    @Override
    public Integer call() throws IOException {
        List<Fault> hundred = Stream.of(Fault.values())
                .flatMap(fault -> Collections.nCopies(fault.share(), fault).stream())
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(hundred, new Random(seed));
        // Those that replace the process come first, so that one process lives long enough to show what piles up.
        List<Fault> plan = IntStream.range(0, faults)
                .mapToObj(i -> hundred.get(i % hundred.size()))
                .sorted(Comparator.comparing(fault -> !fault.replacesPipeline()))
                .toList();
        Path directory = Files.createTempDirectory("turnout-faults");
        System.out.println("Logs are in " + directory);
        Outcome outcome = run(directory, seed, only.isEmpty() ? plan : only, handOvers, System.out::println);
        System.out.println(outcome);
        if (outcome.wrong().isEmpty()) {
            FileUtils.deleteDirectory(directory.toFile());
        }
        return outcome.wrong().isEmpty() ? 0 : 1;
    }

    public static Outcome run(Path directory, long seed, List<Fault> plan, int handOvers, Consumer<String> log)
            throws IOException {
        Deployment.write(directory.resolve(WORD_LIST), "");
        try (Servers servers = new Servers(directory)) {
            Map<String, Object> settings = new HashMap<>(servers.addresses());
            settings.putAll(Map.of(
                    "keywords.boilerplate",
                    WORD_LIST,
                    "top-depth",
                    30,
                    "batch.grace",
                    "2s",
                    "batch.archive-interval",
                    "1m"));
            try (Deployment deployment = new Deployment(directory, "faults", settings)) {
                Child pipeline = deployment.run(Rig.JVM);
                deployment.awaitServed();
                try (Traffic traffic = new Traffic(deployment, seed)) {
                    Rig rig = new Rig(servers, deployment, pipeline, traffic, seed);
                    try {
                        return run(rig, plan, handOvers, log);
                    } finally {
                        rig.pipeline.close();
                    }
                }
            }
        }
    }

    private static Outcome run(Rig rig, List<Fault> plan, int handOvers, Consumer<String> log) throws IOException {
        Set<Long> served = new ConcurrentSkipListSet<>();
        ScheduledExecutorService counter = Executors.newSingleThreadScheduledExecutor();
        var unused = counter.scheduleWithFixedDelay(
                () -> CompletableFuture.runAsync(() -> served.add(rig.serving().number()), Runnable::run)
                        .isDone(),
                0,
                500,
                TimeUnit.MILLISECONDS);
        try (KafkaFaults kafka = new KafkaFaults(rig)) {
            int beforeLastProcess = 1;
            for (int i = 0; i < plan.size(); i++) {
                Instant started = Instant.now();
                inject(plan.get(i), rig, kafka);
                rig.awaitRecovery();
                beforeLastProcess = plan.get(i).replacesPipeline() ? served.size() : beforeLastProcess;
                log.accept("%3d %-28s %3d s, generation %d, %d wrong reads"
                        .formatted(
                                i + 1,
                                plan.get(i),
                                Duration.between(started, Instant.now()).toSeconds(),
                                rig.serving().number(),
                                rig.traffic.wrongReads().size()));
                if (i % 20 == 19) {
                    log.accept(footprint(rig, served.size() - beforeLastProcess) + "; differences: "
                            + rig.traffic.differences().stream().limit(3).toList());
                }
            }
            List<String> wrong = new ArrayList<>(rig.traffic.differences());
            while (served.size() - beforeLastProcess < handOvers) {
                served.add(rig.deployment.batch());
            }
            log.accept(footprint(rig, served.size() - beforeLastProcess));
            wrong.addAll(rig.traffic.differences());
            wrong.addAll(rig.traffic.wrongReads());
            long rejects = rig.deployment.status().path("rejects").asLong();
            if (rejects != kafka.poisoned()) {
                wrong.add(rejects + " rejects for " + kafka.poisoned() + " poison records");
            }
            return new Outcome(plan.size(), served.size() - 1L, rig.traffic.reads(), rig.traffic.refusals(), wrong);
        } finally {
            counter.shutdownNow();
        }
    }

    private static void inject(Fault fault, Rig rig, KafkaFaults kafka) throws IOException {
        ProcessFaults process = new ProcessFaults(rig);
        StorageFaults storage = new StorageFaults(rig);
        switch (fault) {
            case KILL_IN_MICRO_BATCH -> process.killInMicroBatch();
            case KILL_WHILE_ARCHIVING -> process.killDuringHandOver(() -> process.says(Layer.BATCH, "archiving"));
            case KILL_WHILE_RECOMPUTING -> process.killDuringHandOver(() -> process.says(Layer.BATCH, "recomputing"));
            case KILL_WHILE_CATCHING_UP -> process.killDuringHandOver(() -> process.says(Layer.SPEED, "catching up"));
            case KILL_WITH_OLD_QUERY_STOPPED ->
                process.killDuringHandOver(() -> process.says(Layer.SPEED, "handing over"));
            case KILL_WHILE_PUBLISHING -> process.killDuringHandOver(() -> !rig.control().published);
            case KILL_BEFORE_TRUNCATING -> process.killDuringHandOver(() -> isInGracePeriod(rig.control()));
            case PAUSED_HOLDER -> process.pauseHolder();
            case KILL_KAFKA -> process.killServer(rig.servers.kafka(), "Kafka");
            case KILL_CASSANDRA -> process.killServer(rig.servers.cassandra(), "Cassandra");
            case FAILING_BATCH_RUN -> storage.failBatchRun();
            case FAILING_TRUNCATE -> storage.failTruncate();
            case DELETED_CHECKPOINT -> storage.damageCheckpoint(true);
            case CORRUPT_CHECKPOINT -> storage.damageCheckpoint(false);
            case EMPTIED_KEYSPACE -> storage.emptyKeyspace();
            case RETENTION_OF_ARCHIVED -> kafka.dropArchived();
            case RETENTION_OF_UNREAD -> kafka.dropUnread();
            case ADDED_PARTITION -> kafka.addPartition();
            case RECREATED_TOPIC -> kafka.recreateTopic();
            case COMPACTION -> kafka.compact();
            case TRANSACTIONS -> kafka.transact();
            case POISON -> kafka.poison();
            case HUGE_EVENT -> kafka.hugeEvent();
        }
    }

    private static boolean isInGracePeriod(Control control) {
        return control.published && control.next == null && control.used.size() == 2;
    }

    private static String footprint(Rig rig, int handOvers) {
        Path directory = rig.deployment.directory();
        Function<String, Collection<File>> files =
                name -> FileUtils.listFiles(directory.resolve(name).toFile(), null, true);
        return "After %d hand-overs in one process: %d threads, %d MiB of heap, %d open files, %d checkpoint files, %d master dataset files, %d Cassandra snapshot files"
                .formatted(
                        handOvers,
                        rig.pipeline
                                .ask("Thread.print")
                                .lines()
                                .filter(line -> line.startsWith("\""))
                                .count(),
                        rig.pipeline.heap(),
                        requireNonNullElse(
                                        new File("/proc/"
                                                        + rig.pipeline.process().pid() + "/fd")
                                                .list(),
                                        new String[0])
                                .length,
                        files.apply("checkpoints").size(),
                        files.apply("master").size(),
                        files.apply("cassandra/data").stream()
                                .filter(file -> file.getPath().contains("/snapshots/"))
                                .count());
    }
}
