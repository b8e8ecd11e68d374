package dev.turnout.app;

import dev.turnout.app.assembly.Standard;
import dev.turnout.app.run.Interruption;
import dev.turnout.app.run.Visibility;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.UsageException;
import dev.turnout.core.settings.Settings;
import dev.turnout.ingest.Counts;
import dev.turnout.ingest.Feed;
import dev.turnout.ingest.Ingestion;
import dev.turnout.ingest.file.FileFeed;
import dev.turnout.ingest.resume.ResumableFeed;
import dev.turnout.serving.Format;
import dev.turnout.serving.ServingLayer;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.Schema;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.storage.kafka.Offsets;
import dev.turnout.storage.kafka.Topics;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description =
                "Send files to Kafka, in order: JSON Lines, a JSON array or pretty-printed objects, plain or compressed.")
final class IngestCommand implements Runnable {
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    @Mixin
    Target target;

    @Mixin
    Input input;

    @Mixin
    Input.ForSql sql;

    @Option(
            names = "--dry-run",
            description =
                    "Send nothing: print what would be sent, by source and shape. Only --topic and --messages need a server for it.")
    boolean dryRun;

    @Option(names = "--wait", description = "Return when the records show in the views.")
    boolean wait;

    @Option(names = "--rate", paramLabel = "N", description = "Send at most N records a second.")
    @Nullable
    Double rate;

    @Option(names = "--strict", description = "Fail if any record is rejected.")
    boolean strict;

    @Option(
            names = "--afresh",
            description = "Send everything, even if an ingest of the same input was cut short and has sent some of it.")
    boolean afresh;

    @Override
    public void run() {
        if (rate != null && !(rate > 0)) {
            throw new UsageException("--rate must be more than 0");
        }
        if (dryRun) {
            rehearse();
            return;
        }
        Settings settings = target.settings();
        FileFeed files = input.open(
                settings, sql, this::catalogue, rate == null ? 2000 : (int) Math.max(1, Math.min(2000, rate / 20)));
        Summary summary = new Summary(files);
        try (Topics topics = new Topics(settings.kafka());
                Cassandra cassandra = Cassandra.forCommand(settings.cassandra())) {
            ResumableFeed feed = new ResumableFeed(summary, settings.kafka(), topics, afresh);
            Interruption.says(() -> feed.stop(true));
            Counts counts = send(settings, topics, files, summary, feed);
            summary.sayUnread();
            long earlier = feed.passedOver();
            Terminal.say("%d sent, %d skipped, %d rejected%s%s"
                    .formatted(
                            counts.sent() + earlier,
                            counts.skipped(),
                            counts.rejected(),
                            counts.rejected() > 0 ? " (turnout rejects lists them)" : "",
                            earlier > 0
                                    ? "; " + earlier + " of them had been sent by the run that was cut short"
                                    : ""));
            if (wait) {
                ServingLayer serving = new ServingLayer(cassandra);
                new Visibility(serving, topics)
                        .awaitStreamed(
                                earlier == 0
                                        ? counts.written()
                                        : topics.ends(summary.topics(settings.kafka()))
                                                .atLeast(counts.written()));
                serving.notices().forEach(notice -> Terminal.say("turnout: warning: " + notice));
            }
            feed.finish();
            Interruption.says(() -> "all " + (counts.sent() + earlier) + " records are in Kafka");
            Input.requireUsable(counts.plus(new Counts(earlier, 0, 0, Offsets.START)), strict);
        }
    }

    private Counts send(Settings settings, Topics topics, FileFeed files, Summary summary, ResumableFeed feed) {
        AtomicReference<@Nullable Counts> acknowledged = new AtomicReference<>();
        ScheduledExecutorService watch = watchKafka(settings, () -> summary.items() - feed.passedOver(), acknowledged);
        try {
            topics.createBuiltIn();
            topics.createForSources(Standard.plan(settings).topics().keySet());
            acknowledged.set(Counts.NONE);
            return send(files, rate == null ? feed : Ingestion.paced(feed, rate), settings, counts -> {
                feed.reached(counts);
                acknowledged.set(counts);
            });
        } catch (TurnoutException e) {
            throw feed.hasBegun()
                    ? new TurnoutException(TurnoutException.describe(e) + " (" + feed.stop(false) + ")", e)
                    : e;
        } finally {
            watch.shutdownNow();
        }
    }

    private Catalogue catalogue() {
        try (Cassandra cassandra = Cassandra.forCommand(target.settings().cassandra())) {
            return Schema.exists(cassandra) ? Catalogue.register(cassandra).read() : new Catalogue();
        }
    }

    private void rehearse() {
        // Without a registry, encoding a row registers no schema.
        Settings settings = target.settingsWithoutServers();
        Summary feed = new Summary(input.open(settings, sql, this::catalogue, 1000));
        Counts counts = Input.read(feed, version -> {});
        Input.say(counts, "would be sent");
        Format.TABLE.print(feed.byShape(settings.kafka()), Terminal.OUT);
        Input.requireUsable(counts, strict);
    }

    /** Says so, once for each stall, when Kafka has left us waiting. {@code acknowledged} is null until it first answers. */
    private static ScheduledExecutorService watchKafka(
            Settings settings, LongSupplier items, AtomicReference<@Nullable Counts> acknowledged) {
        ScheduledExecutorService watch = Executors.newSingleThreadScheduledExecutor();
        AtomicLong last = new AtomicLong(-1);
        AtomicLong stalledSeconds = new AtomicLong();
        var unused = watch.scheduleWithFixedDelay(
                () -> {
                    Counts counts = acknowledged.get();
                    long done = counts == null ? -1 : counts.sent() + counts.skipped() + counts.rejected();
                    if (last.getAndSet(done) != done || done == items.getAsLong()) {
                        stalledSeconds.set(0);
                    } else if (stalledSeconds.incrementAndGet() == PATIENCE.toSeconds()) {
                        Terminal.say("Kafka at " + settings.kafka().bootstrapServers()
                                + " does not answer; still trying...");
                    }
                },
                1,
                1,
                TimeUnit.SECONDS);
        return watch;
    }

    @SuppressWarnings("SystemConsoleNull") // On Java 17 it is how to tell a terminal.
    private static Counts send(FileFeed feed, Feed reported, Settings settings, Consumer<Counts> progress) {
        if (System.console() == null) {
            return Ingestion.send(reported, settings.kafka(), progress);
        }
        try (ProgressBar bar = new ProgressBarBuilder()
                .setTaskName("Sending")
                .setInitialMax(feed.totalBytes())
                .setUnit(" KiB", 1024)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(200)
                .build()) {
            return Ingestion.send(reported, settings.kafka(), progress.andThen(counts -> bar.stepTo(feed.bytesRead())
                    .setExtraMessage(counts.sent() + " records")));
        }
    }
}
