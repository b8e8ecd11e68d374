package dev.turnout.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.api.Extension;
import dev.turnout.api.Scope;
import dev.turnout.api.View;
import dev.turnout.builtin.BuiltIn;
import dev.turnout.core.extension.Extensions;
import dev.turnout.core.extension.Rules;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.Keyed;
import dev.turnout.core.plan.OwnViews;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.ViewRow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some extensions and the built-in sources, in memory. Records go through the same steps as in the product. */
public final class TestPipeline {
    private static final int ROUNDS = 20;
    private static final long ARRIVAL = Instant.parse("2100-01-01T00:00:00Z").toEpochMilli();

    private final Flow flow;
    private final Layers layers;
    private final List<Envelope> log = new ArrayList<>();

    private TestPipeline(List<Extension> extensions) {
        extensions.forEach(Rules::check);
        BuiltIn builtIn = new BuiltIn(
                (name, description) -> Stream.of(name.toLowerCase(Locale.ROOT).split("\\s+"))
                        .filter(word -> !word.isEmpty())
                        .distinct()
                        .toList(),
                false);
        flow = new Flow(Extensions.of(builtIn), (Extensions) () -> extensions);
        var unused = flow.plan().outline();
        layers = new Layers(flow);
    }

    /** In place of the real extractor, an event's keywords are the words of its name. */
    public static TestPipeline of(Extension... extensions) {
        return new TestPipeline(List.of(extensions));
    }

    public static TestPipeline of(View<?>... views) {
        return of(new Extension() {
            @Override
            public List<View<?>> views() {
                return List.of(views);
            }
        });
    }

    /**
     * Sends records to a source's topic, as one micro-batch.
     *
     * @param source {@code rsvps}, {@code events}, {@code posts}, or the name of one of yours
     */
    public TestPipeline send(String source, String... records) {
        String topic = flow.plan().topics().entrySet().stream()
                .filter(each -> each.getValue().equals(source))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("there is no source " + source));
        int from = log.size();
        for (String record : records) {
            log.add(new Envelope(source, topic, 0, 0, log.size(), ARRIVAL + log.size(), null, record.getBytes(UTF_8)));
        }
        layers.stream(log.subList(from, log.size()));
        return this;
    }

    /** The rows of {@code world}, in served order, each as JSON. */
    public List<String> rows(String view) {
        return rows(view, Scope.WORLD);
    }

    public List<String> rows(String view, Scope scope) {
        if (flow.plan().view(view) == null) {
            throw new IllegalArgumentException("there is no view " + view);
        }
        return layers.rows(view, scope.name()).stream().map(ViewRow::json).toList();
    }

    /** The origin and the reason of each reject, as in {@code view mentions: IllegalStateException: …}. */
    public List<String> rejects() {
        return layers.rows(OwnViews.REJECTS.name(), Scopes.WORLD).stream()
                .map(ViewRow::columns)
                .map(row ->
                        row.path("origin").asText() + ": " + row.path("reason").asText())
                .sorted()
                .toList();
    }

    /**
     * Checks the law for what has been sent: in any order, with repeats, in micro-batches of any size and with batch
     * runs at any point, the speed layer ends with the rows of one batch run. Each record keeps its arrival. Those that
     * append facts are not repeated, since they count each time.
     *
     * @throws AssertionError naming the first row that differs
     */
    public void checkLaw() {
        Layers once = new Layers(flow);
        once.stream(log);
        once.batch(Duration.ofDays(7));
        compare(once, layers, "as sent");
        List<Envelope> repeatable = log.stream()
                .filter(record -> all(flow.parts(List.of(record).iterator()))
                        .allMatch(key -> Flow.isEntity(key) || key.startsWith("_")))
                .toList();
        for (int seed = 0; seed < ROUNDS; seed++) {
            Random random = new Random(seed);
            List<Envelope> records = new ArrayList<>(log);
            repeatable.stream().filter(record -> random.nextInt(3) == 0).forEach(records::add);
            Collections.shuffle(records, random);
            Layers other = new Layers(flow);
            for (int from = 0, to; from < records.size(); from = to) {
                if (random.nextInt(4) == 0) {
                    other.batch(Duration.ofHours(1 + random.nextInt(200)));
                }
                to = Math.min(records.size(), from + 1 + random.nextInt(1 + records.size() / 5));
                other.stream(records.subList(from, to));
            }
            compare(once, other, "in another order, with repeats");
        }
    }

    private static Stream<String> all(Iterator<Keyed> parts) {
        List<String> keys = new ArrayList<>();
        parts.forEachRemaining(part -> keys.add(part.key()));
        return keys.stream();
    }

    private static void compare(Layers batch, Layers speed, String how) {
        Stream.concat(batch.served().keySet().stream(), speed.served().keySet().stream())
                .filter(cell -> !cell.view().equals(OwnViews.TOTALS.name())
                        && !Objects.equals(
                                batch.served().get(cell), speed.served().get(cell)))
                .max(Comparator.comparing(Cell::id))
                .ifPresent(cell -> {
                    throw new AssertionError("%s, scope %s: a batch run gives %s, but the records %s give %s"
                            .formatted(
                                    cell.view(),
                                    cell.scope(),
                                    json(batch.served().get(cell)),
                                    how,
                                    json(speed.served().get(cell))));
                });
    }

    private static String json(@Nullable ViewRow row) {
        return row == null ? "no row" : row.json();
    }
}
