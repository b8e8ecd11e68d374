package dev.turnout.storage.handover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ControlTest {
    @Test
    void aRowThatNeedsItsMigrationIsRefused() {
        assertThatThrownBy(() -> Control.parse("{\"published\":true}")).hasMessageContaining("start the pipeline");
    }

    @Test
    void anEmptyRowIsTheStartFromWhichNothingCanBeTruncated() {
        assertThat(Control.parse("{}")).isEqualTo(Control.START);
        assertThatThrownBy(HandOver.START::beginTruncation)
                .hasMessage("the hand-over cannot go from IDLE to TRUNCATING");
    }

    @Test
    void aTransitionThatWasAppliedAfterItSeemedToFailMayBeTriedAgain() {
        HandOver truncating = new HandOver(Phase.RETIRING, null, null, Map.of(), 1, 1).beginTruncation();
        assertThat(truncating.beginTruncation().phase()).isEqualTo(Phase.TRUNCATING);
        assertThat(truncating.truncated().replaceTables(1).suffixes()).isEmpty();
    }
}
