package dev.turnout.bench;

import static java.util.Objects.requireNonNull;

import dev.turnout.core.view.ViewShape;
import dev.turnout.storage.cassandra.ViewWriter;
import dev.turnout.storage.control.ProgressNotes;
import dev.turnout.storage.control.TopicLedger;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Progress;
import dev.turnout.storage.kafka.Offsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Times a speed layer that reads its topics from the cut. The serving generation must be from before the backlog. */
public record Replay(Deployment deployment) {
    /** From the start of the first micro-batch to the end of the last, in epoch milliseconds, and how many each took. */
    public record Span(long started, long finished, List<Long> steps) {}

    /** Takes away all that the speed layer has done. It must not be running. */
    public void prepare() {
        Generation generation = generation();
        Stream.concat(
                        Stream.of(
                                generation.tables().name("realtimeview"),
                                generation.tables().name("leaders"),
                                "notes",
                                "leases"),
                        generation.publicViews().stream().map(ViewShape::topTable))
                .forEach(table -> deployment.cassandra().alter("TRUNCATE turnout." + table));
        ViewWriter.seal(deployment.cassandra(), generation);
        // A topic that kept the last round's rows would first be reconciled with its empty view.
        TopicLedger.register(deployment.cassandra()).read().titles.keySet().forEach(deployment.topics()::delete);
        FileUtils.deleteQuietly(Path.of(
                        deployment.settings().storage().checkpoints(),
                        "generation-" + generation.number(),
                        "checkpoint")
                .toFile());
    }

    public Span await() {
        Offsets ends = deployment.topics().ends(generation().topics());
        long started =
                await(Progress.Stage.BEGUN, begun -> begun.microBatch() == 0).at();
        List<Long> steps = new ArrayList<>();
        for (long last = started; ; ) {
            long since = last;
            Progress done = await(Progress.Stage.DONE, next -> next.at() > since);
            steps.add(done.at() - last);
            last = done.at();
            if (done.offsets().covers(ends)) {
                return new Span(started, last, steps);
            }
        }
    }

    private Progress await(Progress.Stage stage, Predicate<Progress> condition) {
        Generation generation = generation();
        return deployment.awaitValue("the speed layer", () -> new ProgressNotes(deployment.cassandra())
                .read(generation, stage)
                .filter(condition));
    }

    private Generation generation() {
        return requireNonNull(deployment.serving().control().serving());
    }
}
