package dev.turnout.bench;

import dev.turnout.bench.changes.DebeziumBench;
import dev.turnout.bench.deployments.DeploymentsBench;
import dev.turnout.bench.faults.FaultHarness;
import dev.turnout.bench.nexmark.Nexmark;
import dev.turnout.bench.simulation.SimulationBench;
import dev.turnout.bench.tpch.TpchBench;
import dev.turnout.bench.versus.Versus;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "bench/run",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        subcommands = {
            Versus.class,
            Nexmark.class,
            ViewsBench.class,
            TpchBench.class,
            DebeziumBench.class,
            HistoryBench.class,
            FaultHarness.class,
            DeploymentsBench.class,
            SimulationBench.class,
            ReadsBench.class,
            PortBench.class,
            KeysBench.class,
            GroupsBench.class,
            KeywordsBench.class,
            SubjectsBench.class,
            BlueskyBench.class
        })
public final class Bench {
    private Bench() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }
}
