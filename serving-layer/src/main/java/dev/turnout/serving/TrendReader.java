package dev.turnout.serving;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.core.Json;
import dev.turnout.core.UsageException;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.trend.Counts;
import dev.turnout.core.trend.Scores;
import dev.turnout.core.trend.Shortlist;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reads a {@link Trend} by window. Unless told otherwise, windows end at the data's own clock, so a replay has them too. */
final class TrendReader {
    private static final Pattern WINDOW = Pattern.compile("(\\d{1,4})\\s*([hd])", Pattern.CASE_INSENSITIVE);
    private static final Duration LONGEST_WINDOW = Duration.ofDays(31);
    private static final Duration STRAY = Duration.ofDays(7);
    private static final int CLOCK_DEPTH = 100;

    /** If the keys that may be rising have more counts than this, the scope is read twice and they are not kept. */
    private static final int MOST_COUNTS_KEPT = 1_000_000;

    private final Trend trend;
    private final Rows rows;
    private final String keyColumn;

    /** The buckets that have data, newest first. */
    private final List<Long> buckets;

    private final @Nullable Long until;

    /**
     * What is rising, and whether there is enough of a past to tell.
     *
     * @param checksum that of the scope's counts, if they were not scanned for this
     */
    record Rising(
            List<ViewRow> rows, boolean lacksPast, @Nullable Long checksum) {}

    /** @param until the window ends with the bucket that holds the moment before it */
    TrendReader(Trend trend, Rows rows, @Nullable Long until) {
        this.until = until;
        this.trend = trend;
        this.rows = rows;
        keyColumn = trend.base().keys().get(0);
        List<ViewRow> clock = rows.top(trend.clock(), Scopes.WORLD, CLOCK_DEPTH);
        // One record far ahead of all others is misdated, not the present.
        boolean stray = clock.size() > 1
                && clock.get(0).columns().path("count").asLong() == 1
                && clock.get(0).measure() - clock.get(1).measure() > STRAY.dividedBy(trend.bucket());
        buckets = clock.stream().skip(stray ? 1 : 0).map(ViewRow::measure).toList();
    }

    /** The bucket in which windows end; -1 without data. */
    long now() {
        return until != null ? (until - 1) / trend.bucket().toMillis() : buckets.isEmpty() ? -1 : buckets.get(0);
    }

    /** How many buckets before a window its keys are compared with. */
    int past(int window) {
        return Math.max(window, trend.past());
    }

    Answer answer(Query query, String scope, @Nullable String key) {
        if (query.series() && "all".equals(query.window())) {
            return new Lifetime(trend, rows).of(scope, requireNonNull(key), until == null ? Long.MAX_VALUE : now());
        }
        int window = query.window() != null ? bucketsIn(query.window()) : query.trending() ? Trend.WINDOW : past(1);
        if (query.trending()) {
            Rising rising = trending(scope, window, key, query.top());
            List<ViewRow> listed = rising.rows;
            return new Answer(
                    List.of(keyColumn, "count", "expected", "score", "series"),
                    listed,
                    Coverage.of(
                            trend,
                            now(),
                            window,
                            !listed.isEmpty() ? null : rising.lacksPast ? Coverage.NO_PAST : Coverage.NOTHING_RISES));
        }
        int before = query.compare() ? window : 0;
        List<Best.Entry> counts = top(scope, key, window, before, query.top());
        List<ViewRow> listed = query.series()
                ? series(
                        requireNonNull(key),
                        counts.isEmpty()
                                ? new long[now() < 0 ? 0 : before + window]
                                : counts.get(0).series(),
                        before)
                : counts.stream().map(entry -> row(entry, before)).toList();
        List<String> columns = new ArrayList<>(
                query.series() ? List.of(keyColumn, "time", "count") : List.of(keyColumn, "count", "series"));
        columns.addAll(columns.indexOf("count") + 1, query.compare() ? List.of("previous", "change") : List.of());
        return new Answer(columns, listed, Coverage.of(trend, now(), window, counts.isEmpty() ? Coverage.EMPTY : null));
    }

