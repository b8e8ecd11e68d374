package dev.turnout.app.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.UsageException;
import dev.turnout.core.settings.Settings;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.spark.launcher.JavaModuleOptions;
import org.jspecify.annotations.Nullable;

/**
 * Runs queries over history in a JVM of their own, one at a time. Spark cannot bound a query's memory, or stop one
 * inside a function, so within the pipeline's JVM any query could take the pipeline down.
 */
final class ConsoleProcess implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration IDLE = Duration.ofMinutes(30);
    private static final int MOST_WAITING = 8;

    private final Settings settings;
    private final Lock turn = new ReentrantLock(true);
    private final Semaphore places = new Semaphore(MOST_WAITING);
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(task -> {
        Thread thread = new Thread(task, "console");
        thread.setDaemon(true);
        return thread;
    });
    private volatile @Nullable Running running;
    private @Nullable Future<?> end;

    private record Running(Process process, ObjectOutputStream queries, BufferedReader answers) {}

    ConsoleProcess(Settings settings) {
        this.settings = settings;
    }

    String select(String query, int mostRows) {
        if (!places.tryAcquire()) {
            throw new TurnoutException(MOST_WAITING + " queries over history are waiting: try again");
        }
        turn.lock();
        try {
            Running known = running;
            Running child =
                    known != null && end != null && end.cancel(false) && known.process.isAlive() ? known : start();
            Future<?> deadline =
                    timer.schedule(child.process::destroyForcibly, PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
            child.queries.writeObject(query);
            child.queries.writeObject(mostRows);
            child.queries.flush();
            String answer = child.answers.readLine();
            boolean inTime = deadline.cancel(false);
            end = timer.schedule(child.process::destroy, IDLE.toMillis(), TimeUnit.MILLISECONDS);
            if (answer == null) {
                running = null;
                throw new UsageException(
                        inTime
                                ? "the query ended its process, most likely by needing more than 1 GiB of memory: turnout sql can be given more"
                                : "the query ran past the limit of " + PATIENCE.toMinutes()
                                        + " minutes: turnout sql has none");
            }
            if (answer.startsWith("{\"error\"")) {
                throw new UsageException(Json.object(answer).path("error").asText());
            }
            return answer;
        } catch (IOException e) {
            throw new TurnoutException("cannot run the query: " + TurnoutException.describe(e), e);
        } finally {
            turn.unlock();
            places.release();
        }
    }

    /** Under spark-submit, Turnout's own jar is not on the JVM's class path. The settings hold secrets, so they go by pipe. */
    private Running start() throws IOException {
        String own = Path.of(URI.create(ConsoleMain.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toString()))
                .toString();
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:ReservedCodeCacheSize=200m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+DisplayVMOutputToStderr",
                "-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir")));
        command.addAll(List.of(JavaModuleOptions.defaultModuleOptions().split(" ")));
        command.add(ConsoleMain.class.getName());
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path") + File.pathSeparator + own);
        Process process = builder.start();
        Running child =
                new Running(process, new ObjectOutputStream(process.getOutputStream()), process.inputReader(UTF_8));
        running = child;
        Map<String, String> properties = new HashMap<>(Map.of("spark.master", "local[2]"));
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith("spark.hadoop."))
                .forEach(name -> properties.put(name, System.getProperty(name)));
        child.queries.writeObject(settings.source().get());
        child.queries.writeObject(properties);
        child.queries.flush();
        // It answers once Spark has started, which is no part of a query's time.
        Future<?> deadline = timer.schedule(process::destroyForcibly, 3 * PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        String ready = child.answers.readLine();
        deadline.cancel(false);
        if (ready == null) {
            throw new IOException("its process did not start");
        }
        return child;
    }

    @Override
    public void close() {
        timer.shutdownNow();
        Optional.ofNullable(running).ifPresent(child -> child.process.destroyForcibly());
    }
}
