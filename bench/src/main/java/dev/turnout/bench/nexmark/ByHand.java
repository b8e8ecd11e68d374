package dev.turnout.bench.nexmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.turnout.engine.Frames;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.function.FlatMapGroupsWithStateFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.streaming.GroupStateTimeout;
import org.apache.spark.sql.streaming.OutputMode;
import scala.Tuple2;

/**
 * The five queries as Spark allows them to be: each written for itself, with numbers for keys, and right for this input alone. A query
 * ends in its rows as text, under how many of their columns are the key.
 */
final class ByHand {
    private static final Encoder<Tuple2<Long, byte[]>> PAIRS = Encoders.tuple(Encoders.LONG(), Encoders.BINARY());
    private static final ObjectReader EVENTS = new ObjectMapper().readerFor(Event.class);
    private static final long DAY = 86_400_000;
    private static final long HOP = 2000;

    /** A key has an auction above these bits, and a day or a pane below. */
    private static final int TIME_BITS = 32;

    /** A person, an auction or a bid. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    static final class Event {
        public long id;
        public long auction;
        public long price;
        public long made;
        public long seller;
        public long category;
        public long expires;
        public String name = "";
        public String city = "";
        public String region = "";
    }

    /** What one task has for each key. */
    private static final class Buffers extends HashMap<Long, Output> {
        private static final long serialVersionUID = 1;

        Output of(long key) {
            return computeIfAbsent(key, same -> new Output(32, -1));
        }

        Stream<Tuple2<Long, byte[]>> pairs() {
            return entrySet().stream()
                    .map(entry -> new Tuple2<>(entry.getKey(), entry.getValue().toBytes()));
        }
    }

    private interface Reader extends Serializable {
        Stream<Tuple2<Long, byte[]>> read(Iterable<Event> events);
    }

    /** Writes a key's next state, and gives what goes on. */
    private interface Step extends Serializable {
        Stream<Tuple2<Long, byte[]>> apply(long key, Input state, List<Input> changes, Output next);
    }

    private ByHand() {}

    static Dataset<Tuple2<Long, byte[]>> rows(Question question, Dataset<byte[]> messages) {
        return switch (question) {
            case Q2 ->
                read(messages, events -> StreamSupport.stream(events.spliterator(), false)
                        .filter(bid -> bid.auction % 123 == 0)
                        .map(bid -> row(1, bid.id, bid.auction, bid.price)));
            case Q3 -> step(step(read(messages, ByHand::sellers), ByHand::latest), ByHand::joined);
            case Q4 -> step(step(read(messages, ByHand::byAuction), ByHand::closing), ByHand::average);
            case Q5 -> step(read(messages, ByHand::windows), ByHand::counted);
            case Q17 -> step(read(messages, ByHand::days), ByHand::statistics);
            default -> throw new IllegalArgumentException(question.label() + " has no twin");
        };
    }

    private static Dataset<Tuple2<Long, byte[]>> read(Dataset<byte[]> messages, Reader reader) {
        return messages.mapPartitions(
                (MapPartitionsFunction<byte[], Tuple2<Long, byte[]>>)
                        all -> reader.read(() -> Frames.map(all, ByHand::parse)).iterator(),
                PAIRS);
    }

