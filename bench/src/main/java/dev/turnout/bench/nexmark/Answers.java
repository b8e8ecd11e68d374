package dev.turnout.bench.nexmark;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.summarizingLong;
import static java.util.stream.Collectors.toMap;

import dev.turnout.bench.nexmark.Auctions.Auction;
import dev.turnout.bench.nexmark.Auctions.Bid;
import dev.turnout.bench.nexmark.Auctions.Person;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The recount: each question's rows, worked out in plain Java, with bars between their columns. */
record Answers(Auctions stream) {
    static final Set<String> LOCAL = Set.of("OR", "ID", "CA");
    private static final long SPAN = 10_000;

    /** No figure counts without it. */
    void require(Question question, String product, Stream<String> rows) {
        List<String> expected = rows(question).sorted().toList();
        List<String> served = rows.sorted().toList();
        for (int i = 0; i < Math.max(expected.size(), served.size()); i++) {
            String wanted = i < expected.size() ? expected.get(i) : "nothing";
            String found = i < served.size() ? served.get(i) : "nothing";
            if (!wanted.equals(found)) {
                throw new IllegalStateException("%s differs from the recount in %s: expected %s, found %s"
                        .formatted(product, question.label(), wanted, found));
            }
        }
    }

    private Stream<String> rows(Question question) {
        return switch (question) {
            case Q2 ->
                stream.bids.stream()
                        .filter(bid -> bid.auction() % 123 == 0)
                        .map(bid -> row(bid.id(), bid.auction(), bid.price()));
            case Q3 ->
                stream.auctions.stream()
                        .filter(auction -> auction.category() == 10)
                        .flatMap(this::ifLocal);
            case Q4 -> averages();
            case Q5 ->
                stream.bids.stream()
                        .flatMap(bid -> LongStream.range(0, 5)
                                .mapToObj(hop -> row(bid.auction(), (bid.made() / 2000 - hop) * 2000)))
                        .collect(groupingBy(window -> window, counting()))
                        .entrySet()
                        .stream()
                        .map(window -> row(window.getKey(), window.getValue()));
            case Q17 ->
                stream.bids.stream()
                        .collect(groupingBy(bid -> row(bid.auction(), bid.made() / 86_400_000)))
                        .entrySet()
                        .stream()
                        .map(day -> statistics(day.getKey(), day.getValue()));
            default -> rowsOfOthers(question);
        };
    }

    private Stream<String> rowsOfOthers(Question question) {
        return switch (question) {
            case Q0 -> stream.bids.stream().map(bid -> row(bid.id(), bid.auction(), bid.bidder(), bid.price()));
            case Q1 -> stream.bids.stream().map(bid -> row(bid.id(), bid.auction(), euros(bid)));
            case Q7 ->
                by(bid -> bid.made() / SPAN).flatMap(bids -> {
                    long highest = bids.stream().mapToLong(Bid::price).max().orElseThrow();
                    return bids.stream()
                            .filter(bid -> bid.price() == highest)
                            .map(bid -> row(bid.id(), bid.auction(), highest));
                });
            case Q8 ->
                stream.auctions.stream()
                        .filter(auction -> seller(auction).made() / SPAN == auction.made() / SPAN)
                        .map(auction -> row(auction.seller(), seller(auction).name()))
                        .distinct();
            case Q9 ->
                by(Bid::auction)
                        .flatMap(bids -> bids.stream()
                                .filter(this::isInTime)
                                .min(Comparator.comparingLong(Bid::price)
                                        .reversed()
                                        .thenComparingLong(Bid::id))
                                .stream())
                        .map(bid -> row(bid.auction(), bid.id(), bid.price()));
            case Q11 -> by(Bid::bidder).flatMap(Answers::sessions);
            case Q14 ->
                stream.bids.stream()
                        .filter(bid -> euros(bid) > 1_000_000 && euros(bid) < 50_000_000)
                        .map(bid -> {
                            long hour = bid.made() / 3_600_000 % 24;
                            return row(bid.id(), euros(bid), hour >= 8 && hour <= 18 ? "light" : "night");
                        });
            case Q15 ->
                by(bid -> bid.made() / 86_400_000)
                        .map(bids -> row(
                                bids.get(0).made() / 86_400_000,
                                bids.size(),
                                bids.stream().map(Bid::bidder).distinct().count(),
                                bids.stream().map(Bid::auction).distinct().count()));
            case Q18 ->
                by(bid -> row(bid.bidder(), bid.auction()))
                        .map(bids -> bids.get(bids.size() - 1))
                        .map(bid -> row(bid.bidder(), bid.auction(), bid.price()));
            case Q19 ->
                by(Bid::auction).flatMap(bids -> {
                    List<Long> prices = bids.stream()
                            .map(Bid::price)
                            .sorted(Comparator.reverseOrder())
                            .limit(10)
                            .toList();
                    return IntStream.range(0, prices.size())
                            .mapToObj(i -> row(bids.get(0).auction(), i + 1, prices.get(i)));
                });
            case Q20 ->
                stream.bids.stream()
                        .filter(bid -> auction(bid).category() == 10)
                        .map(bid -> row(bid.id(), bid.price(), auction(bid).seller()));
            default -> throw new IllegalArgumentException(question.label());
        };
    }

