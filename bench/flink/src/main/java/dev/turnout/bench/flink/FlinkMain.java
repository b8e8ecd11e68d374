package dev.turnout.bench.flink;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.connector.ChangelogMode;

/**
 * Runs one query in streaming mode to the end of its topics. The arguments are a script whose last statement is the
 * query, the number of key columns that the result starts with, Cassandra's port, a keyspace, a scratch folder, and whether an update must retract its old row.
 */
public final class FlinkMain {
    /** What Flink's page on performance tuning advises for aggregations and joins. */
    private static final Map<String, String> TUNING = Map.of(
            "table.exec.mini-batch.enabled", "true",
            "table.exec.mini-batch.allow-latency", "5 s",
            "table.exec.mini-batch.size", "5000",
            "table.optimizer.agg-phase-strategy", "TWO_PHASE",
            "pipeline.object-reuse", "true");

    /** As Turnout's, its state may outgrow the heap, and outlives a crash. */
    private static final Map<String, String> STATE = Map.of(
            "state.backend.type", "rocksdb",
            "taskmanager.memory.managed.size", "1 gb",
            "execution.checkpointing.incremental", "true",
            "execution.checkpointing.interval", "1 min",
            "restart-strategy.type", "none");

    private FlinkMain() {}

    public static void main(String[] arguments) throws Exception {
        Configuration configuration = Configuration.fromMap(TUNING);
        STATE.forEach(configuration::setString);
        configuration.setString("table.local-time-zone", "UTC");
        configuration.setString(
                "execution.checkpointing.dir",
                Path.of(arguments[4], "checkpoints").toUri().toString());
        StreamExecutionEnvironment job = StreamExecutionEnvironment.createLocalEnvironment(configuration);
        StreamTableEnvironment tables = StreamTableEnvironment.create(job);

        List<String> statements =
                List.of(Files.readString(Path.of(arguments[0])).strip().split(";"));
        statements.subList(0, statements.size() - 1).forEach(tables::executeSql);
        Table result = tables.sqlQuery(statements.get(statements.size() - 1));
        tables.toChangelogStream(
                        result,
                        Schema.derived(),
                        Boolean.parseBoolean(arguments[5]) ? ChangelogMode.all() : ChangelogMode.upsert())
                .sinkTo(new CassandraRows(
                        Integer.parseInt(arguments[2]), arguments[3], Integer.parseInt(arguments[1])));
        job.execute();
        System.exit(0);
    }
}
