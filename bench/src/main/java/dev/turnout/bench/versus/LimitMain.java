package dev.turnout.bench.versus;

import static java.util.Objects.requireNonNull;

import dev.turnout.bench.Marks;
import dev.turnout.builtin.RecordKind;
import dev.turnout.builtin.RecordParser;
import dev.turnout.core.settings.KafkaSettings;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.settings.SettingsLoader;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.kafka.KafkaClients;
import dev.turnout.storage.kafka.Offsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;

/** The limit: consumes and parses every record, one thread for each core, and keeps nothing. */
public final class LimitMain {
    private static final List<RecordKind> SOURCES = List.of(RecordKind.RSVPS, RecordKind.EVENTS, RecordKind.POSTS);

    private LimitMain() {}

    /** Its arguments are a Turnout config file, how many records there must be, and the offsets to start from. */
    public static void main(String[] arguments) {
        Settings settings = Settings.of(SettingsLoader.load(List.of(Path.of(arguments[0])), Map.of()));
        Marks marks = new Marks(Cassandra.forCommand(settings.cassandra()));

        Offsets from = Offsets.ofSparkJson(arguments[2]);
        marks.mark(Marks.STARTED);
        long parsed = IntStream.range(0, settings.kafka().partitions())
                .mapToObj(partition -> CompletableFuture.supplyAsync(
                        () -> parse(settings.kafka(), partition, from), task -> new Thread(task).start()))
                .toList()
                .stream()
                .mapToLong(CompletableFuture::join)
                .sum();
        if (parsed != Long.parseLong(arguments[1])) {
            throw new IllegalStateException("parsed " + parsed + " records of " + arguments[1]);
        }
        marks.mark(Marks.FINISHED);
        System.exit(0);
    }

    private static long parse(KafkaSettings kafka, int partition, Offsets from) {
        long parsed = 0;
        try (var consumer = KafkaClients.consumer(kafka, 4 << 20)) {
            for (RecordKind source : SOURCES) {
                TopicPartition only = new TopicPartition(kafka.topic(source.label()), partition);
                consumer.assign(List.of(only));
                consumer.seek(only, from.at(only));
                long end = requireNonNull(consumer.endOffsets(List.of(only)).get(only));
                while (consumer.position(only) < end) {
                    for (var record : consumer.poll(Duration.ofMillis(100))) {
                        parsed += RecordParser.parse(record.value(), source).size();
                    }
                }
            }
        }
        return parsed;
    }
}