    private Stream<String> ifLocal(Auction auction) {
        Person seller = seller(auction);
        return LOCAL.contains(seller.region())
                ? Stream.of(row(auction.id(), seller.name(), seller.city(), seller.region()))
                : Stream.empty();
    }

    private Stream<String> averages() {
        Map<Auction, Long> closing =
                stream.bids.stream().filter(this::isInTime).collect(toMap(this::auction, Bid::price, Math::max));
        return closing.entrySet().stream()
                .collect(groupingBy(sale -> sale.getKey().category(), summarizingLong(Map.Entry::getValue)))
                .entrySet()
                .stream()
                .map(category -> row(
                        category.getKey(),
                        category.getValue().getSum() / category.getValue().getCount()));
    }

    private Auction auction(Bid bid) {
        return stream.auctions.get((int) bid.auction());
    }

    private static String statistics(String key, List<Bid> bids) {
        LongSummaryStatistics prices = bids.stream().collect(summarizingLong(Bid::price));
        long cheap = bids.stream().filter(bid -> bid.price() < 10_000).count();
        long dear = bids.stream().filter(bid -> bid.price() >= 1_000_000).count();
        return row(
                key,
                bids.size(),
                cheap,
                bids.size() - cheap - dear,
                dear,
                prices.getMin(),
                prices.getMax(),
                prices.getSum() / bids.size(),
                prices.getSum());
    }

    static String row(Object... columns) {
        return Stream.of(columns).map(String::valueOf).collect(joining("|"));
    }

    private Person seller(Auction auction) {
        return stream.people.get((int) auction.seller());
    }

    private boolean isInTime(Bid bid) {
        return bid.made() >= auction(bid).made() && bid.made() <= auction(bid).expires();
    }

    private static long euros(Bid bid) {
        return bid.price() * 908 / 1000;
    }

    /** Groups of bids, each in the order in which they were made. */
    private Stream<List<Bid>> by(Function<Bid, Object> key) {
        return stream.bids.stream().collect(groupingBy(key)).values().stream();
    }

    private static Stream<String> sessions(List<Bid> bids) {
        List<String> rows = new ArrayList<>();
        for (int first = 0, next = 1; next <= bids.size(); next++) {
            if (next == bids.size()
                    || bids.get(next).made() - bids.get(next - 1).made() > SPAN) {
                rows.add(row(bids.get(first).bidder(), bids.get(first).made(), next - first));
                first = next;
            }
        }
        return rows.stream();
    }
}
