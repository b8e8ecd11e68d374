package dev.turnout.bench;

import dev.turnout.core.Waiting;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Repeats a step on a thread of its own. Closing it fails if a step did. */
public final class Loop implements AutoCloseable {
    private final CompletableFuture<Void> running;
    private volatile boolean stopped;

    public Loop(Runnable step, Duration pause) {
        running = CompletableFuture.runAsync(
                () -> {
                    while (!stopped) {
                        step.run();
                        Waiting.sleep(pause);
                    }
                },
                task -> new Thread(task).start());
    }

    @Override
    public void close() {
        stopped = true;
        running.join();
    }
}
