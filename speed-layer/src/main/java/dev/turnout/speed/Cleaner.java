package dev.turnout.speed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.view.Scopes;
import dev.turnout.storage.cassandra.ViewReader;
import dev.turnout.storage.control.Register;
import dev.turnout.storage.control.TopicLedger;
import dev.turnout.storage.handover.Generation;
import dev.turnout.storage.handover.Tenure;
import dev.turnout.storage.kafka.Headers;
import dev.turnout.storage.kafka.KafkaClients;
import dev.turnout.storage.kafka.Offsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Rids topics of what has been erased, when the {@link TopicLedger} says that it is due. Kafka can only delete all that
 * lies before an offset, so a view's rows are first written again behind that offset. Each step is recorded before the
 * next, and can be repeated.
 */
final class Cleaner {
    private static final Duration PAUSE = Duration.ofSeconds(2);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(30);

    private final SpeedLayer.Context context;
    private final Tenure tenure;
    private final Generation generation;
    private final Set<String> viewTopics;
    private final Register<TopicLedger> register;
    private Instant notBefore = Instant.MIN;
    private volatile @Nullable String problem;

    /** @param viewTopics those that this run of the query keeps equal to a view */
    Cleaner(SpeedLayer.Context context, Tenure tenure, Generation generation, Set<String> viewTopics) {
        this.context = context;
        this.tenure = tenure;
        this.generation = generation;
        this.viewTopics = viewTopics;
        register = TopicLedger.register(context.cassandra());
    }

    Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    /** The point before which a topic's records are only waiting to be deleted. */
    Offsets rewrittenFrom(String topic) {
        return Optional.ofNullable(register.read().cleanings.get(topic))
                .filter(TopicLedger.Cleaning::rewritten)
                .map(TopicLedger.Cleaning::before)
                .orElse(Offsets.START);
    }

    boolean isDue(Set<String> inStep) {
        if (Instant.now().isBefore(notBefore)) {
            return false;
        }
        notBefore = Instant.now().plus(PAUSE);
        return !due(inStep).isEmpty();
    }

    private Map<String, TopicLedger.Cleaning> due(Set<String> inStep) {
        Map<String, TopicLedger.Cleaning> due = register.read().cleanings;
        due.values()
                .removeIf(cleaning -> cleaning.obstacle() != null
                        || cleaning.due() > System.currentTimeMillis()
                        || cleaning.generation() > generation.number());
        due.keySet().removeIf(topic -> viewTopics.contains(topic) && !inStep.contains(topic));
        return due;
    }

    /** @param reconcile tells why it failed, if it did */
    void run(Map<String, Destination> inStep, OutputRight right, Function<Destination, Optional<String>> reconcile) {
        problem = null;
        due(inStep.keySet()).forEach((topic, cleaning) -> {
            try {
                Destination view = inStep.get(topic);
                if (view != null) {
                    rewrite(view, cleaning, right, reconcile);
                } else {
                    discard(topic, cleaning);
                }
            } catch (Exception e) { // Spark throws checked exceptions without declaring them.
                problem = "the topic " + topic + " still holds erased records: " + TurnoutException.describe(e);
                notBefore = Instant.now().plus(PAUSE_AFTER_FAILURE);
            }
        });
    }

    private void rewrite(
            Destination view,
            TopicLedger.Cleaning asked,
            OutputRight right,
            Function<Destination, Optional<String>> reconcile) {
        String topic = view.topic();
        TopicLedger.Cleaning cleaning = asked;
        if (cleaning.before() == null) {
            Survey survey = survey(topic, record -> view.title().covers(view.encoder(), record));
            if (survey.foreign) {
                stop(topic, cleaning);
                return;
            }
            if (survey.records == 0
                    || (!view.encoder().isCompacted() && !survey.withdrawals && survey.records == rowsOf(view))) {
                record(topic, cleaning, null);
                return;
            }
            closeSegments(view, right);
            cleaning = record(topic, cleaning, cleaning.at(context.topics().ends(List.of(topic)), false));
        }
        Offsets before = requireNonNull(cleaning.before());
        if (!cleaning.rewritten()) {
            reconcile
                    .apply(view.after(before, generation.topics().contains(topic)))
                    .ifPresent(cause -> {
                        throw new TurnoutException(cause);
                    });
            cleaning = record(topic, cleaning, cleaning.at(before, true));
        }
        delete(topic, cleaning, before, record -> view.title().covers(view.encoder(), record));
    }

