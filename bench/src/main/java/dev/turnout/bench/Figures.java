package dev.turnout.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Measurements by name, each repeated. They are logged as they come, and printed as a table when a part is done. Each is also added to {@code bench/target/figures.log}, which outlasts a run that is cut short. */
public final class Figures {
    private final Map<String, List<Double>> values = new LinkedHashMap<>();
    private int printed;

    public void add(String name, double value) {
        values.computeIfAbsent(name, key -> new ArrayList<>()).add(value);
        String line = String.format(
                Locale.ROOT, "%tF %<tT %s: %.2f%n", LocalDateTime.now(ZoneId.systemDefault()), name, value);
        System.err.print(line);
        try {
            Files.writeString(
                    Path.of(System.getProperty("turnout.home"), "bench", "target", "figures.log"),
                    line,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Divides one measurement by another, round by round. */
    public void ratio(String name, String dividend, String divisor) {
        List<Double> above = requireNonNull(values.get(dividend), dividend);
        List<Double> below = requireNonNull(values.get(divisor), divisor);
        values.put(
                name,
                IntStream.range(0, above.size())
                        .mapToObj(round -> above.get(round) / below.get(round))
                        .toList());
    }

    /** Prints what was measured since the last call. */
    public void print() {
        values.entrySet().stream()
                .skip(printed)
                .forEach(figure -> System.out.println(
                        "| " + figure.getKey() + " | " + Arena.spread(figure.getValue(), "%.2f") + " |"));
        printed = values.size();
    }

    public double median(String name) {
        return Arena.median(requireNonNull(values.get(name), name));
    }
}
