package dev.turnout.bench.versus;

import static java.util.Objects.requireNonNull;

import dev.turnout.bench.Child;
import dev.turnout.bench.Deployment;
import dev.turnout.recount.Tables;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A process that keeps the views in Cassandra. */
abstract class Contestant implements AutoCloseable {
    /** The views that every contestant keeps. */
    static final List<String> VIEWS = List.of("events", "countries", "cities", "topics", "hashtags");

    final Deployment deployment;
    private final @Nullable Path profiles;
    private @Nullable Child process;

    /** From the first record read, and from the launch of the process, to the last row written. {@code steps} are the micro-batches. */
    record CatchUp(double seconds, double sinceLaunch, List<Long> steps) {
        CatchUp(long launched, long started, long finished, List<Long> steps) {
            this((finished - started) / 1e3, (finished - launched) / 1e3, steps);
        }
    }

    /** @param profiles the folder for JFR recordings, if any are wanted */
    Contestant(Deployment deployment, @Nullable Path profiles) {
        this.deployment = deployment;
        this.profiles = profiles;
    }

    abstract String product();

    /** Whether it also keeps keywords and trend buckets, as Turnout does by default. */
    final boolean keepsAll() {
        return deployment.settings().without().isEmpty();
    }

    final String name() {
        return product() + (keepsAll() ? " with all views" : " with five views");
    }

    /** Starts it, and returns when it waits for records. */
    abstract void start();

    /** Starts it with no state and no rows, and returns when it has written all that the topics hold. */
    abstract CatchUp catchUp();

    abstract void awaitServed();

    /** The ranking measure of the one row in a scope, read as a dashboard would; 0 without it. A view may be {@code NAME@HOUR}. */
    abstract long read(String view, String scope, String key);

    abstract List<String> differences(Tables expected);

    /** No figure counts without it. */
    final void requireExact(Tables expected) {
        awaitServed();
        List<String> differences = differences(expected);
        if (!differences.isEmpty()) {
            throw new IllegalStateException(name() + " differs from the recount: " + differences.get(0));
        }
    }

    final void launch(Class<?> program, String... arguments) {
        stop();
        process = deployment.start(program, profiles == null ? List.of() : Child.RECORDING, List.of(arguments));
    }

    final Child process() {
        return requireNonNull(process);
    }

    final void stop() {
        if (process != null) {
            if (profiles != null) {
                process.signal("CONT");
                process.ask("JFR.dump filename="
                        + profiles.resolve(name().replace(' ', '-') + "-"
                                + process.process().pid() + ".jfr"));
            }
            process.close();
        }
        process = null;
    }

    final void truncate(String... tables) {
        Stream.of(tables).forEach(table -> deployment.cassandra().alter("TRUNCATE turnout." + table));
    }

    @Override
    public void close() {
        stop();
        deployment.close();
    }
}
