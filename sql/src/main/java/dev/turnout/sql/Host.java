package dev.turnout.sql;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.control.Costs;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What a script needs from whoever runs it: a pipeline, or {@code report}, which keeps everything in memory. */
public interface Host {
    Catalogue catalogue();

    /** Applies the change to the latest catalogue. It may be run again, if someone else came first. */
    void update(Consumer<Catalogue> change);

    /** The sources and views in Java. */
    Plan java();

    boolean hasTopic(String name);

    /** How many partitions each topic has. */
    Map<String, Integer> topics();

    /** Whether every record of a topic is one that Turnout wrote. */
    boolean isOurs(String topic);

    /** Deletes a topic that the catalogue no longer names, with its history. */
    void deleteTopic(String name);

    /** Up to so many of the first messages that Kafka has of a topic. */
    List<Envelope> earliest(String topic, int count);

    /** Whether a view may write to its topic, which it may not if another program has. */
    boolean isFree(RowEncoder view);

    /** Does nothing if it exists. */
    void createTopic(String name, Map<String, String> config, int partitions, int replicas);

    void send(List<Outgoing> messages);

    /** Reads all that a topic has ever held, or at least each key's last message in each partition, in any order. */
    void read(String topic, Consumer<Envelope> out);

    /** Up to so many of the last messages in each partition of a topic; none if it does not exist. */
    List<Envelope> latest(String topic, int count);

    /** What the views have cost a running pipeline. */
    default Costs costs() {
        return new Costs(Map.of());
    }

    void say(String message);

    void print(List<String> columns, List<ObjectNode> rows);

    /** Prints a view, once the catalogue as it is now is served, with all that its topics hold. */
    void printView(String name, int limit);

    /** Runs a query once, and prints its rows. */
    void select(OneOff query);
}