    private static Event parse(byte[] message) {
        try {
            return EVENTS.readValue(message);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Dataset<Tuple2<Long, byte[]>> step(Dataset<Tuple2<Long, byte[]>> pairs, Step step) {
        FlatMapGroupsWithStateFunction<Long, Tuple2<Long, byte[]>, byte[], Tuple2<Long, byte[]>> run =
                (key, values, state) -> {
                    List<Input> changes = new ArrayList<>();
                    values.forEachRemaining(value -> changes.add(new Input(value._2())));
                    Output next = new Output(64, -1);
                    List<Tuple2<Long, byte[]>> onward = step.apply(
                                    key, new Input(state.exists() ? state.get() : new byte[0]), changes, next)
                            .toList();
                    state.update(next.toBytes());
                    return onward.iterator();
                };
        return pairs.groupBy("_1")
                .as(Encoders.LONG(), PAIRS)
                .flatMapGroupsWithState(
                        run, OutputMode.Append(), Encoders.BINARY(), PAIRS, GroupStateTimeout.NoTimeout());
    }

    private static Tuple2<Long, byte[]> row(long keyColumns, Object... columns) {
        return new Tuple2<>(keyColumns, Answers.row(columns).getBytes(UTF_8));
    }

    private static Tuple2<Long, byte[]> numbers(long key, long... values) {
        Output out = new Output(Long.BYTES * values.length);
        out.writeLongs(values);
        return new Tuple2<>(key, out.getBuffer());
    }

    private static boolean hasMore(Input in) {
        return in.position() < in.limit();
    }

    /** Each row of either table under its own key: its seller and its text, or nothing if it is filtered out. */
    private static Stream<Tuple2<Long, byte[]>> sellers(Iterable<Event> events) {
        Buffers rows = new Buffers();
        for (Event event : events) {
            boolean person = !event.name.isEmpty();
            Output out = rows.of(person ? ~event.id : event.id);
            if (person ? Answers.LOCAL.contains(event.region) : event.category == 10) {
                out.writeLong(person ? event.id : event.seller);
                out.writeString(
                        person ? Answers.row("", event.name, event.city, event.region) : Long.toString(event.id));
            }
        }
        return rows.pairs();
    }

    private static Stream<Tuple2<Long, byte[]>> latest(long key, Input state, List<Input> changes, Output next) {
        Input last = changes.get(changes.size() - 1);
        next.writeBytes(last.getBuffer());
        return hasMore(last) && !Arrays.equals(state.getBuffer(), last.getBuffer())
                ? Stream.of(new Tuple2<>(last.readLong(), last.readBytes(last.limit() - last.position())))
                : Stream.empty();
    }

    /** A person's text starts with a bar. */
    private static Stream<Tuple2<Long, byte[]>> joined(long seller, Input state, List<Input> changes, Output next) {
        List<String> sides = new ArrayList<>();
        while (hasMore(state)) {
            sides.add(state.readString());
        }
        int known = sides.size();
        changes.forEach(change -> sides.add(change.readString()));
        sides.forEach(next::writeString);
        return sides.stream().filter(side -> side.startsWith("|")).flatMap(person -> sides.stream()
                .skip(sides.indexOf(person) < known ? known : 0)
                .filter(side -> !side.startsWith("|"))
                .map(auction -> row(1, auction + person)));
    }

    /** Triples: a bid's time, its price and 0, or an auction's start, end and category. */
    private static Stream<Tuple2<Long, byte[]>> byAuction(Iterable<Event> events) {
        Buffers auctions = new Buffers();
        for (Event event : events) {
            Output out = auctions.of(event.category > 0 ? event.id : event.auction);
            out.writeLong(event.made);
            out.writeLong(event.category > 0 ? event.expires : event.price);
            out.writeByte((int) event.category);
        }
        return auctions.pairs();
    }

    /** The state is the closing price and every triple. */
    private static Stream<Tuple2<Long, byte[]>> closing(long auction, Input state, List<Input> changes, Output next) {
        long before = hasMore(state) ? state.readLong() : 0;
        Output all = new Output(64, -1);
        Stream.concat(Stream.of(state), changes.stream())
                .forEach(part -> all.writeBytes(part.getBuffer(), part.position(), part.limit() - part.position()));
        List<long[]> triples = new ArrayList<>();
        for (Input in = new Input(all.getBuffer(), 0, all.position()); hasMore(in); ) {
            triples.add(new long[] {in.readLong(), in.readLong(), in.readByte()});
        }
        long[] terms =
                triples.stream().filter(triple -> triple[2] > 0).findAny().orElse(new long[3]);
        long price = 0;
        for (long[] bid : triples) {
            price = bid[2] == 0 && bid[0] >= terms[0] && bid[0] <= terms[1] ? Math.max(price, bid[1]) : price;
        }
        next.writeLong(price);
        next.writeBytes(all.getBuffer(), 0, all.position());
        return price == before ? Stream.empty() : Stream.of(numbers(terms[2], price - before, before == 0 ? 1 : 0));
    }

    private static long[] total(int size, Input state, List<Input> changes) {
        long[] sums = hasMore(state) ? state.readLongs(size) : new long[size];
        changes.forEach(change -> Arrays.setAll(sums, i -> sums[i] + change.readLong()));
        return sums;
    }

    private static Stream<Tuple2<Long, byte[]>> average(long category, Input state, List<Input> changes, Output next) {
        long[] sums = total(2, state, changes);
        next.writeLongs(sums);
        return Stream.of(row(1, category, sums[0] / sums[1]));
    }

    private static Stream<Tuple2<Long, byte[]>> windows(Iterable<Event> bids) {
        Map<Long, long[]> panes = new HashMap<>();
        bids.forEach(bid -> panes.computeIfAbsent(keyOf(bid.auction, bid.made / HOP), same -> new long[1])[0]++);
        Map<Long, Long> windows = new HashMap<>();
        panes.forEach((pane, count) ->
                LongStream.range(0, 5).forEach(back -> windows.merge(pane - back, count[0], Long::sum)));
        return windows.entrySet().stream().map(window -> numbers(window.getKey(), window.getValue()));
    }

    /** A Long's hash folds its halves together, so the auction is spread first. The factor is odd, and has an inverse. */
    private static long keyOf(long auction, long time) {
        return ((auction * 0x9E3779B1L) << TIME_BITS) | time;
    }

    private static long auctionIn(long key) {
        return ((key >>> TIME_BITS) * 0x0E8B2F51L) & 0xFFFFFFFFL;
    }

    private static Stream<Tuple2<Long, byte[]>> counted(long key, Input state, List<Input> changes, Output next) {
        long count = total(1, state, changes)[0];
        next.writeLong(count);
        return Stream.of(row(2, auctionIn(key), (int) key * HOP, count));
    }

    private static Stream<Tuple2<Long, byte[]>> days(Iterable<Event> bids) {
        Map<Long, long[]> days = new HashMap<>();
        for (Event bid : bids) {
            long[] day = days.computeIfAbsent(keyOf(bid.auction, bid.made / DAY), same -> noBids());
            day[bid.price < 10_000 ? 0 : bid.price < 1_000_000 ? 1 : 2]++;
            day[3] += bid.price;
            day[4] = Math.min(day[4], bid.price);
            day[5] = Math.max(day[5], bid.price);
        }
        return days.entrySet().stream().map(day -> numbers(day.getKey(), day.getValue()));
    }

    /** The counts of the three classes of price, the sum, the least and the most. */
    private static long[] noBids() {
        return new long[] {0, 0, 0, 0, Long.MAX_VALUE, 0};
    }

    private static Stream<Tuple2<Long, byte[]>> statistics(long key, Input state, List<Input> changes, Output next) {
        long[] day = hasMore(state) ? state.readLongs(6) : noBids();
        for (Input change : changes) {
            Arrays.setAll(
                    day,
                    i -> i < 4
                            ? day[i] + change.readLong()
                            : i == 4 ? Math.min(day[i], change.readLong()) : Math.max(day[i], change.readLong()));
        }
        next.writeLongs(day);
        long bids = day[0] + day[1] + day[2];
        return Stream.of(
                row(2, auctionIn(key), (int) key, bids, day[0], day[1], day[2], day[4], day[5], day[3] / bids, day[3]));
    }
}