    /** Each with the counts of its window, after those of so many buckets before it. */
    private List<Best.Entry> top(String scope, @Nullable String key, int window, int before, int most) {
        Shortlist list = key == null ? shortlist(scope, window).orElse(null) : null;
        if (list != null) {
            Best best = new Best(most);
            eachKey(list, window, (each, series) -> best.offer(each, Scores.sum(series, 0, window), series));
            if (list.vouchesFor(window, slot(), best.last())) {
                return best.sorted()
                        .map(entry -> withEarlier(scope, entry, before))
                        .toList();
            }
        }
        Best best = new Best(most);
        eachKey(
                scope,
                key,
                before + window,
                (each, series) -> best.offer(each, Scores.sum(series, before, series.length), series));
        return best.sorted().toList();
    }

    private Best.Entry withEarlier(String scope, Best.Entry entry, int before) {
        long[] series = new long[before + entry.series().length];
        if (before > 0) {
            eachKey(
                    scope,
                    entry.rank().key(),
                    series.length,
                    (key, whole) -> System.arraycopy(whole, 0, series, 0, before));
        }
        System.arraycopy(entry.series(), 0, series, before, entry.series().length);
        return new Best.Entry(entry.rank(), series);
    }

    private Optional<Shortlist> shortlist(String scope, int kind) {
        return now() < 0
                ? Optional.empty()
                : rows.shortlist(trend, Trend.scope(scope, now() / trend.period()))
                        .filter(list -> list.ranks(kind, slot()));
    }

    /** The slot of {@link #now} within its period. */
    int slot() {
        return (int) (now() % trend.period());
    }

    /** @param before how many of the counts are those of the window before */
    private List<ViewRow> series(String key, long[] counts, int before) {
        return IntStream.range(before, counts.length)
                .mapToObj(i -> row(
                        key,
                        counts[i],
                        row -> counted(
                                row.put("time", Coverage.start(trend, now() - counts.length + 1 + i)),
                                counts[i],
                                before == 0 ? null : (Long) counts[i - before])))
                .toList();
    }

    private ViewRow row(Best.Entry entry, int before) {
        long[] series = entry.series();
        long count = entry.rank().measure();
        return row(entry.rank().key(), count, row -> counted(
                        row, count, before == 0 ? null : (Long) Scores.sum(series, 0, before))
                .putPOJO("series", Arrays.copyOfRange(series, before, series.length)));
    }

    private static ObjectNode counted(ObjectNode row, long count, @Nullable Long previous) {
        row.put("count", count);
        return previous == null ? row : row.put("previous", previous).put("change", count - previous);
    }

    /** How many of the buckets of a window's past lie after the oldest one that the clock lists. */
    long known(int window) {
        int past = past(window);
        return buckets.isEmpty() ? 0 : Math.min(past, now() - window + 1 - buckets.get(buckets.size() - 1));
    }

    /** The keys that rise most, or with {@code only}, that one if it rises. */
    Rising trending(String scope, int window, @Nullable String only, int most) {
        return (window == Trend.WINDOW && only == null
                        ? shortlist(scope, Shortlist.RISING)
                        : Optional.<Shortlist>empty())
                .flatMap(list -> listedRising(list, most))
                .orElseGet(() -> scannedRising(scope, window, only, most));
    }

    /** Empty if a key that the list has left out may be among them. */
    private Optional<Rising> listedRising(Shortlist list, int most) {
        int length = trend.past() + Trend.WINDOW;
        Best busiest = new Best(1);
        eachKey(list, Trend.WINDOW, (key, series) -> busiest.offer(key, Scores.sum(series, 0, series.length), series));
        ViewRow first = busiest.last();
        Scores scores = new Scores(trend.past(), Trend.WINDOW, known(Trend.WINDOW));
        scores.add(list.totals().series(slot(), length), first == null ? 0 : first.measure());
        Best best = new Best(most);
        if (!scores.lacksPast()) {
            eachKey(list, length, offerTo(best, scores));
        }
        return list.vouchesFor(Trend.WINDOW, slot(), first)
                        && (scores.lacksPast() || list.vouchesFor(Shortlist.RISING, slot(), best.last()))
                ? Optional.of(new Rising(risen(best, scores), scores.lacksPast(), list.checksum()))
                : Optional.empty();
    }

