package dev.turnout.bench.nexmark;

import com.datastax.oss.driver.api.core.cql.Row;
import dev.turnout.app.local.Jvm;
import dev.turnout.bench.Child;
import dev.turnout.bench.Deployment;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs a question in Flink, in a JVM like Turnout's, and reads what it wrote. */
record FlinkPeer(Deployment deployment, int cassandraPort) {
    private static final Map<String, String> COLUMNS = Map.of(
            "person", "id BIGINT, name STRING, city STRING, region STRING",
            "auction", "id BIGINT, seller BIGINT, category INT, made BIGINT, expires BIGINT",
            "bid", "id BIGINT, auction BIGINT, price BIGINT, made BIGINT");
    private static final String EVENT_TIME =
            ", ts AS TO_TIMESTAMP_LTZ(made, 3), WATERMARK FOR ts AS ts - INTERVAL '4' SECOND";

    /** It starts when its tasks do, and ends with its last row. */
    Nexmark.Lap catchUp(Question question, Answers answers) throws IOException {
        deployment
                .cassandra()
                .alter(
                        "CREATE TABLE IF NOT EXISTS turnout.flink_rows (shard int, row_key text, columns text, PRIMARY KEY (shard, row_key))");

        long launched = System.currentTimeMillis();
        run(question);
        List<Row> rows = deployment
                .cassandra()
                .execute("SELECT shard, columns, WRITETIME(columns) FROM turnout.flink_rows")
                .all();
        answers.require(
                question,
                "Flink",
                rows.stream().map(row -> String.valueOf(row.getString(1))).filter(row -> !row.isEmpty()));
        var micros = rows.stream().mapToLong(row -> row.getLong(2)).summaryStatistics();
        return new Nexmark.Lap(launched, micros.getMin() / 1000, micros.getMax() / 1000);
    }

    private void run(Question question) throws IOException {
        Path folder = Files.createTempDirectory(deployment.directory(), "flink");
        Path script = Files.writeString(folder.resolve("query.sql"), script(question));
        Path built = Path.of(System.getProperty("turnout.home"), "bench", "flink", "target");
        Jvm jvm = Jvm.of(
                "dev.turnout.bench.flink.FlinkMain",
                List.of("-Xmx2g", Jvm.pipelineOptions(), "-Djava.io.tmpdir=" + folder),
                List.of(
                        script.toString(),
                        Integer.toString(question.keyColumns),
                        Integer.toString(cassandraPort),
                        deployment.settings().cassandra().keyspace(),
                        folder.toString()),
                folder.resolve("flink.log"));
        String classPath = built.resolve("classes") + File.pathSeparator + Files.readString(built.resolve("classpath"));
        try (Child flink = new Child(new Jvm(classPath, jvm.arguments(), jvm.log())::start)) {
            if (flink.status() != 0) {
                throw new IllegalStateException("Flink failed:\n" + Files.readString(jvm.log()));
            }
        }
    }

    /** The topics are read as bounded, so that the last mini-batch and the last windows need not wait. */
    private String script(Question question) {
        StringBuilder script = new StringBuilder();
        question.topics.forEach(topic -> script.append("""
                CREATE TABLE %s (%s) WITH ('connector' = 'kafka', 'topic' = '%1$s', 'format' = 'json',
                  'properties.bootstrap.servers' = '%s', 'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset');
                """.formatted(
                        topic,
                        COLUMNS.get(topic) + (question == Question.Q5 ? EVENT_TIME : ""),
                        deployment.settings().kafka().bootstrapServers())));
        return script + question.flink;
    }
}
