package dev.turnout.speed.steps;

import dev.turnout.core.Emitter;
import dev.turnout.core.flow.Combiner;
import dev.turnout.core.flow.Cost;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.Meter;
import dev.turnout.core.view.Cell;
import dev.turnout.engine.pages.Page;
import dev.turnout.engine.pages.PageReader;
import dev.turnout.engine.pages.PageWriter;
import java.util.Iterator;
import java.util.Map;
import scala.Tuple2;

/**
 * One partition of one stateful step, as a task of its own or as part of {@link OneTask}. It takes each key of its level through the flow, writes the rows and lists that
 * change, and gives the pages for later levels.
 */
final class StepTask extends Emitter<Page> {
    private final MicroBatch microBatch;

    private final Steps steps;
    private final Flow flow;
    private final Meter meter;
    private final PageReader input;
    private final PageWriter output;
    private final KeyState state;
    private final Combiner combiner;
    private final Served served;
    private boolean committed;

    StepTask(Served served, int level, int partition, Iterator<Tuple2<Long, byte[]>> pages) {
        this.served = served;
        microBatch = served.microBatch();
        steps = served.steps();
        flow = steps.flow();
        meter = flow.meter();
        meter.timeAll();
        input = new PageReader(pages, level);
        output = new PageWriter(steps.partitions(), this::emit);
        combiner = new Combiner(flow);
        served.begin(level, output);
        state = steps.open(microBatch, level, partition);
        input.bucket(Page.INITIAL)
                .forEachRemaining(
                        entry -> state.add(flow.stateKey(entry.key()), entry.value(), flow.ownerOf(entry.key())));
    }

    @Override
    protected boolean advance() {
        if (committed) {
            return input.passOn(this::emit);
        }
        PageReader.Group group = input.group();
        if (group == null) {
            commit();
        } else {
            step(group);
        }
        return true;
    }

    private void step(PageReader.Group group) {
        String key = group.key();
        String owner = flow.ownerOf(key);
        meter.switchTo(meter.of(owner));
        state.at(flow.stateKey(key), owner);
        if (steps.keys().revises(key)) {
            combiner.add(steps.keys().revise(key, group.values(), state));
            if (combiner.isFull()) {
                drain();
            }
        } else if (Cell.isScopeId(key)) {
            Cell scope = Cell.of(key);
            steps.scopes()
                    .rank(scope, group.values(), state, microBatch.number(), rows -> served.scan(scope, rows))
                    .ifPresent(list -> served.list(scope, list));
        } else {
            boolean added = state.get() == null;
            steps.keys()
                    .row(Cell.of(key), group.values(), state)
                    .forEach((cell, change) -> served.row(cell, change, added));
        }
    }

    private void drain() {
        combiner.drain().forEachRemaining(sum -> output.add(flow.levelOf(sum.key()), sum));
    }

    private void commit() {
        drain();
        served.send(input.bucket(Page.LETTERS));
        output.flush();
        meter.switchTo(null);
        Map<String, Cost> costs = meter.take();
        state.commit(microBatch.leftBehind())
                .forEach((owner, bytes) -> costs.merge(owner, Cost.ofState(bytes), Cost::plus));
        microBatch.reports().add(new TaskReport(costs, Map.of()));
        committed = true;
    }
}
