package dev.turnout.speed.steps;

import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.io.Input;
import dev.turnout.core.Wire;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.Keyed;
import dev.turnout.core.flow.ListChange;
import dev.turnout.core.flow.RowChange;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.engine.RowWriter;
import dev.turnout.engine.pages.PageWriter;
import dev.turnout.engine.pages.Shuffles;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.RankTable;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.cassandra.ViewWriter;
import dev.turnout.storage.cassandra.Writes;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one task writes for readers: rows, lists, the public tables and the output topics. */
final class Served {
    private final Steps steps;
    private final MicroBatch microBatch;

    private final Cassandra cassandra;
    private final Writes writes;
    private final ViewWriter writer;
    private final RowWriter rows;
    private final TopicSink.Sender topics;

    private int level;
    private @Nullable PageWriter onward;

    /** @param lane no two tasks that run at once have the same */
    Served(MicroBatch microBatch, int lane) {
        this.microBatch = microBatch;
        steps = microBatch.steps().borrow();
        cassandra = steps.connector().openUntilTaskEnds();
        writes = new Writes(cassandra);
        writer = ViewWriter.realtime(cassandra, writes, steps.generation(), microBatch.number());
        rows = new RowWriter(writer, this::passOn);
        topics = steps.topics().open(microBatch.number(), lane);
    }

    MicroBatch microBatch() {
        return microBatch;
    }

    /** The task's own copy. */
    Steps steps() {
        return steps;
    }

    /** What later steps must know of the rows that follow goes to these pages. */
    void begin(int itsLevel, PageWriter pages) {
        level = itsLevel;
        onward = pages;
    }

    void row(Cell cell, RowChange change, boolean mayBeNew) {
        rows.add(cell, change, mayBeNew);
    }

    private void passOn(Cell scope, List<RowChange> changes, int added) {
        Flow flow = steps.flow();
        PageWriter pages = requireNonNull(onward);
        flow.meter().of(flow.plan().ownerOf(scope.view())).wrote(changes.size());
        steps.scopes()
                .candidates(scope, changes, added)
                .forEach(candidates -> pages.add(flow.levelOf(candidates.key()), candidates));
        RowEncoder encoder = scope.scope().equals(Scopes.WORLD) ? steps.topics().encoderOf(scope.view()) : null;
        if (encoder == null) {
            return;
        }
        if (encoder.place(changes.get(0).key()) == null) {
            topics.send(scope.view(), changes);
            return;
        }
        // A stream's rows go on to the task of the partition that their messages came from, to be put back in order.
        for (RowChange change : changes) {
            RowEncoder.Place place = requireNonNull(encoder.place(change.key()));
            // Where a row's ROWTIME has changed, its withdrawal must come before its new record.
            String order = place.partition() + " " + place.order() + (change.withdrawn() ? " 0" : " 1");
            pages.addLetter(
                    level + 1,
                    scope.view().hashCode() + place.partition(),
                    new Keyed(scope.view() + ViewShape.SEPARATOR + order, Wire.bytes(change::write)));
        }
    }

    /** Every row of a scope. The step before has written this micro-batch's. */
    void scan(Cell scope, Consumer<ViewRow> out) {
        ViewReader reader = new ViewReader(cassandra, steps.generation());
        reader.scan(scope.view(), scope.scope(), out);
        reader.requireSealed();
    }

    void list(Cell scope, ListChange list) {
        writer.list(scope.view(), scope.scope(), list.value());
        if (microBatch.number() < microBatch.publishingFrom()) {
            return;
        }
        // Only a list that we published ourselves is known to be in the table.
        BitSet ranks = list.since() >= microBatch.publishingFrom() ? list.ranks() : null;
        for (ViewShape view : steps.generation().publicViews()) {
            if (view.name().equals(scope.view())) {
                new RankTable(cassandra, view)
                        .write(
                                writes,
                                scope.scope(),
                                ranks,
                                list.rows(),
                                steps.generation().timestampOf(microBatch.number()));
            }
        }
    }

    /** Sends what waits, and the rows of streams, without waiting for either. */
    void send(Iterator<Keyed> letters) {
        rows.send();
        writes.dispatch();
        if (letters.hasNext()) {
            Shuffles.sorted(List.of(letters))
                    .forEachRemaining(letter ->
                            topics.send(Cell.viewIn(letter.key()), List.of(RowChange.read(new Input(letter.value())))));
        }
    }

    /** A level must end with this or with {@link #finish}, so that no list is ahead of its rows. */
    void awaitRows() {
        rows.finish();
    }

    /** Waits until all is written, and reports each topic that lacks a row. */
    void finish() {
        Map<String, String> failures = topics.finish();
        awaitRows();
        microBatch.reports().add(new TaskReport(Map.of(), failures));
    }
}
