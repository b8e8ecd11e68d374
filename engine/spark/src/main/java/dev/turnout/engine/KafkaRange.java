package dev.turnout.engine;

import dev.turnout.core.Json;
import dev.turnout.core.settings.Settings;
import dev.turnout.storage.kafka.Cut;
import dev.turnout.storage.kafka.Offsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Reads a part of the log in a batch job. */
public final class KafkaRange {
    private KafkaRange() {}

    /** The records from one point to another. */
    public static Dataset<Row> read(SparkSession spark, Settings settings, Cut cut, Offsets from, Offsets to) {
        Map<TopicPartition, Long> ends = to.byPartition();
        ends.entrySet().removeIf(end -> end.getValue() <= from.at(end.getKey()));
        if (ends.isEmpty()) {
            return spark.createDataFrame(List.<Row>of(), Frames.RECORDS);
        }
        Offsets range = Offsets.of(ends);
        Map<String, Set<Integer>> partitions = new TreeMap<>();
        range.topics().forEach((topic, offsets) -> partitions.put(topic, offsets.keySet()));
        // Short tasks, so that on a cluster a micro-batch never waits long for a core.
        long tasks = Math.min(1000, from.behind(range) / 50_000 + 1);
        return Frames.records(
                spark.read()
                        .format("kafka")
                        .options(Frames.kafkaOptions(settings.kafka()))
                        .option("assign", Json.write(partitions))
                        .option("minPartitions", tasks)
                        .option("includeHeaders", true)
                        .option("startingOffsets", from.forPartitionsOf(range).toSparkJson())
                        .option("endingOffsets", range.toSparkJson())
                        .load(),
                cut);
    }
}
