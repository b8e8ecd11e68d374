package dev.turnout.batch;

import static java.util.stream.Collectors.joining;

import dev.turnout.core.Digest;
import dev.turnout.core.record.Envelope;
import dev.turnout.engine.Broadcasts;
import dev.turnout.engine.Folder;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/**
 * The messages that {@code forget --from} has named, in lists beside the master dataset. A list holds their positions
 * alone, since the condition that found them may itself be what is to be forgotten. Lists are only ever added.
 */
public final class ErasedMessages {
    private final Folder lists;
    private final Folder done;

    /** Where a message was. It is one line of a list. */
    public record Position(String topic, int epoch, int partition, long offset) {
        public static Position of(Envelope message) {
            return new Position(message.topic(), message.epoch(), message.partition(), message.offset());
        }

        /** Stands for every message of one incarnation of a topic. */
        static Position allOf(String topic, int epoch) {
            return new Position(topic, epoch, -1, -1);
        }

        static Position parse(String line) {
            String[] parts = line.split(" ", -1);
            return new Position(
                    parts[0], Integer.parseInt(parts[1]), Integer.parseInt(parts[2]), Long.parseLong(parts[3]));
        }

        String line() {
            return topic + " " + epoch + " " + partition + " " + offset;
        }
    }

    public ErasedMessages(Folder master) {
        lists = master.resolve("forgotten-messages");
        done = master.resolve("erased-messages");
    }

    /** Has the next batch run erase them, and returns the name of their list. */
    public String add(Collection<Position> messages) {
        String text = messages.stream()
                .map(position -> position.line() + "\n")
                .sorted()
                .collect(joining());
        String name = Digest.hex(text) + ".txt";
        if (!lists.resolve(name).exists()) {
            lists.write(name, text);
        }
        return name;
    }

    public Set<String> all() {
        return names(lists);
    }

    /** The lists whose messages are no longer in the master dataset. */
    public Set<String> erased() {
        return names(done);
    }

    Set<String> pending() {
        Set<String> pending = all();
        pending.removeAll(erased());
        return pending;
    }

    void markErased(String list) {
        if (!done.resolve(list).exists()) {
            done.write(list, "");
        }
    }

    List<Position> read(Collection<String> names) {
        return names.stream()
                .flatMap(name -> lists.read(name).orElseThrow().lines())
                .map(Position::parse)
                .toList();
    }

    /** Whether a record is one of these. */
    static Column isAmong(SparkSession spark, Collection<Position> positions) {
        if (positions.isEmpty()) {
            return functions.lit(false);
        }
        Broadcast<Set<String>> lines = Broadcasts.of(
                spark, positions.stream().map(Position::line).collect(Collectors.toCollection(HashSet::new)));
        return functions
                .udf(
                        (org.apache.spark.sql.api.java.UDF1<String, Boolean>)
                                line -> lines.value().contains(line)
                                        || lines.value()
                                                .contains(line.substring(0, line.indexOf(' ', line.indexOf(' ') + 1))
                                                        + " -1 -1"),
                        DataTypes.BooleanType)
                .apply(functions.expr("concat_ws(' ', topic, epoch, partition, offset)"));
    }

    private static Set<String> names(Folder folder) {
        return folder.names().stream()
                .filter(name -> name.matches("\\p{XDigit}+\\.txt"))
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
