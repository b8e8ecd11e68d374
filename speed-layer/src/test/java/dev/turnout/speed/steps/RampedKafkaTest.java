package dev.turnout.speed.steps;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RampedKafkaTest {
    private static final Duration STALL = Duration.ofMinutes(3);

    @Test
    void aBacklogsMicroBatchesGrowFromFiftyThousandToTheSetting() {
        assertThat(LongStream.iterate(1000, last -> RampedKafka.limit(last, 1000, 2_000_000, STALL))
                        .skip(1)
                        .limit(3))
                .containsExactly(50_000L, 2_000_000L, 2_000_000L);
        assertThat(RampedKafka.limit(0, 0, 10, STALL)).isEqualTo(10);
    }

    @Test
    void theyStopGrowingAtTwoThirdsOfTheStallTimeout() {
        assertThat(RampedKafka.limit(200_000, 80_000, 2_000_000, STALL)).isEqualTo(300_000);
        assertThat(RampedKafka.limit(200_000, 240_000, 2_000_000, STALL)).isEqualTo(100_000);
    }
}
