package dev.turnout.speed.steps;

import dev.turnout.engine.Broadcasts;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.TaskCompletionListener;
import scala.reflect.ClassTag;

/**
 * Lends each task a copy of an object that one thread at a time may use. An executor keeps its copies between tasks:
 * reading a plan anew would take longer than a small micro-batch does.
 */
final class Copies<T> implements Serializable {
    private static final long serialVersionUID = 1;

    private final Broadcast<Shelf<T>> shelf;
    /** Spark deletes the broadcasts inside it once the driver no longer refers to them. */
    private final transient T original;

    private record Shelf<T>(byte[] bytes, Deque<T> idle) implements Serializable {}

    Copies(SparkSession spark, T original) {
        this.original = original;
        ByteBuffer bytes =
                SparkEnv.get().closureSerializer().newInstance().serialize(original, ClassTag.apply(Object.class));
        shelf = Broadcasts.of(
                spark,
                new Shelf<>(
                        org.apache.spark.network.util.JavaUtils.bufferToArray(bytes), new ConcurrentLinkedDeque<T>()));
    }

    /** On the driver. */
    T original() {
        return original;
    }

    /** Until the present task ends. A copy that a task failed with is not used again. */
    T borrow() {
        Shelf<T> own = shelf.value();
        T known = own.idle.pollFirst();
        T copy = known != null
                ? known
                : SparkEnv.get()
                        .closureSerializer()
                        .newInstance()
                        .deserialize(
                                ByteBuffer.wrap(own.bytes),
                                Thread.currentThread().getContextClassLoader(),
                                ClassTag.<T>apply(Object.class));
        TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> {
            if (!task.isFailed() && !task.isInterrupted()) {
                own.idle.addFirst(copy);
            }
        });
        return copy;
    }
}
