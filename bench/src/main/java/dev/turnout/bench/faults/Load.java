package dev.turnout.bench.faults;

import dev.turnout.bench.Deployment;
import dev.turnout.sql.parse.ScriptParser;
import java.util.List;

/** A steady feed into a running pipeline, a reader that checks every value, and the recount. */
public final class Load implements AutoCloseable {
    final Traffic traffic;
    final Probes probes;
    private final Verdict verdict;

    /** The deployment must have its output topics on. */
    public Load(Deployment deployment, long seed) {
        deployment.awaitServed();
        deployment.sql(ScriptParser.parse(Traffic.SQL));
        traffic = new Traffic(deployment, seed);
        probes = new Probes(deployment, traffic::ticks);
        verdict = new Verdict(deployment, traffic);
    }

    /** Compares everything with the recount, and adds what differs to the wrong reads. */
    public void judge() {
        probes.wrong.addAll(verdict.differences());
    }

    /** Whether reads may be refused from now on. A wrong value is still wrong. */
    public void excuseRefusals(boolean excused) {
        probes.outage(excused ? Probes.Outage.NO_ANSWERS : Probes.Outage.NONE);
    }

    public FaultHarness.Outcome outcome(int faults) {
        return new FaultHarness.Outcome(
                faults,
                probes.generations.size() - 1L,
                probes.reads.get(),
                probes.refusals.get(),
                List.copyOf(probes.wrong));
    }

    /** Fails if the feed did. */
    @Override
    public void close() {
        try (traffic;
                probes) {
            verdict.close();
        }
    }
}
