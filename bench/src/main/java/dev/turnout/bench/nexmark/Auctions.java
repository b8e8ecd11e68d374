package dev.turnout.bench.nexmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.core.Json;
import dev.turnout.simulator.Simulator;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * A simulated auction stream in Nexmark's proportions: a person of some 200 bytes to three auctions of 500 and 46 bids
 * of 100, at 10,000 a second. Half the bids are for one hot auction, and three in four auctions are of one hot seller.
 */
final class Auctions {
    static final List<String> TOPICS = List.of("person", "auction", "bid");
    private static final List<String> REGIONS = List.of("AZ", "CA", "ID", "OR", "WA", "WY");
    private static final int PER_MILLI = 10;
    private static final int OPEN_AUCTIONS = 100;
    private static final int ACTIVE_PEOPLE = 1000;

    record Person(long id, String name, String city, String region, long made, String extra) {}

    record Auction(long id, long seller, int category, long made, long expires, String extra) {}

    record Bid(long id, long auction, long bidder, long price, long made, String extra) {}

    /** Each at the index of its id. Auctions and bids lack their padding, so that tens of millions fit the heap. */
    final List<Person> people = new ArrayList<>();

    final List<Auction> auctions = new ArrayList<>();
    final List<Bid> bids = new ArrayList<>();
    private final SplittableRandom random = new SplittableRandom(1);
    private long events;

    ProducerRecord<byte[], byte[]> next() {
        long now = Simulator.EPOCH + events / PER_MILLI;
        long place = events++ % 50;
        if (place == 0) {
            String region = REGIONS.get(random.nextInt(REGIONS.size()));
            Person person =
                    new Person(people.size(), letters(12), "city" + random.nextInt(10), region, now, letters(100));
            people.add(person);
            return record("person", person.id(), person);
        }
        if (place <= 3) {
            long seller = recent(people.size(), ACTIVE_PEOPLE, 4);
            Auction auction = new Auction(
                    auctions.size(), seller, 10 + random.nextInt(5), now, now + 1 + random.nextInt(333), letters(400));
            auctions.add(new Auction(auction.id(), seller, auction.category(), now, auction.expires(), ""));
            return record("auction", auction.id(), auction);
        }
        long price = Math.round(Math.pow(10, random.nextDouble(6)) * 100);
        Bid bid = new Bid(
                bids.size(),
                recent(auctions.size(), OPEN_AUCTIONS, 2),
                recent(people.size(), ACTIVE_PEOPLE, 4),
                price,
                now,
                letters(10));
        bids.add(new Bid(bid.id(), bid.auction(), bid.bidder(), price, now, ""));
        return record("bid", bid.auction(), bid);
    }

    /** Once in {@code odds} any of the latest ids, and else the hot one, which changes with every hundredth. */
    private long recent(int count, int latest, int odds) {
        return random.nextInt(odds) == 0
                ? count - 1 - random.nextInt(Math.min(count, latest))
                : (count - 1) / 100 * 100;
    }

    private String letters(int count) {
        return new String(random.ints(count, 'a', 'z' + 1).toArray(), 0, count);
    }

    private static ProducerRecord<byte[], byte[]> record(String topic, long key, Object value) {
        return new ProducerRecord<>(
                topic,
                ByteBuffer.allocate(Long.BYTES).putLong(key).array(),
                Json.write(value).getBytes(UTF_8));
    }
}
