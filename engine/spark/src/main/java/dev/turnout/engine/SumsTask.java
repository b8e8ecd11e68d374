package dev.turnout.engine;

import dev.turnout.core.Emitter;
import dev.turnout.core.flow.Combiner;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.Keyed;
import dev.turnout.core.flow.Revision;
import dev.turnout.core.flow.Sum;
import dev.turnout.core.plan.Horizon;
import dev.turnout.engine.pages.Page;
import dev.turnout.engine.pages.PageReader;
import dev.turnout.engine.pages.PageWriter;
import java.util.Iterator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * One task of a batch run's way from whole entities to whole sums. An operator's sum goes to the step of its level. All
 * others, and what is left as an operator's state, go to the last step.
 */
final class SumsTask extends Emitter<Page> {
    private final Flow flow;
    private final Combiner combiner;
    private final PageWriter output;
    private final int last;
    private final Supplier<@Nullable Revision> revisions;
    private final @Nullable PageReader input;
    private boolean drained;

    /** The first step, which turns each entity into what it contributes. */
    SumsTask(Flow flow, int partitions, Horizon horizon, Iterator<Tuple2<String, byte[]>> wholes) {
        this.flow = flow;
        combiner = new Combiner(flow);
        output = new PageWriter(partitions, this::emit);
        last = flow.plan().lastLevel();
        input = null;
        revisions = () -> {
            Tuple2<String, byte[]> whole = wholes.hasNext() ? wholes.next() : null;
            return whole == null ? null : flow.contributionOf(whole._1(), whole._2(), horizon);
        };
    }

    /** The step of a level of operators. */
    SumsTask(Flow flow, int partitions, int level, Iterator<Tuple2<Long, byte[]>> pages) {
        this.flow = flow;
        combiner = new Combiner(flow);
        output = new PageWriter(partitions, this::emit);
        last = flow.plan().lastLevel();
        PageReader reader = new PageReader(pages, level);
        input = reader;
        revisions = () -> operate(reader.group());
    }

    private @Nullable Revision operate(PageReader.@Nullable Group group) {
        if (group == null) {
            return null;
        }
        Sum whole = Sum.merge(group.values());
        if (!whole.tally().isZero()) {
            output.add(last, new Keyed(group.key(), whole.toBytes()));
        }
        return flow.operate(group.key(), whole);
    }

    @Override
    protected boolean advance() {
        if (drained) {
            return input != null && input.passOn(this::emit);
        }
        Revision revision = revisions.get();
        if (revision != null) {
            combiner.add(revision);
        }
        if (revision == null || combiner.isFull()) {
            combiner.drain()
                    .forEachRemaining(
                            sum -> output.add(flow.isOperators(sum.key()) ? flow.levelOf(sum.key()) : last, sum));
        }
        if (revision == null) {
            output.flush();
            drained = true;
        }
        return true;
    }
}
