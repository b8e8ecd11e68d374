package dev.turnout.bench.versus;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import dev.turnout.app.Main;
import dev.turnout.app.run.BatchJob;
import dev.turnout.bench.Buckets;
import dev.turnout.bench.Deployment;
import dev.turnout.bench.Replay;
import dev.turnout.core.view.Trend;
import dev.turnout.recount.Tables;
import dev.turnout.serving.Query;
import dev.turnout.storage.cassandra.Schema;
import dev.turnout.storage.control.BatchRequests;
import dev.turnout.storage.handover.Control;
import dev.turnout.storage.handover.Generation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turnout, with all its layers in one process. */
final class TurnoutContestant extends Contestant {
    /** The seconds that a batch run took to build its generation, and those until that was served. */
    record Batch(double recompute, double handOver) {}

    TurnoutContestant(Deployment deployment, @Nullable Path profiles) {
        super(deployment, profiles);
    }

    @Override
    String product() {
        return "Turnout";
    }

    @Override
    void start() {
        if (Schema.exists(deployment.cassandra())) {
            truncate("leases");
        }
        run();
        awaitServed();
    }

    void run(String... arguments) {
        launch(Main.class, deployment.command("run", arguments).toArray(String[]::new));
    }

    /** The batch layer would archive, so it stays off. */
    @Override
    CatchUp catchUp() {
        stop();
        Replay replay = new Replay(deployment);
        replay.prepare();
        long launched = System.currentTimeMillis();
        run("--only", "speed");
        Replay.Span span = replay.await();
        return new CatchUp(launched, span.started(), span.finished(), span.steps());
    }

    /** Asks for a batch run, and follows it. */
    Batch batch() {
        return batch(false);
    }

    Batch batch(boolean full) {
        long served = requireNonNull(deployment.serving().control().serving()).number();
        long ticket = new BatchRequests(deployment.cassandra()).request(false, full);
        Generation built = deployment.awaitValue("the batch run", () -> {
            Control control = deployment.serving().control();
            return Optional.ofNullable(
                    control.handOver().ready() != null
                            ? control.handOver().ready()
                            : control.handOver().isServing(served) ? null : control.serving());
        });
        long ready = System.currentTimeMillis();
        new BatchJob(deployment.settings(), deployment.cassandra(), false).await(ticket);
        return new Batch((ready - built.startedAt()) / 1e3, (System.currentTimeMillis() - ready) / 1e3);
    }

    @Override
    void awaitServed() {
        deployment.awaitServed();
    }

    @Override
    long read(String view, String scope, String key) {
        if (view.contains("@")) {
            long end = (Trend.period(view) + 1) * Duration.ofHours(1).toMillis();
            return deployment
                    .query(new Query(
                            view.substring(0, view.indexOf('@')), scope, null, 1, "1h", false, false, end, false))
                    .stream()
                    .mapToLong(row -> row.path("count").asLong())
                    .sum();
        }
        Row row = deployment
                .cassandra()
                .execute(
                        "SELECT %s FROM turnout.top_%s WHERE scope = ? LIMIT 1"
                                .formatted(view.equals("events") ? "rsvps_count" : "count", view),
                        scope)
                .one();
        return row == null ? 0 : row.getLong(0);
    }

    @Override
    List<String> differences(Tables expected) {
        List<String> differences = new ArrayList<>(deployment.differences(expected, VIEWS));
        if (keepsAll()) {
            differences.addAll(deployment.differences(expected, List.of("keywords")));
            differences.addAll(new Buckets(deployment, expected).differences(scope -> true));
        }
        return differences;
    }
}
