package dev.turnout.speed.steps;

import dev.turnout.core.Emitter;
import dev.turnout.engine.pages.Shuffles;
import java.util.Iterator;
import java.util.function.IntFunction;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import scala.Tuple2;
import scala.collection.JavaConverters;
import scala.collection.Seq;

/** One stateful step of a micro-batch: a shuffle of pages, and a {@link StepTask} for each partition. */
final class StepRdd extends RDD<Tuple2<Long, byte[]>> {
    private static final long serialVersionUID = 1;

    private final MicroBatch microBatch;
    private final int level;
    private final transient IntFunction<Seq<String>> executors;

    /** @param executors gives the one that has a partition's state loaded, if any has */
    StepRdd(RDD<Tuple2<Long, byte[]>> input, MicroBatch microBatch, int level, IntFunction<Seq<String>> executors) {
        super(Shuffles.of(input, microBatch.steps().original().partitions()), Shuffles.PAGES);
        this.microBatch = microBatch;
        this.level = level;
        this.executors = executors;
    }

    @Override
    public Partition[] getPartitions() {
        return firstParent(Shuffles.PAGES).partitions();
    }

    @Override
    public Seq<String> getPreferredLocations(Partition partition) {
        return executors.apply(partition.index());
    }

    @Override
    public scala.collection.Iterator<Tuple2<Long, byte[]>> compute(Partition partition, TaskContext task) {
        Iterator<Tuple2<Long, byte[]>> input =
                JavaConverters.asJavaIterator(firstParent(Shuffles.PAGES).iterator(partition, task));
        Served served = new Served(microBatch, partition.index());
        StepTask step = new StepTask(served, level, partition.index(), input);
        return JavaConverters.asScalaIterator(new Emitter<>() {
            @Override
            protected boolean advance() {
                if (step.hasNext()) {
                    emit(step.next().toTuple());
                    return true;
                }
                served.finish();
                return false;
            }
        });
    }
}
