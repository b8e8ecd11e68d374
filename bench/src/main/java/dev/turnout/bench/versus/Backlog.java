package dev.turnout.bench.versus;

import static java.util.Objects.requireNonNull;

import dev.turnout.bench.Child;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.Figures;
import dev.turnout.bench.Marks;
import dev.turnout.recount.Tables;
import dev.turnout.storage.kafka.Offsets;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** A large backlog in Kafka, and the race to catch up with it. */
final class Backlog implements AutoCloseable {
    private static final String STREAMS = "Catch-up, Kafka Streams (s)";
    private static final String TURNOUT = "Catch-up, Turnout (s)";
    private static final String LIMIT = "Catch-up, the limit (s)";
    private static final String RERUN = "Batch run after 5% more records (s)";
    private static final String RERUN_LIMIT = "Those records, the limit (s)";
    private static final String TOPICS = "backlog";

    private final Match match;
    private final int records;
    private final TurnoutContestant turnout;
    private final Workload workload;

    Backlog(Match match, int records) {
        this.match = match;
        this.records = records;
        turnout = match.turnout("backlog_turnout", TOPICS);
        turnout.start();
        turnout.stop();
        workload = new Workload(turnout.deployment.settings());
        workload.load(records);
    }

    Entrant entrant() {
        return new Entrant(turnout, workload);
    }

    void race(Duration commitInterval) {
        Figures figures = match.figures();
        Tables expected = workload.expected();
        try (StreamsContestant streams = match.streams("backlog_streams", TOPICS, commitInterval)) {
            for (int round = 0; round < match.rounds(); round++) {
                figures.add(LIMIT, limit(streams, Offsets.START, records));
                for (Contestant contestant : List.of(turnout, streams)) {
                    Contestant.CatchUp run = contestant.catchUp();
                    contestant.stop();
                    contestant.requireExact(expected);
                    figures.add(contestant.equals(turnout) ? TURNOUT : STREAMS, run.seconds());
                    figures.add("Catch-up from launch, " + contestant.product() + " (s)", run.sinceLaunch());
                    if (!run.steps().isEmpty()) {
                        figures.add(
                                "First rows, as a share of the catch-up",
                                run.steps().get(0) / 1e3 / run.seconds());
                        figures.add(
                                "Longest step, as a share of it", Collections.max(run.steps()) / 1e3 / run.seconds());
                    }
                }
            }
        }
        figures.ratio("Turnout's throughput over Kafka Streams'", STREAMS, TURNOUT);
        figures.ratio("Turnout's throughput over the limit", LIMIT, TURNOUT);
    }

    /** After {@link #race}. The first run archives the backlog and parses all of it. */
    void rerun() {
        Figures figures = match.figures();
        turnout.start();
        figures.add("First batch run (s)", turnout.batch().recompute());
        for (int round = 0; round < match.rounds(); round++) {
            Offsets before = turnout.deployment
                    .topics()
                    .ends(requireNonNull(turnout.deployment.serving().control().serving())
                            .topics());
            workload.load(records / 20);
            turnout.awaitServed();
            figures.add(RERUN_LIMIT, limit(turnout, before, records / 20));
            TurnoutContestant.Batch batch = turnout.batch();
            turnout.requireExact(workload.expected());
            figures.add(RERUN, batch.recompute());
            figures.add("Its hand-over (s)", batch.handOver());
        }
        figures.ratio("Speed of that run over Kafka Streams' replay", STREAMS, RERUN);
        figures.ratio("Speed of that run over the limit", RERUN_LIMIT, RERUN);
    }

    private static double limit(Contestant host, Offsets from, int count) {
        Deployment deployment = host.deployment;
        Marks marks = new Marks(deployment.cassandra());
        try (Child limit = deployment.start(
                LimitMain.class,
                List.of(),
                List.of(deployment.configFile().toString(), Integer.toString(count), from.toSparkJson()))) {
            if (limit.status() != 0) {
                throw new IllegalStateException("the limit's program failed");
            }
        }
        return (marks.at(Marks.FINISHED).orElseThrow() - marks.at(Marks.STARTED).orElseThrow()) / 1e3;
    }

    @Override
    public void close() {
        workload.close();
        turnout.close();
    }
}
