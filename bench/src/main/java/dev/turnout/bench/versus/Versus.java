package dev.turnout.bench.versus;

import dev.turnout.bench.Arena;
import dev.turnout.bench.Figures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "versus",
        description =
                "Turnout against Kafka Streams and other peers, on simulated records.  A round of all parts takes about an hour on two cores.")
public final class Versus implements Callable<Integer> {
    enum Part {
        CATCH_UP,
        HISTORY,
        FRESHNESS,
        INGEST,
        WORKERS,
        IDLE
    }

    @Option(names = "--only", split = ",", paramLabel = "PART", description = "Any of ${COMPLETION-CANDIDATES}.")
    Set<Part> parts = EnumSet.allOf(Part.class);

    @Option(
            names = "--records",
            description = "The backlog (default: 2000000). Ingest gets a fifth of it, and the workers a tenth.")
    int records = 2_000_000;

    @Option(names = "--five-views", description = "Switch keywords and trends off, for both contestants.")
    boolean fiveViews;

    @Option(names = "--rounds", description = "How often each measurement is made (default: 3).")
    int rounds = 3;

    @Option(
            names = "--commit-interval",
            paramLabel = "MS",
            description = "Kafka Streams' while it catches up (default: 10000).")
    long commitMillis = 10_000;

    @Option(
            names = "--profile",
            paramLabel = "DIR",
            description = "Leave a JFR recording of each contestant's process there. This slows them.")
    @Nullable
    Path profiles;

    @Override
    public Integer call() throws IOException {
        Figures figures = new Figures();
        Path recordings = profiles == null ? null : Files.createDirectories(profiles.toAbsolutePath());
        System.out.println("| Measure | Median (least to most) |\n|---|---|");
        if (!Set.of(Part.IDLE).containsAll(parts)) {
            try (Arena arena = new Arena()) {
                run(new Match(arena, !fiveViews, rounds, recordings, figures));
            }
        }
        if (parts.contains(Part.IDLE)) {
            new IdlePart(rounds, figures).run();
            figures.print();
        }
        return 0;
    }

    private void run(Match match) throws IOException {
        if (parts.contains(Part.CATCH_UP) || parts.contains(Part.HISTORY)) {
            try (Backlog backlog = new Backlog(match, records)) {
                if (parts.contains(Part.CATCH_UP)) {
                    backlog.race(Duration.ofMillis(commitMillis));
                    backlog.rerun();
                    match.figures().print();
                }
                if (parts.contains(Part.HISTORY)) {
                    new HistoryPart(match, backlog.entrant(), records).run();
                    match.figures().print();
                }
            }
        }
        if (parts.contains(Part.FRESHNESS)) {
            new FreshnessPart(match).run();
        }
        if (parts.contains(Part.INGEST)) {
            new IngestPart(match, records / 5).run();
            match.figures().print();
        }
        if (parts.contains(Part.WORKERS)) {
            new WorkersPart(match, records / 10).run();
            match.figures().print();
        }
    }
}
