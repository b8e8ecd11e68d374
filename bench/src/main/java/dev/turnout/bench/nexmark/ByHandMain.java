package dev.turnout.bench.nexmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.settings.SettingsLoader;
import dev.turnout.engine.Connector;
import dev.turnout.engine.Frames;
import dev.turnout.engine.Sparks;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.Writes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.api.java.function.ForeachPartitionFunction;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import scala.Tuple2;

/** Runs a query of {@link ByHand} to the end of its topics, in a session like Turnout's. It writes as the Flink peer does. */
public final class ByHandMain {
    private static final int SHARDS = 8;
    private static final int ROWS_PER_BATCH = 500;
    private static final String INSERT = "INSERT INTO turnout.peer_rows (shard, row_key, columns) VALUES (?, ?, ?)";

    private ByHandMain() {}

    /** Its arguments are a Turnout config file, a question and a folder for the checkpoint. */
    public static void main(String[] arguments) throws TimeoutException {
        Settings settings = Settings.of(SettingsLoader.load(List.of(Path.of(arguments[0])), Map.of()));
        Question question = Question.valueOf(arguments[1]);
        Connector connector = new Connector(settings.cassandra());
        Cassandra cassandra = connector.open();
        Dataset<byte[]> messages = Sparks.session(settings)
                .readStream()
                .format("kafka")
                .options(Frames.kafkaOptions(settings.kafka()))
                .option("subscribe", String.join(",", question.topics))
                .option("startingOffsets", "earliest")
                .option("maxOffsetsPerTrigger", settings.speed().maxRecords())
                .load()
                .select("value")
                .as(Encoders.BINARY());
        ByHand.rows(question, messages)
                .writeStream()
                .option("checkpointLocation", arguments[2])
                .foreachBatch((VoidFunction2<Dataset<Tuple2<Long, byte[]>>, Long>) (rows, microBatch) -> {
                    if (microBatch == 0) {
                        cassandra.execute(INSERT, -1, "started", "");
                    }
                    rows.foreachPartition(
                            (ForeachPartitionFunction<Tuple2<Long, byte[]>>) some -> write(connector, some));
                })
                .start()
                .processAllAvailable();
        System.exit(0);
    }

    private static void write(Connector connector, Iterator<Tuple2<Long, byte[]>> rows) {
        Cassandra cassandra = connector.openUntilTaskEnds();
        PreparedStatement insert = cassandra.prepare(INSERT);
        Map<Integer, List<BoundStatement>> waiting = new HashMap<>();
        try (Writes writes = new Writes(cassandra)) {
            Consumer<List<BoundStatement>> send = batch -> writes.send(batch, System.currentTimeMillis() * 1000);
            rows.forEachRemaining(row -> {
                String text = new String(row._2(), UTF_8);
                String key = text.substring(
                        0, StringUtils.ordinalIndexOf(text, "|", row._1().intValue()));
                int shard = Math.floorMod(key.hashCode(), SHARDS);
                List<BoundStatement> batch = waiting.computeIfAbsent(shard, same -> new ArrayList<>());
                batch.add(insert.bind(shard, key, text));
                if (batch.size() == ROWS_PER_BATCH) {
                    send.accept(batch);
                    waiting.remove(shard);
                }
            });
            waiting.values().forEach(send);
        }
    }
}
