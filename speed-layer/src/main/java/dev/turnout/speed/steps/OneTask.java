package dev.turnout.speed.steps;

import dev.turnout.engine.pages.Page;
import dev.turnout.engine.pages.PageShelves;
import java.io.Serializable;
import java.time.Duration;
import org.apache.spark.TaskContext;
import scala.Tuple2;
import scala.collection.JavaConverters;

/**
 * A whole micro-batch in one task, which takes every partition of every step in turn. For a few records, Spark's stages would
 * cost more than the work does, and each would have a transaction of its own. Keys, stores and writes are those of {@link StepRdd}s.
 */
record OneTask(MicroBatch microBatch, int steps)
        implements scala.Function2<TaskContext, scala.collection.Iterator<Tuple2<Long, byte[]>>, Object>, Serializable {
    /** Shared out among the partitions, since with more of them stages gain more. */
    private static final int MOST_RECORDS = 10_000;

    private static final Duration MOST_WORK = Duration.ofSeconds(1);

    /** Whether it suits a micro-batch of so many records, after one whose views and sources took so long. */
    static boolean suits(long records, int partitions, Duration lastWork) {
        return records * partitions <= MOST_RECORDS && lastWork.compareTo(MOST_WORK) <= 0;
    }

    @Override
    public Object apply(TaskContext task, scala.collection.Iterator<Tuple2<Long, byte[]>> read) {
        PageShelves shelves = new PageShelves();
        JavaConverters.asJavaIterator(read).forEachRemaining(page -> shelves.add(new Page(page._1(), page._2())));
        Served served = new Served(microBatch, 0);
        for (int level = 0; level < steps; level++) {
            served.awaitRows();
            for (int partition = 0; partition < served.steps().partitions(); partition++) {
                task.killTaskIfInterrupted();
                new StepTask(served, level, partition, shelves.take(partition, level)).forEachRemaining(shelves::add);
            }
        }
        served.finish();
        if (!shelves.isEmpty()) {
            throw new IllegalStateException("a page is for no step");
        }
        return true;
    }
}
