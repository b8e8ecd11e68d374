package dev.turnout.bench;

import dev.turnout.core.Json;
import dev.turnout.serving.Query;
import dev.turnout.simulator.Simulator;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "keys", description = "A large event, and millions of distinct hashtags, all simulated.")
final class KeysBench implements Callable<Integer> {
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final long HOUR = 3_600_000;
    private static final int TAGS_PER_POST = 10;

    enum Part {
        EVENT,
        WINDOWS,
        CORES,
        SPILL
    }

    @Option(names = "--only", split = ",", paramLabel = "PART", description = "Any of ${COMPLETION-CANDIDATES}.")
    Set<Part> parts = EnumSet.allOf(Part.class);

    @Override
    public Integer call() throws IOException {
        try (Arena arena = new Arena();
                Deployment deployment = arena.deploy("keys", Map.of("lease", "10m"));
                Child pipeline = deployment.run(List.of());
                Sender sender = new Sender(deployment.settings().kafka())) {
            deployment.awaitServed();
            Run run = new Run(arena, deployment, pipeline, sender);
            for (Part part : parts) {
                switch (part) {
                    case EVENT -> run.event();
                    case WINDOWS -> run.windows();
                    case CORES -> run.cores();
                    case SPILL -> run.spill();
                }
            }
        }
        return 0;
    }

    private static final class Run {
        private final Arena arena;
        private final Deployment deployment;
        private final Child pipeline;
        private final Sender sender;
        private int keys;

        Run(Arena arena, Deployment deployment, Child pipeline, Sender sender) {
            this.arena = arena;
            this.deployment = deployment;
            this.pipeline = pipeline;
            this.sender = sender;
        }

        /** One more RSVP, from its acknowledgement to the read that shows it. The two events take turns. */
        void event() {
            List<Integer> sizes = List.of(3000, 300_000);
            sizes.forEach(
                    size -> send(0, size, member -> Sender.rsvp("e" + size, member, Simulator.EPOCH, "yes", 0, "gb")));
            deployment.awaitServed();
            Map<Integer, List<Double>> millis =
                    Map.of(sizes.get(0), new ArrayList<>(), sizes.get(1), new ArrayList<>());
            for (int more = 0; more < 40; more++) {
                for (int size : sizes) {
                    int member = size + more;
                    sender.send(List.of(Sender.rsvp("e" + size, member, Simulator.EPOCH, "yes", 0, "gb")));
                    millis.getOrDefault(size, List.of())
                            .add(1e3
                                    * Arena.secondsOf(() -> deployment.await(
                                            "the RSVP",
                                            () -> value("events", "e" + size, "number_rsvps") == member + 1)));
                    deployment.awaitServed();
                }
            }
            List<Double> medians = sizes.stream()
                    .map(size -> Arena.median(millis.getOrDefault(size, List.of())))
                    .toList();
            System.out.printf(
                    Locale.ROOT,
                    "One more RSVP: %.0f ms at 3,000 members, %.0f ms at 300,000: %.2f%n",
                    medians.get(0),
                    medians.get(1),
                    medians.get(1) / medians.get(0));
        }

        /** Three distinct hashtags to a post over 26 hours, and in the last hour one hashtag that rises. */
        void windows() {
            String url = deployment.settings().http().url() + "/api/views/hashtags?";
            List<Double> millis = new ArrayList<>();
            int sent = 0;
            for (int posts : List.of(100_000, 1_000_000)) {
                send(
                        sent,
                        posts,
                        i -> Sender.post(
                                "p" + i,
                                "",
                                Simulator.EPOCH + i % 26 * HOUR,
                                "a" + i,
                                "b" + i,
                                i % 2600 == 25 ? "rising" : "c" + i));
                keys += 3 * (posts - sent);
                sent = posts;
                deployment.awaitServed();
                for (String read : List.of("window=24h", "trending=true")) {
                    millis.add(Arena.median(
                            Stream.generate(() -> 1e3 * Arena.secondsOf(() -> requireRising(url + read, posts)))
                                    .limit(201)
                                    .toList()));
                }
            }
            System.out.printf(
                    Locale.ROOT,
                    "A window's top: %.1f ms, and %.1f ms at ten times the keys: %.2f%n",
                    millis.get(0),
                    millis.get(2),
                    millis.get(2) / millis.get(0));
            System.out.printf(
                    Locale.ROOT,
                    "A trend's top: %.1f ms, and %.1f ms at ten times the keys: %.2f%n",
                    millis.get(1),
                    millis.get(3),
                    millis.get(3) / millis.get(1));
            var scans = Stream.generate(() -> get(url + "window=12h")).limit(3).toList();
            double seconds = Arena.secondsOf(() -> {
                sender.send(List.of(Sender.post("new", "", Simulator.EPOCH, "new")));
                deployment.await("the new post", () -> value("hashtags", "new", "count") == 1);
            });
            System.out.printf(
                    Locale.ROOT,
                    "Beside three scans at once, a new post shows in %.1f s; they end in %s%n",
                    seconds,
                    scans.stream().map(scan -> scan.join().statusCode()).toList());
        }

