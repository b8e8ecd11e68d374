package dev.turnout.feeds;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.core.TurnoutException;
import dev.turnout.ingest.Feed;
import dev.turnout.ingest.LiveSource;
import dev.turnout.ingest.SourceContext;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import twitter4j.Dispatcher;
import twitter4j.FilterQuery;
import twitter4j.RawStreamListener;
import twitter4j.TwitterException;
import twitter4j.TwitterStream;
import twitter4j.TwitterStreamFactory;
import twitter4j.conf.ConfigurationBuilder;

/** Twitter's v1.1 stream, through twitter4j. Its own reconnecting is cut short, so that ours applies and gaps show. */
public record TwitterV1(SourceSettings.Twitter settings) implements LiveSource {
    private static final Pattern LIMIT = Pattern.compile("\\{\\s*\"limit\"\\s*:\\s*\\{.*?\"track\"\\s*:\\s*(\\d+).*");

    /** twitter4j's own dispatcher queues without bound. This one makes the thread that reads the socket wait. */
    public static final class Inline implements Dispatcher {
        /** twitter4j makes it by reflection, with this signature. */
        public Inline(twitter4j.conf.Configuration unused) {}

        @Override
        public void invokeLater(Runnable task) {
            task.run();
        }

        @Override
        public void shutdown() {}
    }

    @Override
    public Feed open(SourceContext context) {
        SourceSettings.Endpoint endpoint = settings.endpoint();
        TwitterStream stream = new TwitterStreamFactory(new ConfigurationBuilder()
                        .setStreamBaseURL(endpoint.url().toString().replaceFirst("/?$", "/"))
                        .setOAuthConsumerKey(settings.consumerKey().reveal())
                        .setOAuthConsumerSecret(settings.consumerSecret().reveal())
                        .setOAuthAccessToken(endpoint.token().reveal())
                        .setOAuthAccessTokenSecret(settings.tokenSecret().reveal())
                        .setHttpStreamingReadTimeout((int) endpoint.silence().toMillis())
                        .setDispatcherImpl(Inline.class.getName())
                        .setDaemonEnabled(true)
                        .build())
                .getInstance();
        // twitter4j swallows keep-alives, so it alone can tell silence.
        Inbox inbox = new Inbox(Duration.ofDays(365));
        inbox.onClose(stream::cleanUp);
        CompletableFuture<Boolean> connected = new CompletableFuture<>();
        stream.addConnectionLifeCycleListener(new Lifecycle(inbox, connected));
        stream.addListener(new RawStreamListener() {
            @Override
            public void onMessage(String message) {
                inbox.put(message.getBytes(UTF_8));
            }

            @Override
            public void onException(Exception failure) {
                inbox.fail(
                        failure instanceof TwitterException refusal && refusal.getStatusCode() >= 300
                                ? Refusals.of(refusal.getStatusCode(), name -> header(refusal, name))
                                : failure);
                connected.complete(false);
            }
        });
        if (settings.track().isEmpty()) {
            stream.sample(String.join(",", settings.languages()));
        } else {
            stream.filter(new FilterQuery(settings.track().toArray(String[]::new))
                    .language(settings.languages().toArray(String[]::new)));
        }
        if (!connected
                .completeOnTimeout(false, endpoint.silence().toSeconds() + 30, TimeUnit.SECONDS)
                .join()) {
            try (inbox) {
                inbox.fail(new TurnoutException("the service did not answer"));
                inbox.take();
            }
        }
        long since = System.currentTimeMillis();
        return StreamFeed.unresumable(inbox, context, message -> {
            Matcher limit = LIMIT.matcher(message.length < 200 ? new String(message, UTF_8) : "");
            if (limit.matches()) {
                context.recordGap(
                        since,
                        System.currentTimeMillis(),
                        "Twitter held back " + limit.group(1) + " posts over its limit");
            }
            return message;
        });
    }

    /** twitter4j keeps headers in the case in which they came. */
    private static @Nullable String header(TwitterException refusal, String name) {
        return Stream.of(
                        name,
                        Pattern.compile("\\b[a-z]").matcher(name).replaceAll(first -> first.group()
                                .toUpperCase(Locale.ROOT)),
                        name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1))
                .map(refusal::getResponseHeader)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private record Lifecycle(Inbox inbox, CompletableFuture<Boolean> connected)
            implements twitter4j.ConnectionLifeCycleListener {
        @Override
        public void onConnect() {
            connected.complete(true);
        }

        @Override
        public void onDisconnect() {
            if (connected.isDone()) {
                inbox.fail(new TurnoutException("the connection ended or fell silent"));
            }
        }

        @Override
        public void onCleanUp() {}
    }
}
