package dev.turnout.engine.pages;

import dev.turnout.core.flow.Keyed;
import dev.turnout.engine.Frames;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.Partitioner;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.util.collection.ExternalSorter;
import scala.Option;
import scala.Product2;
import scala.Tuple2;
import scala.collection.JavaConverters;
import scala.math.Ordering;
import scala.reflect.ClassTag;

/** Spark's shuffle, for {@link Page}s. */
public final class Shuffles {
    public static final ClassTag<Tuple2<Long, byte[]>> PAGES = ClassTag.apply(Tuple2.class);

    private Shuffles() {}

    /** Each page goes to its partition, and they come sorted by address. The sort spills to disk. */
    public static RDD<Tuple2<Long, byte[]>> of(RDD<Tuple2<Long, byte[]>> pages, int partitions) {
        // With their own class tags, Spark would set up Kryo in every task.
        return new ShuffledRDD<Long, byte[], byte[]>(
                        pages,
                        new ByAddress(partitions),
                        ClassTag.apply(Object.class),
                        ClassTag.apply(Object.class),
                        ClassTag.apply(Object.class))
                .setKeyOrdering(Ordering.comparatorToOrdering(Comparator.<Long>naturalOrder()));
    }

    /** Sorts by key, within a task's share of memory: the rest spills to disk. */
    public static Iterator<Keyed> sorted(List<Iterator<Keyed>> parts) {
        ExternalSorter<String, byte[], byte[]> sorter = sorter(String::compareTo);
        scala.collection.Iterator<Product2<String, byte[]>> all = JavaConverters.asScalaIterator(parts.iterator())
                .flatMap(part -> JavaConverters.asScalaIterator(Frames.<Keyed, Product2<String, byte[]>>map(
                        part, item -> new Tuple2<>(item.key(), item.value()))));
        return Frames.map(
                JavaConverters.asJavaIterator(sorter.insertAllAndUpdateMetrics(all)),
                item -> new Keyed(item._1(), item._2()));
    }

    static <K> ExternalSorter<K, byte[], byte[]> sorter(Comparator<K> order) {
        return new ExternalSorter<>(
                TaskContext.get(),
                Option.empty(),
                Option.empty(),
                Option.apply(Ordering.comparatorToOrdering(order)),
                SparkEnv.get().serializer());
    }

    private static final class ByAddress extends Partitioner {
        private static final long serialVersionUID = 1;
        private final int partitions;

        ByAddress(int partitions) {
            this.partitions = partitions;
        }

        @Override
        public int numPartitions() {
            return partitions;
        }

        @Override
        public int getPartition(Object address) {
            return Page.partitionIn((Long) address);
        }
    }
}
