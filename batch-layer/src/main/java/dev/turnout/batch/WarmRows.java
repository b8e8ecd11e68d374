package dev.turnout.batch;

import dev.turnout.core.Emitter;
import dev.turnout.core.flow.Flow;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.spark.util.CollectionAccumulator;
import scala.Tuple2;

/** The rows that go into the speed layer's initial state. It adds up the size of the others, by source or view. */
final class WarmRows extends Emitter<Tuple2<String, byte[]>> {
    private final Iterator<Tuple2<String, byte[]>> rows;
    private final Flow flow;
    private final Test isCold;
    private final CollectionAccumulator<Map<String, Long>> leftOut;
    private final Map<String, Long> sizes = new HashMap<>();

    interface Test extends Predicate<Tuple2<String, byte[]>>, Serializable {}

    WarmRows(
            Iterator<Tuple2<String, byte[]>> rows,
            Flow flow,
            Test isCold,
            CollectionAccumulator<Map<String, Long>> leftOut) {
        this.rows = rows;
        this.flow = flow;
        this.isCold = isCold;
        this.leftOut = leftOut;
    }

    @Override
    protected boolean advance() {
        if (!rows.hasNext()) {
            if (!sizes.isEmpty()) {
                leftOut.add(sizes);
            }
            return false;
        }
        Tuple2<String, byte[]> row = rows.next();
        if (isCold.test(row)) {
            sizes.merge(flow.ownerOf(row._1()), (long) row._1().length() + row._2().length, Long::sum);
        } else {
            emit(row);
        }
        return true;
    }
}
