package dev.turnout.speed;

import dev.turnout.core.flow.RowChange;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.speed.steps.TopicSink;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The output topics that take a micro-batch's rows. */
record InStep(OutputRight right, List<Destination> outputs) implements TopicSink {
    @Override
    public @Nullable RowEncoder encoderOf(String view) {
        return outputs.stream()
                .map(Destination::encoder)
                .filter(encoder -> encoder.view().equals(view))
                .findFirst()
                .orElse(null);
    }

    @Override
    public Sender open(long microBatch, int lane) {
        OutputWriter writer = new OutputWriter(right.at(microBatch), lane);
        return new Sender() {
            @Override
            public void send(String view, List<RowChange> changes) {
                for (Destination output : outputs) {
                    if (output.encoder().view().equals(view)) {
                        writer.send(output, changes);
                    }
                }
            }

            @Override
            public Map<String, String> finish() {
                return writer.finish();
            }
        };
    }
}
