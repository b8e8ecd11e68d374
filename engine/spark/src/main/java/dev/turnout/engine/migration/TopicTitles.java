package dev.turnout.engine.migration;

import dev.turnout.engine.Snapshot;
import dev.turnout.storage.control.Ownership;
import dev.turnout.storage.control.TopicLedger;
import dev.turnout.storage.handover.Generation;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Releases up to state format 3 put no mark on the records of their output topics. So the first batch run after the
 * upgrade takes a title to each topic that such a release was set to write, as far as it reaches then.
 */
public final class TopicTitles {
    private TopicTitles() {}

    /**
     * Records as ours the topics that an earlier release wrote.
     *
     * @param viewTopics gives the topics of all views that have ever been defined */
    public static void adopt(
            SparkSession spark, Ownership ownership, @Nullable Generation serving, Supplier<Set<String>> viewTopics) {
        if (serving == null || serving.nodeStarts() != null) {
            return;
        }
        Set<String> topics = new TreeSet<>(viewTopics.get());
        new Snapshot(spark, ownership.settings(), serving.number())
                .manifest()
                .ifPresent(manifest ->
                        topics.addAll(manifest.definitions().outputs().values()));

        Map<String, TopicLedger.Title> titles = new TreeMap<>();
        topics.forEach(topic -> ownership.adopting(topic).ifPresent(title -> titles.put(topic, title)));
        TopicLedger.register(ownership.cassandra()).update(ledger -> titles.forEach(ledger.titles::putIfAbsent));
    }
}
