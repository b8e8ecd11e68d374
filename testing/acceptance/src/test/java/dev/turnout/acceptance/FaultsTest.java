package dev.turnout.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.bench.faults.Fault;
import dev.turnout.bench.faults.FaultHarness;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The fault harness's short run. {@code bench/run faults} is the long one. */
class FaultsTest {
    @Test
    void nothingIsLostDoubledOrServedWrong() throws IOException {
        List<Fault> plan = List.of(
                Fault.POISON,
                Fault.POISONED_VIEWS,
                Fault.INTERRUPTED_INGEST,
                Fault.TRANSACTIONS,
                Fault.DROPPED_PUBLIC_TABLE,
                Fault.ADDED_PARTITION,
                Fault.KILL_WITH_OLD_QUERY_STOPPED,
                Fault.KILL_WHILE_ADDING_VIEWS,
                Fault.LOST_TENURE,
                Fault.KILL_KAFKA);
        FaultHarness.Outcome outcome = FaultHarness.run(Shared.directory("faults"), 1, plan, 0, System.out::println);
        assertThat(outcome.wrong()).isEmpty();
        assertThat(outcome.reads()).isGreaterThan(1000);
    }
}
