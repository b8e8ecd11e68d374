package dev.turnout.bench.versus;

import dev.turnout.app.local.Jvm;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The batch layer on a standalone Spark cluster of one worker and of two, each with a one-core executor process. */
record WorkersPart(Match match, int records) {
    void run() {
        try (TurnoutContestant one = on(1);
                TurnoutContestant two = on(2);
                Workload workload = new Workload(one.deployment.settings())) {
            one.deployment.topics().createBuiltIn();
            workload.load(records);
            one.start();
            two.start();
            for (int round = 0; round < match.rounds(); round++) {
                for (TurnoutContestant cluster : List.of(one, two)) {
                    double seconds = cluster.batch().recompute();
                    cluster.requireExact(workload.expected());
                    match.figures().add(name(cluster.equals(one) ? 1 : 2), seconds);
                }
            }
        }
        match.figures().ratio("Speed of two workers over one", name(1), name(2));
    }

    private static String name(int workers) {
        return "Recompute, workers: " + workers + " (s)";
    }

    /** The master and the workers live in the driver's JVM. bench/run gives them an empty SPARK_HOME. */
    private TurnoutContestant on(int workers) {
        Map<String, Object> settings = new HashMap<>();
        settings.putAll(Map.of(
                "spark.master", "local-cluster[" + workers + ",1,1024]",
                "spark.properties.spark.executor.extraClassPath", System.getProperty("java.class.path"),
                "spark.properties.spark.executor.extraJavaOptions", Jvm.pipelineOptions()));
        return new TurnoutContestant(match.deploy("workers_" + workers, "workers", settings), match.profiles());
    }
}
