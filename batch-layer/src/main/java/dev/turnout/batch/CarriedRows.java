package dev.turnout.batch;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.core.Waiting;
import dev.turnout.core.flow.RowChange;
import dev.turnout.core.isolation.Outage;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.engine.Connector;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.cassandra.ViewWriter;
import dev.turnout.storage.cassandra.Writes;
import dev.turnout.storage.control.Lease;
import dev.turnout.storage.control.ProgressNotes;
import dev.turnout.storage.control.Report;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Layer;
import dev.turnout.storage.handover.Progress;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Copies the last rows of the views that are set aside into a new generation, so that they stay served. */
record CarriedRows(BatchLayer.Context context, Generation from, Generation to) {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    /** The shapes of a generation's views, with those that are set aside as their rows have them. */
    static List<ViewShape> shapes(List<ViewShape> planned, @Nullable Generation serving, List<Outage> aside) {
        return planned.stream()
                .map(shape -> serving == null || aside.stream().noneMatch(outage -> outage.holds(shape.name()))
                        ? shape
                        : serving.publicViews().stream()
                                .filter(old -> old.name().equals(shape.name()))
                                .findFirst()
                                .orElse(shape))
                .toList();
    }

    void copy(Set<String> views) {
        ViewReader reader = new ViewReader(context.cassandra(), from);
        if (views.isEmpty() || !reader.isSealed()) {
            return;
        }
        awaitStandstill();
        copyRows(context.spark(), new Connector(context.settings().cassandra()), from, to, new HashSet<>(views));
        try (Writes writes = new Writes(context.cassandra())) {
            ViewWriter writer = ViewWriter.batch(context.cassandra(), writes, to);
            reader.eachList(
                    view -> views.contains(Trend.viewOf(view)),
                    (scope, list) -> writer.list(scope.view(), scope.scope(), list));
        }
        reader.requireSealed();
    }

    /** A micro-batch that began before the views were set aside may still be changing them. No later one does. */
    private void awaitStandstill() {
        ProgressNotes progress = new ProgressNotes(context.cassandra());
        long begun = progress.read(from, Progress.Stage.BEGUN)
                .map(Progress::microBatch)
                .orElse(-1L);
        Waiting.until(
                PATIENCE,
                () -> progress.read(from, Progress.Stage.DONE)
                                        .map(Progress::microBatch)
                                        .orElse(-1L)
                                >= begun
                        || !Lease.isHeld(context.cassandra(), Layer.SPEED)
                        || Report.ofLayers(context.cassandra())
                                .get(Layer.SPEED.label())
                                .map(Report::problem)
                                .isPresent());
    }

    /** Each row goes to the table that it came from, so a realtime row still overrides a batch row. */
    private static void copyRows(
            SparkSession spark, Connector connector, Generation from, Generation to, Set<String> views) {
        JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(IntStream.range(0, ViewReader.RANGES).boxed().toList())
                .foreach(range -> {
                    try (Cassandra cassandra = connector.open();
                            Writes writes = new Writes(cassandra)) {
                        ViewWriter batch = ViewWriter.batch(cassandra, writes, to);
                        ViewWriter realtime = ViewWriter.realtime(cassandra, writes, to, 0);
                        new ViewReader(cassandra, from)
                                .stored(range)
                                .filter(stored -> views.contains(
                                        Trend.viewOf(stored.cell().view())))
                                .forEach(stored -> (stored.timestamp() > from.stamp() ? realtime : batch)
                                        .rows(
                                                stored.cell().view(),
                                                stored.cell().scope(),
                                                List.of(new RowChange(
                                                        requireNonNullElse(
                                                                stored.row(),
                                                                new ViewRow(
                                                                        stored.cell()
                                                                                .key(),
                                                                        0,
                                                                        "")),
                                                        stored.row() == null))));
                    }
                });
    }
}
