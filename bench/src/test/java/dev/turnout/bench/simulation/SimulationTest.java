package dev.turnout.bench.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulationTest {
    private static final int SEEDS = 2000;

    /** {@code bench/run simulation} tries many more. */
    private static final int SOUND_SEEDS = 400;

    private static Optional<String> firstViolation(Sabotage sabotage) {
        return LongStream.range(0, sabotage == Sabotage.NONE ? SOUND_SEEDS : SEEDS)
                .boxed()
                .flatMap(seed -> Stream.ofNullable(
                                Simulation.run(seed, sabotage, line -> {}).violation())
                        .map(violation -> "bench/run simulation --replay " + seed + ": " + violation))
                .findFirst();
    }

    @Test
    void everyGuaranteeHoldsThroughEveryStorm() {
        assertThat(firstViolation(Sabotage.NONE)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "BARRIER, (read|topic has) \\d+ after",
        "ADDITION, newest view",
        "RETIREMENT, that are said to be served",
        "SEAL, (read|topic has) \\d+ after|no row of its newest view",
        "TABLE_FENCE, emptied while it was served",
        "PRODUCER_FENCE, the output topic has \\d+ after",
        "TOPIC_TAIL, the output topic has \\d+ after",
        "NUMBERED_APPENDS, the master dataset holds",
        "VACUUM_FENCE, the master dataset holds",
        "HOLDER_FENCE, cannot go from|emptied while it was served|(read|topic has) \\d+ after"
    })
    void withoutASafeguardItFails(Sabotage sabotage, String violation) {
        assertThat(firstViolation(sabotage).orElse("")).containsPattern(violation);
    }

    @Test
    void aSeedReplays() {
        List<String> first = new ArrayList<>();
        List<String> second = new ArrayList<>();
        Simulation.run(7, Sabotage.NONE, first::add);
        Simulation.run(7, Sabotage.NONE, second::add);

        assertThat(first).anyMatch(line -> line.contains("flip: HANDING_OVER")).isEqualTo(second);
    }
}