        private static void requireRising(String url, int posts) {
            var first = Json.object(get(url).join().body()).path("rows").path(0);
            if (!first.path("hashtag").asText().equals("rising")
                    || first.path("count").asLong() != (posts + 2574) / 2600) {
                throw new IllegalStateException(url + " is led by " + first);
            }
        }

        /** The servers are held to the same cores as the pipeline, as in every other measurement. The order evens out the growth of the state. */
        void cores() {
            List<Double> seconds = new ArrayList<>();
            for (String cores : List.of("0,1", "0", "0", "0,1")) {
                Stream.of(pipeline, arena.servers().kafka(), arena.servers().cassandra())
                        .forEach(child -> Child.output(
                                "taskset",
                                "-a",
                                "-c",
                                "-p",
                                cores,
                                Long.toString(child.process().pid())));
                seconds.add(secondsToAdd(1_000_000));
            }
            double one = (seconds.get(1) + seconds.get(2)) / 2;
            double two = (seconds.get(0) + seconds.get(3)) / 2;
            System.out.printf(
                    Locale.ROOT,
                    "A million new keys in world: %.1f s on one core, %.1f s on two: %.2f%n",
                    one,
                    two,
                    one / two);
        }

        void spill() {
            int first = keys;
            double seconds = secondsToAdd(10_000_000 - keys);
            sender.send(List.of(Sender.post("again", "", 0, "k" + first)));
            deployment.await("an old key to count twice", () -> value("hashtags", "k" + first, "count") == 2);
            if (value("hashtags", "k" + (keys - 1), "count") != 1) {
                throw new IllegalStateException("the last key is missing");
            }
            System.out.printf(
                    Locale.ROOT,
                    "%,d keys, the last %,d in %.0f s: live heap %d MiB%n",
                    keys,
                    keys - first,
                    seconds,
                    pipeline.heap());
        }

        /** They are in Kafka before the pipeline may see the first. They have no time, and so no trend. */
        private double secondsToAdd(int more) {
            pipeline.signal("STOP");
            send(
                    keys / TAGS_PER_POST,
                    (keys + more) / TAGS_PER_POST,
                    post -> Sender.post(
                            "k" + post,
                            "",
                            0,
                            IntStream.range(0, TAGS_PER_POST)
                                    .mapToObj(tag -> "k" + (TAGS_PER_POST * post + tag))
                                    .toArray(String[]::new)));
            keys += more;
            pipeline.signal("CONT");
            return Arena.secondsOf(deployment::awaitServed);
        }

        private void send(int from, int to, IntFunction<String> line) {
            for (int next = from; next < to; next += 10_000) {
                sender.sendUncounted(IntStream.range(next, Math.min(to, next + 10_000))
                        .mapToObj(line)
                        .map(sender::record)
                        .toList());
            }
        }

        private long value(String view, String key, String column) {
            return deployment.query(new Query(view, "world", key, 1, null, false, false)).stream()
                    .mapToLong(row -> row.path(column).asLong())
                    .sum();
        }

        private static CompletableFuture<HttpResponse<String>> get(String url) {
            return HTTP.sendAsync(
                    HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString());
        }
    }
}
