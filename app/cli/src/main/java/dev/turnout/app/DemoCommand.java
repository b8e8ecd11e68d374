package dev.turnout.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.app.local.Ports;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.Waiting;
import dev.turnout.core.settings.Settings;
import dev.turnout.feeds.BuiltInSorter;
import dev.turnout.ingest.Feed;
import dev.turnout.ingest.Ingestion;
import dev.turnout.ingest.Sorter;
import dev.turnout.simulator.Simulator;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Start a stack in a data directory of its own, fed with simulated records.")
final class DemoCommand implements Runnable {
    static final String DIRECTORY = "demo";

    /** Simulated days before the present, so that trends have a past to rise against. */
    private static final Duration HISTORY = Duration.ofDays(5);

    private static final int HISTORY_RECORDS = 19_000;
    private static final int PER_SECOND = 40;

    @Mixin
    StackOptions options;

    @Override
    public void run() {
        options.freePorts |= !Ports.allFree(options.target.config());
        options.start("demo", DIRECTORY, settings -> {
            Thread feeder = new Thread(() -> feed(settings), "simulator");
            feeder.setDaemon(true);
            feeder.start();
        });
    }

    private static void feed(Settings settings) {
        long started = System.currentTimeMillis();
        Simulator simulator = new Simulator(started / 1000, false);
        AtomicLong made = new AtomicLong();
        Sorter sorter = new BuiltInSorter(Set.of());
        Feed feed = new Feed() {
            @Override
            public Optional<Chunk> next() {
                boolean past = made.get() < HISTORY_RECORDS;
                Waiting.sleep(Duration.ofMillis(past ? 0 : 500));
                return Optional.of(new Chunk(
                        IntStream.range(0, past ? 500 : PER_SECOND / 2)
                                .mapToObj(i -> simulator.next(
                                        past
                                                ? started
                                                        - HISTORY.toMillis()
                                                                * (HISTORY_RECORDS - made.getAndIncrement())
                                                                / HISTORY_RECORDS
                                                : System.currentTimeMillis()))
                                .flatMap(line -> sorter.sort(line.getBytes(UTF_8), () -> "simulator").stream())
                                .toList(),
                        null));
            }

            @Override
            public void close() {}
        };
        while (true) {
            try {
                Ingestion.send(feed, settings.kafka(), counts -> {});
            } catch (RuntimeException e) {
                Terminal.say("The simulator waits for Kafka: " + TurnoutException.describe(e));
                Waiting.sleep(Duration.ofSeconds(5));
            }
        }
    }
}
