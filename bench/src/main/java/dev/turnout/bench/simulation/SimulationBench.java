package dev.turnout.bench.simulation;

import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "simulation",
        description = "The hand-over's control logic through seeded crashes, pauses and failed calls, with no server.")
public final class SimulationBench implements Callable<Integer> {
    @Option(names = "--seeds", description = "How many (default: 100000).")
    int seeds = 100_000;

    @Option(names = "--from", description = "The first seed (default: 0), so that a long run can be made in parts.")
    long from;

    @Option(names = "--replay", paramLabel = "SEED", description = "Run this seed alone, and print its trace.")
    @Nullable
    Long replay;

    @Option(names = "--without", paramLabel = "SAFEGUARD", description = "Defeat one of: ${COMPLETION-CANDIDATES}.")
    Sabotage sabotage = Sabotage.NONE;

    @Override
    public Integer call() {
        long generations = 0;
        long reads = 0;
        int failed = 0;
        long[] chosen = (replay == null ? LongStream.range(from, from + seeds) : LongStream.of(replay)).toArray();
        for (long seed : chosen) {
            Simulation.Outcome outcome =
                    Simulation.run(seed, sabotage, replay == null ? line -> {} : System.out::println);
            generations += outcome.generations();
            reads += outcome.reads();
            if (outcome.violation() != null && failed++ < 10) {
                System.out.println("--replay " + seed + ": " + outcome.violation());
            }
        }
        System.out.printf(
                "%,d seeds, %,d generations, %,d reads, %,d seeds failed%n", chosen.length, generations, reads, failed);
        return failed == 0 ? 0 : 1;
    }
}