    private Rising scannedRising(String scope, int window, @Nullable String only, int most) {
        int length = past(window) + window;
        Scores scores = new Scores(past(window), window, known(window));
        Map<String, long[]> candidates = new HashMap<>();
        int room = MOST_COUNTS_KEPT / length;
        eachKey(scope, null, length, (key, series) -> {
            scores.add(series);
            if (candidates.size() < room && (only == null || only.equals(key)) && scores.mayRise(series)) {
                candidates.put(key, series);
            }
        });
        if (scores.lacksPast()) {
            return new Rising(List.of(), true, null);
        }
        Best best = new Best(most);
        if (candidates.size() < room) {
            candidates.forEach(offerTo(best, scores));
        } else {
            eachKey(scope, null, length, offerTo(best, scores));
        }
        return new Rising(risen(best, scores), false, null);
    }

    private static BiConsumer<String, long[]> offerTo(Best best, Scores scores) {
        return (key, series) -> {
            double expected = scores.expected(series);
            if (scores.rises(series, expected)) {
                best.offer(key, Math.round(scores.score(series, expected) * 100), series);
            }
        };
    }

    private List<ViewRow> risen(Best best, Scores scores) {
        return best.sorted()
                .map(entry -> row(entry.rank().key(), entry.rank().measure(), row -> row.put(
                                "count", scores.count(entry.series()))
                        .put("expected", Math.round(scores.expected(entry.series()) * 100) / 100.0)
                        .put("score", entry.rank().measure() / 100.0)
                        .putPOJO("series", entry.series())))
                .toList();
    }

    private ViewRow row(String key, long rank, Consumer<ObjectNode> columns) {
        ObjectNode row = Json.MAPPER.createObjectNode().put(keyColumn, key);
        columns.accept(row);
        return new ViewRow(key, rank, Json.write(row));
    }

    /** The periods that hold the last {@code length} buckets. */
    long[] periods(int length) {
        return now() < 0
                ? new long[0]
                : LongStream.rangeClosed(
                                Math.min(now(), Math.max(0, now() - length + 1 + trend.reach())) / trend.period(),
                                now() / trend.period())
                        .toArray();
    }

    private void eachKey(Shortlist list, int length, BiConsumer<String, long[]> out) {
        for (ViewRow row : list.rows()) {
            long[] series = Counts.of(row).series(slot(), length);
            if (Scores.sum(series, 0, length) != 0) {
                out.accept(row.key(), series);
            }
        }
    }

    /** The last {@code length} counts, oldest first, of one key or of all that have any. */
    private void eachKey(String scope, @Nullable String key, int length, BiConsumer<String, long[]> out) {
        List<String> periods = LongStream.of(periods(length))
                .mapToObj(period -> Trend.scope(scope, period))
                .toList();
        long first = now() - length + 1;
        Consumer<Map<String, ViewRow>> join = byPeriod -> {
            long[] series = new long[length];
            byPeriod.forEach((period, row) -> {
                Counts counts = Counts.of(row);
                long start = Trend.period(period) * trend.period() - first;
                // Each bucket is taken from one row alone, so that it cannot go back while a micro-batch writes the
                // two.
                long slot =
                        Math.max(Math.max(counts.first(), -start), period.equals(periods.get(0)) ? Long.MIN_VALUE : 0);
                for (; slot <= counts.last() && start + slot < length; slot++) {
                    series[(int) (start + slot)] = counts.at(slot);
                }
            });
            if (Scores.sum(series, 0, length) != 0) {
                out.accept(byPeriod.values().iterator().next().key(), series);
            }
        };
        if (key == null) {
            rows.scanTogether(trend.shape().name(), periods, join);
        } else {
            Map<String, ViewRow> found = new HashMap<>();
            periods.forEach(
                    period -> rows.get(trend.shape().name(), period, key).ifPresent(row -> found.put(period, row)));
            join.accept(found);
        }
    }

    private int bucketsIn(String window) {
        Matcher matcher = WINDOW.matcher(window.strip());
        Duration span = matcher.matches()
                ? Duration.ofHours(
                        Long.parseLong(matcher.group(1)) * (matcher.group(2).equalsIgnoreCase("d") ? 24 : 1))
                : Duration.ZERO;
        if (span.isZero()
                || span.compareTo(LONGEST_WINDOW) > 0
                || span.toHours() % trend.bucket().toHours() != 0) {
            throw new UsageException("a window of %s is a whole number of %s, up to 31d; not \"%s\""
                    .formatted(
                            trend.base().name(),
                            trend.bucket().toDays() == 0 ? "hours, such as 1h, 24h or 7d" : "days, such as 24h or 7d",
                            window));
        }
        return (int) span.dividedBy(trend.bucket());
    }
}
