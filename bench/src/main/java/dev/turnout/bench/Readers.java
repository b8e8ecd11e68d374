package dev.turnout.bench;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** 32 readers, each of which asks again as soon as it has its answer. */
public final class Readers {
    private static final int READERS = 32;

    static {
        System.setProperty("http.maxConnections", Integer.toString(READERS));
    }

    private Readers() {}

    public static void get(String url) {
        try (InputStream in = URI.create(url).toURL().openStream()) {
            if (in.readAllBytes().length < 500) {
                throw new IllegalStateException("too few rows from " + url);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The microseconds that reads took, of the views in turn. */
    public static Histogram measure(List<String> views, Consumer<String> read, int seconds) {
        Histogram micros = new ConcurrentHistogram(3);
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
        IntStream.range(0, READERS)
                .mapToObj(reader -> CompletableFuture.runAsync(
                        () -> {
                            for (int i = reader; System.nanoTime() < end; i++) {
                                long started = System.nanoTime();
                                read.accept(views.get(i % views.size()));
                                micros.recordValue((System.nanoTime() - started) / 1000);
                            }
                        },
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        return micros;
    }
}
