package dev.turnout.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/** Fresh servers and a scratch folder for one benchmark. */
public final class Arena implements AutoCloseable {
    private final Path directory;
    private final Servers servers;

    public Arena() throws IOException {
        directory = Files.createTempDirectory("turnout-bench");
        servers = new Servers(directory);
    }

    public Servers servers() {
        return servers;
    }

    public Deployment deploy(String name, Map<String, Object> overrides) {
        Map<String, Object> settings = new HashMap<>(servers.addresses());
        settings.put("batch.archive-interval", "1d");
        settings.putAll(overrides);
        return new Deployment(directory.resolve(name), name, settings);
    }

    public static double secondsOf(Runnable work) {
        long started = System.nanoTime();
        work.run();
        return (System.nanoTime() - started) / 1e9;
    }

    /** The median, with the least and the most. */
    public static String spread(List<Double> values, String format) {
        List<Double> sorted = values.stream().sorted().toList();
        return String.format(
                Locale.ROOT,
                format + " (" + format + " to " + format + ")",
                median(values),
                sorted.get(0),
                sorted.get(sorted.size() - 1));
    }

    public static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }

    @Override
    public void close() {
        servers.close();
        FileUtils.deleteQuietly(directory.toFile());
    }
}
