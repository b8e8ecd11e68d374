package dev.turnout.engine.pages;

import java.util.Comparator;
import org.apache.spark.Partitioner;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ShuffledRDD;
import scala.Tuple2;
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
