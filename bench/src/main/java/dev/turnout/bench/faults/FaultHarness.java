package dev.turnout.bench.faults;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.bench.Deployment;
import dev.turnout.bench.Servers;
import dev.turnout.storage.handover.Layer;
import dev.turnout.storage.handover.Phase;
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
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs a pipeline under {@link Traffic}, does faults to it, and after each compares all that it serves with a recount. */
@Command(name = "faults", description = "The long fault run: every kind of fault, in a seeded order.")
public final class FaultHarness implements Callable<Integer> {
    static final String WORD_LIST = "boilerplate.txt";

    @Option(names = "--seed", description = "Default: 1.")
    long seed = 1;

    @Option(names = "--faults", description = "Default: 200.")
    int faults = 200;

    @Option(names = "--hand-overs", description = "How many there must be in all, at least (default: 100).")
    int handOvers = 100;

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "FAULT",
            description = "These faults, in this order: ${COMPLETION-CANDIDATES}.")
    List<Fault> only = new ArrayList<>();

    @Option(
            names = "--part",
            paramLabel = "I/N",
            description = "Only the Ith of N parts of the run, on servers of its own. Their figures add up.")
    String part = "1/1";

    /** {@code wrong} lists the wrong reads and the differences from the recount. */
    public record Outcome(int faults, long handOvers, long reads, long refusals, List<String> wrong) {}

    @Override
    public Integer call() throws IOException {
        List<Fault> hundred = Stream.of(Fault.values())
                .flatMap(fault -> Collections.nCopies(fault.share(), fault).stream())
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(hundred, new Random(seed));
        // Those that replace the process come first, so that one process lives long enough to show what piles up.
        // A huge event slows every later batch run, so it comes near the end.
        List<Fault> plan = new ArrayList<>(IntStream.range(0, faults)
                .mapToObj(i -> hundred.get(i % hundred.size()))
                .sorted(Comparator.comparing(fault -> fault.replacesPipeline() ? 0 : fault == Fault.HUGE_EVENT ? 2 : 1))
                .toList());
        Collections.rotate(plan.subList(Math.max(0, faults - 10), faults), 2);
        if (!part.matches("[1-9]\\d*/[1-9]\\d*")) {
            throw new IllegalArgumentException("--part takes I/N, such as 2/6");
        }
        int index = Integer.parseInt(part.substring(0, part.indexOf('/'))) - 1;
        int parts = Integer.parseInt(part.substring(part.indexOf('/') + 1));
        // Every Nth fault, so that each part has its share of the slow ones.
        List<Fault> share = IntStream.range(0, plan.size())
                .filter(i -> i % parts == index)
                .mapToObj(plan::get)
                .toList();
        Path directory = Files.createTempDirectory("turnout-faults");
        System.out.println("Logs are in " + directory);
        Outcome outcome = run(
                directory,
                seed,
                only.isEmpty() ? share : only,
                only.isEmpty() ? (handOvers + parts - 1) / parts : 0,
                System.out::println);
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
                    "horizon",
                    "1m",
                    "outputs.enabled",
                    true,
                    "batch.grace",
                    "2s",
                    "batch.archive-interval",
                    "1m",
                    "extensions",
                    List.of(Touchy.jar(directory))));
            try (Deployment deployment = new Deployment(directory, "faults", settings);
                    Rig rig = new Rig(servers, deployment, seed);
                    KafkaFaults kafka = new KafkaFaults(rig)) {
                return run(rig, kafka, plan, handOvers, log);
            }
        }
    }

    /** It stops at the first fault after which anything is wrong. */
    private static Outcome run(Rig rig, KafkaFaults kafka, List<Fault> plan, int handOvers, Consumer<String> log)
            throws IOException {
        Probes probes = rig.probes;
        UserFaults users = new UserFaults(rig);
        int done = 0;
        int beforeLastProcess = 1;
        for (; done < plan.size() && probes.wrong.isEmpty(); done++) {
            Instant started = Instant.now();
            inject(plan.get(done), rig, kafka, users);
            rig.awaitRecovery();
            Instant recovered = Instant.now();
            rig.judge();
            beforeLastProcess = plan.get(done).replacesPipeline() ? probes.generations.size() : beforeLastProcess;
            log.accept("%3d %-28s %3d s + %2d s, %d hand-overs, %d reads, %d wrong"
                    .formatted(
                            done + 1,
                            plan.get(done),
                            Duration.between(started, recovered).toSeconds(),
                            Duration.between(recovered, Instant.now()).toSeconds(),
                            probes.generations.size() - 1,
                            probes.reads.get(),
                            probes.wrong.size()));
            if (done % 40 == 39) {
                log.accept(footprint(rig, probes.generations.size() - beforeLastProcess));
            }
        }
        while (probes.generations.size() <= handOvers && probes.wrong.isEmpty()) {
            rig.deployment.batch();
            rig.judge();
        }
        log.accept(footprint(rig, probes.generations.size() - beforeLastProcess));
        long rejects = rig.deployment.status().path("rejects").asLong();
        long poisoned = kafka.poisoned() + users.rejects();
        if (rejects != poisoned) {
            probes.wrong.add(rejects + " rejects for " + poisoned + " poison records");
        }
        log.accept(probes.joined + " statements over three views");
        if (probes.joined.get() == 0) {
            probes.wrong.add("the Postgres port never answered");
        }
        return rig.load.outcome(done);
    }

    private static void inject(Fault fault, Rig rig, KafkaFaults kafka, UserFaults users) throws IOException {
        ProcessFaults process = new ProcessFaults(rig);
        StorageFaults storage = new StorageFaults(rig);
        switch (fault) {
            case KILL_IN_MICRO_BATCH -> process.killInMicroBatch();
            case KILL_WHILE_ARCHIVING -> process.killDuringHandOver(() -> process.says(Layer.BATCH, "archiving"));
            case KILL_WHILE_RECOMPUTING -> process.killDuringHandOver(() -> process.isAt(Phase.BUILDING));
            case KILL_WHILE_CATCHING_UP -> process.killDuringHandOver(() -> process.isAt(Phase.CATCHING_UP));
            case KILL_WITH_OLD_QUERY_STOPPED -> process.killDuringHandOver(() -> process.isAt(Phase.HANDING_OVER));
            case KILL_WHILE_PUBLISHING ->
                process.killDuringHandOver(() -> !rig.control().handOver().published());
            case KILL_BEFORE_TRUNCATING ->
                process.killDuringHandOver(() ->
                        process.isAt(Phase.RETIRING) && rig.control().handOver().published());
            case KILL_WHILE_ADDING_VIEWS -> users.addViews();
            case PAUSED_WHILE_TRUNCATING -> process.pauseWhileTruncating();
            case PAUSED_HOLDER -> process.pauseInMicroBatch();
            case PAUSED_ALONE -> process.pauseAlone();
            case LOST_TENURE -> process.loseTenure();
            case EMPTIED_TABLE -> storage.emptyTable();
            case KILL_KAFKA -> process.killServer(rig.servers.kafka(), "Kafka");
            case KILL_CASSANDRA -> process.killCassandra();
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
            case LOST_WRITES -> storage.loseWrites();
            case DROPPED_PUBLIC_TABLE -> storage.dropPublicTable();
            case POISONED_VIEWS -> users.poisonViews();
            case LOOPING_VIEW -> users.loopView();
            case FOREIGN_TOPIC -> users.foreignTopic();
            case INTERRUPTED_INGEST -> users.interruptIngest();
        }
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
