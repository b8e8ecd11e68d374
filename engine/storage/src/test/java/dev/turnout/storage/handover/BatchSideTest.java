package dev.turnout.storage.handover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.isolation.Outage;
import dev.turnout.core.settings.Settings;
import dev.turnout.storage.kafka.Cut;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The batch layer's history and its patience, on a clock of its own. */
class BatchSideTest implements Control.Store, Time, BatchSide.Work, BatchSide.Draft {
    private Control control = Control.START;
    private long now = 1_000_000;
    private long cassandraBackAt;
    private boolean killed;
    private final List<Long> archived = new ArrayList<>();

    private BatchSide takeOver() {
        return new BatchSide(
                Tenure.claim(this, Layer.BATCH, "copy", () -> true, this, line -> {}),
                this,
                new Settings.Batch(
                        last -> Optional.empty(), Duration.ofSeconds(5), Duration.ofMinutes(1), Duration.ZERO),
                Duration.ofSeconds(5));
    }

    private void serve(long generation) {
        control = control.with(control.handOver()
                .stopServingQuery(generation)
                .flip(generation, now)
                .publication(generation, null));
    }

    private Stream<String> history() {
        return control.runs().stream().map(run -> run.generation() + " " + run.failure());
    }

    @Test
    void aRunThatWasKilledHasItsLine() {
        killed = true;
        assertThatThrownBy(takeOver()::step).isInstanceOf(ThreadDeath.class);
        takeOver().step();
        assertThat(history()).containsExactly("1 it was interrupted");
    }

    @Test
    void aHandOverThatTimedOutIsNoFailureOnceItIsServed() {
        BatchSide side = takeOver();
        side.step();
        now += 61_000;
        side.step();
        assertThat(history()).singleElement().asString().contains("hand-over-timeout");
        serve(1);
        assertThat(history()).containsExactly("1 null");
    }

    @Test
    void archivingGoesOnAsSoonAsCassandraIsBack() {
        BatchSide side = takeOver();
        side.step();
        serve(1);
        side.step();
        cassandraBackAt = now + 50_000;
        while (archived.isEmpty()) {
            side.step();
            now += 500;
        }
        assertThat(archived.get(0)).isBetween(cassandraBackAt, cassandraBackAt + 2000);
    }

    @Override
    public Control read() {
        if (now < cassandraBackAt) {
            throw new TurnoutException("Cassandra is paused");
        }
        return control;
    }

    @Override
    public Control update(UnaryOperator<Control> change) {
        control = change.apply(read());
        return control;
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public void sleep(long millis) {
        now += millis;
    }

    @Override
    public void archive() {
        archived.add(now);
    }

    @Override
    public BatchSide.Draft prepare(boolean acceptLoss, List<Outage> aside) {
        return this;
    }

    @Override
    public long lastOnDisk() {
        return 0;
    }

    @Override
    public Generation make(long number, SlotTables tables, long stamp, long at) {
        return new Generation(
                number, tables.slot(), "", stamp, at, Cut.START, 1, List.of(), List.of(), 0, Set.of(), Map.of());
    }

    @Override
    public void build(Generation generation, Generation previous) {
        if (killed) {
            throw new ThreadDeath();
        }
    }

    @Override
    public void startProcessing(Generation generation) {}

    @Override
    public Optional<Added> addition(Generation serving) {
        return Optional.of(
                new Added("files " + serving.added(), false, 1, Cut.START, List.of(), List.of(), List.of(), List.of()));
    }

    private BatchSide askedToAdd() {
        BatchSide side = takeOver();
        side.step();
        serve(1);
        side.step();
        control = control.requestDefinitions();
        side.step();
        return side;
    }

    @Test
    void newDefinitionsAreAnsweredOnceTheyAreServedAndTakeNoRun() {
        BatchSide side = askedToAdd();
        side.step();
        assertThat(control.tickets().answered()).isZero();
        control = control.with(control.handOver().added(1, 1));
        side.step();
        assertThat(control.tickets().succeeded()).isOne();
        assertThat(history()).containsExactly("1 null");
    }

    @Test
    void aNewHolderWaitsForTheAdditionUnderWayAndThenLooksAtTheCatalogueItself() {
        askedToAdd();
        BatchSide side = takeOver();
        side.step();
        control = control.with(control.handOver().added(1, 1));
        side.step();
        side.step();
        assertThat(control.tickets().answered()).isZero();
        control = control.with(control.handOver().added(1, 2));
        side.step();

        assertThat(control.tickets().succeeded()).isOne();
        assertThat(history()).containsExactly("1 null");
    }

    @Test
    void anAdditionThatIsNotServedGivesWayToARun() {
        BatchSide side = askedToAdd();
        now += 100_000;
        side.step();
        assertThat(control.handOver().isNext(2)).isTrue();
    }

    @Test
    void aRequestForARunIsNeverAnsweredByAnAddition() {
        BatchSide side = askedToAdd();
        control = control.request(false).requestDefinitions();
        control = control.with(control.handOver().added(1, 1));
        side.step();
        assertThat(control.handOver().isNext(2)).isTrue();
    }

    @Override
    public boolean isSpeedLayerAlive() {
        return true;
    }

    @Override
    public boolean isSealed(Generation generation) {
        return true;
    }

    @Override
    public boolean canRead(Outage outage) {
        return false;
    }

    @Override
    public void truncate(SlotTables tables, Generation content) {
        throw new TurnoutException("a replica is down");
    }

    @Override
    public void deleteUnused(Supplier<HandOver> state) {}

    @Override
    public void report(String state, String problem) {}

    @Override
    public void warn(String what, Throwable failure) {}

    @Test
    void aTruncationThatFailsCostsNoRun() {
        BatchSide side = takeOver();
        for (int generation = 1; generation <= 3; generation++) {
            control = control.request(false);
            side.step();
            serve(generation);
            side.step();
        }
        assertThat(history()).containsExactly("3 null", "2 null", "1 null");
    }
}