    /** For the topic of a view that is gone or set aside, and for a stream's own topic. */
    private void discard(String topic, TopicLedger.Cleaning cleaning) {
        TopicLedger.Title title = register.read().titles.get(topic);
        String id = context.topics().ids(List.of(topic)).get(topic);
        if (id == null || (title != null && !title.id().equals(id))) {
            record(topic, cleaning, null);
            return;
        }
        Offsets before = requireNonNullElse(cleaning.before(), context.topics().ends(List.of(topic)));
        delete(
                topic,
                record(topic, cleaning, cleaning.at(before, false)),
                before,
                title != null ? title::coversAny : record -> Headers.text(record, Headers.SENT) != null);
    }

    private void delete(
            String topic,
            TopicLedger.Cleaning cleaning,
            Offsets before,
            Predicate<ConsumerRecord<byte[], byte[]>> ours) {
        if (generation.topics().contains(topic) && !generation.cut().offsets().covers(before)) {
            // A stream is declared over it, so its records must reach the master dataset first.
            tenure.update(control -> control.isBatchRequested() ? control : control.request(false));
        } else if (survey(
                        topic,
                        record -> record.offset() >= before.at(new TopicPartition(topic, record.partition()))
                                || ours.test(record))
                .foreign) {
            stop(topic, cleaning);
        } else {
            tenure.read();
            context.topics().configs().deleteBefore(topic, before);
            record(topic, cleaning, null);
        }
    }

    private void stop(String topic, TopicLedger.Cleaning cleaning) {
        record(topic, cleaning, cleaning.stoppedBy("it also holds records that another program wrote"));
    }

    /** A broker deletes only whole files, and never the one that it appends to. A write with a short segment.ms starts another. */
    private void closeSegments(Destination view, OutputRight right) {
        List<ProducerRecord<byte[], byte[]>> marks =
                context.topics().ends(List.of(view.topic())).byPartition().keySet().stream()
                        .map(partition -> {
                            ProducerRecord<byte[], byte[]> mark = new ProducerRecord<>(
                                    view.topic(), partition.partition(), Headers.WRITER.getBytes(UTF_8), null);
                            mark.headers()
                                    .add(Headers.WRITER, view.title().writer().getBytes(UTF_8));
                            return mark;
                        })
                        .toList();
        context.topics().configs().whileSet(view.topic(), Map.of("segment.ms", "1"), () -> new OutputWriter(right, 0)
                .feint(marks)
                .ifPresent(cause -> {
                    throw new TurnoutException(cause);
                }));
    }

    private static final class Survey {
        long records;
        boolean withdrawals;
        boolean foreign;
    }

    /** An aborted transaction's bytes are on the topic too. */
    private Survey survey(String topic, Predicate<ConsumerRecord<byte[], byte[]>> ours) {
        Survey survey = new Survey();
        survey.foreign = !KafkaClients.readWhile(context.settings().kafka(), topic, Offsets.START, false, record -> {
            survey.records++;
            survey.withdrawals |= record.value() == null;
            return ours.test(record);
        });
        return survey;
    }

    private long rowsOf(Destination view) {
        AtomicLong rows = new AtomicLong();
        new ViewReader(context.cassandra(), generation)
                .scan(view.encoder().view(), Scopes.WORLD, row -> rows.incrementAndGet());
        return rows.get();
    }

    /** Replaces an entry of the ledger, or with null removes it, unless another erasure has done so meanwhile. */
    private TopicLedger.Cleaning record(String topic, TopicLedger.Cleaning seen, TopicLedger.@Nullable Cleaning next) {
        register.update(ledger -> ledger.cleanings.computeIfPresent(
                topic, (same, present) -> present.generation() == seen.generation() ? next : present));
        return requireNonNullElse(next, seen);
    }
}
