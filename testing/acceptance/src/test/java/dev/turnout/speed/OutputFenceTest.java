package dev.turnout.speed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.acceptance.Shared;
import dev.turnout.app.assembly.Standard;
import dev.turnout.bench.Deployment;
import dev.turnout.core.Json;
import dev.turnout.core.plan.Lineage;
import dev.turnout.core.settings.Settings;
import dev.turnout.storage.cassandra.Schema;
import dev.turnout.storage.control.ControlRow;
import dev.turnout.storage.handover.Control;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.HandOver;
import dev.turnout.storage.handover.Layer;
import dev.turnout.storage.handover.Phase;
import dev.turnout.storage.handover.Slot;
import dev.turnout.storage.handover.Tenure;
import dev.turnout.storage.handover.Time;
import dev.turnout.storage.kafka.Cut;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** A task of a paused holder, against real Kafka. It is in the speed layer's package to play that task's part. */
class OutputFenceTest {
    private static Map<String, String> write(OutputRight right, int lane, int value) {
        OutputWriter writer = new OutputWriter(right, lane);
        writer.send(new Letter(new Address("fenced", "key", null), ("{\"n\":" + value + "}").getBytes(UTF_8), null)
                .record("fence"));
        return writer.finish();
    }

    @Test
    void aFormerHolderWritesNothingWithAnOldProducerOrANewOne() {
        try (Deployment deployment = new Deployment(Shared.directory("fence"), "fence", Shared.servers())) {
            Settings settings = deployment.settings();
            Schema.ensure(deployment.cassandra());
            deployment.topics().createCompacted(List.of("fenced"));
            Generation generation =
                    new Generation(1, Slot.A, "", 1, 1, Cut.START, 1, List.of(), List.of(), 0, Set.of(), Map.of());
            ControlRow row = new ControlRow(deployment.cassandra());
            row.update(empty -> new Control(
                    new HandOver(Phase.IDLE, new HandOver.Served(generation, 1, true, null), null, Map.of(), 1, 1),
                    Map.of(),
                    0,
                    empty.tickets(),
                    null,
                    List.of(),
                    List.of(),
                    Map.of()));
            Function<String, OutputRight> takeOver = copy -> {
                Tenure tenure = Tenure.claim(row, Layer.SPEED, copy, () -> true, Time.SYSTEM, line -> {});
                Outputs outputs = new Outputs(
                        new SpeedLayer.Context(
                                settings, null, deployment.cassandra(), deployment.topics(), null, new Standard()),
                        tenure,
                        generation,
                        List.of(),
                        new Lineage(),
                        Integer.MAX_VALUE);
                outputs.fence();
                return outputs.right(0);
            };
            OutputRight former = takeOver.apply("former");
            assertThat(write(former, 0, 1)).isEmpty();
            assertThat(write(takeOver.apply("successor"), 1, 2)).isEmpty();

            assertThat(write(former, 0, 1)).containsKey("fenced");
            assertThat(write(former, 2, 1)).containsKey("fenced");
            assertThat(deployment.table("fenced")).isEqualTo(Map.of("key", Json.object("{\"n\":2}")));
        }
    }
}
