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

/** Runs a question in Flink or by hand on Spark, in a JVM like Turnout's, and reads what that wrote. */
record Peers(Deployment deployment, int cassandraPort) {

    private static final String EVENT_TIME =
            ", ts AS TO_TIMESTAMP_LTZ(made, 3), WATERMARK FOR ts AS ts - INTERVAL '4' SECOND";

    private interface Run {
        void run(Path scratch) throws IOException;
    }

    Nexmark.Lap flink(Question question, Answers answers) throws IOException {
        return lap("Flink", question, answers, folder -> runFlink(question, folder));
    }

    Nexmark.Lap byHand(Question question, Answers answers) throws IOException {
        return lap("The hand-written query", question, answers, folder -> {
            try (Child spark = deployment.start(
                    ByHandMain.class,
                    List.of(),
                    List.of(deployment.configFile().toString(), question.name(), folder.toString()))) {
                if (spark.status() != 0) {
                    throw new IllegalStateException("Spark failed:\n"
                            + Files.readString(deployment.directory().resolve("pipeline-output.log")));
                }
            }
        });
    }

    /** It starts when its tasks do, and ends with its last row. */
    private Nexmark.Lap lap(String product, Question question, Answers answers, Run run) throws IOException {
        deployment
                .cassandra()
                .alter(
                        "CREATE TABLE IF NOT EXISTS turnout.peer_rows (shard int, row_key text, columns text, PRIMARY KEY (shard, row_key))");
        deployment.cassandra().alter("TRUNCATE turnout.peer_rows");
        long launched = System.currentTimeMillis();
        run.run(Files.createTempDirectory(deployment.directory(), "peer"));
        List<Row> rows = deployment
                .cassandra()
                .execute("SELECT shard, columns, WRITETIME(columns) FROM turnout.peer_rows")
                .all();
        answers.require(
                question,
                product,
                rows.stream().map(row -> String.valueOf(row.getString(1))).filter(row -> !row.isEmpty()));
        var micros = rows.stream().mapToLong(row -> row.getLong(2)).summaryStatistics();
        return new Nexmark.Lap(launched, micros.getMin() / 1000, micros.getMax() / 1000);
    }

    private void runFlink(Question question, Path folder) throws IOException {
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
                        folder.toString(),
                        // A new highest bid replaces a row that has another key.
                        Boolean.toString(question == Question.Q7)),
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
                        question.declared(topic) + (question.flink.contains("DESCRIPTOR(ts)") ? EVENT_TIME : ""),
                        deployment.settings().kafka().bootstrapServers())));
        return script + question.flink;
    }
}
