package dev.turnout.bench;

import dev.turnout.core.view.Views;
import dev.turnout.simulator.Simulator;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "reads",
        description =
                "Top-20 reads by 32 readers, through the API and through plain CQL, at one and ten times the history.")
final class ReadsBench implements Callable<Integer> {
    private static final int READERS = 32;
    private static final List<String> VIEWS =
            Views.PUBLIC.stream().map(view -> view.shape().name()).toList();

    @Option(names = "--records", description = "The smaller history (default: 20000).")
    int records = 20_000;

    @Override
    public Integer call() throws IOException {
        System.setProperty("http.maxConnections", Integer.toString(READERS));
        try (Arena arena = new Arena();
                Deployment deployment = arena.deploy("reads", Map.of());
                Child pipeline = deployment.run(List.of());
                Sender sender = new Sender(deployment.settings().kafka())) {
            deployment.awaitServed();
            Simulator simulator = new Simulator(1, false);
            int sent = 0;
            for (int history : List.of(records, 10 * records)) {
                for (; sent < history; sent += 1000) {
                    sender.sendUncounted(IntStream.range(sent, sent + 1000)
                            .mapToObj(i -> sender.record(simulator.next(Simulator.EPOCH + i * 100L)))
                            .toList());
                }
                deployment.awaitServed();
                Consumer<String> api = view -> get(deployment.settings().http().url() + "/api/views/" + view);
                measure(api, history == records ? 30 : 10);
                Histogram throughApi = measure(api, 10);
                Histogram throughCql = measure(
                        view -> deployment
                                .cassandra()
                                .execute("SELECT * FROM turnout.top_" + view + " WHERE scope = 'world' LIMIT 20")
                                .all(),
                        5);
                System.out.printf(
                        "%,d records: API p50 %.1f ms, p99 %.1f ms, %,d reads a second; plain CQL p99 %.1f ms; ratio %.1f; heap %d MiB%n",
                        history,
                        throughApi.getValueAtPercentile(50) / 1e3,
                        throughApi.getValueAtPercentile(99) / 1e3,
                        throughApi.getTotalCount() / 10,
                        throughCql.getValueAtPercentile(99) / 1e3,
                        (double) throughApi.getValueAtPercentile(99) / throughCql.getValueAtPercentile(99),
                        pipeline.heap());
            }
        }
        return 0;
    }

    private static void get(String url) {
        try (InputStream in = URI.create(url).toURL().openStream()) {
            if (in.readAllBytes().length < 500) {
                throw new IllegalStateException("too few rows from " + url);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Each reader asks again as soon as it has its answer. */
    private static Histogram measure(Consumer<String> read, int seconds) {
        Histogram micros = new ConcurrentHistogram(3);
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
        IntStream.range(0, READERS)
                .mapToObj(reader -> CompletableFuture.runAsync(
                        () -> {
                            for (int i = reader; System.nanoTime() < end; i++) {
                                long started = System.nanoTime();
                                read.accept(VIEWS.get(i % VIEWS.size()));
                                micros.recordValue((System.nanoTime() - started) / 1000);
                            }
                        },
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        return micros;
    }
}
