package dev.turnout.feeds;

import dev.turnout.core.settings.Secret;
import dev.turnout.core.settings.Section;
import dev.turnout.ingest.LiveSource;
import dev.turnout.ingest.LiveSources;
import dev.turnout.ingest.Sorter;
import dev.turnout.ingest.file.FolderFeed;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The live sources. One that is switched off is null. */
public record SourceSettings(
        Set<String> rsvpTopics,
        Duration longestPause,
        @Nullable Endpoint meetupRsvps,
        @Nullable Polling meetupEvents,
        @Nullable Twitter twitter,
        @Nullable Filtered x,
        @Nullable Endpoint bluesky,
        @Nullable Endpoint mastodon,
        @Nullable Path folder)
        implements LiveSources {

    /** {@code silence} is how long a connection may send nothing before it counts as dead. */
    public record Endpoint(URI url, Secret token, Duration silence) {
        public Endpoint withToken(Secret other) {
            return new Endpoint(url, other, silence);
        }

        /** A URL may carry a key. */
        @Override
        public String toString() {
            return url.getHost();
        }
    }

    public record Polling(
            Endpoint endpoint, int perMinute, @Nullable Refresh refresh) {}

    /** What renews an OAuth 2 token. */
    public record Refresh(Endpoint endpoint, String clientId, Secret clientSecret, Secret refreshToken) {}

    public record Twitter(
            Endpoint endpoint,
            Secret consumerKey,
            Secret consumerSecret,
            Secret tokenSecret,
            List<String> track,
            List<String> languages) {}

    public record Filtered(Endpoint endpoint, List<String> rules, String ruleTag) {}

    /** Fails on a wrong setting, and names it. */
    public static SourceSettings of(Section sources) {
        return new SourceSettings(
                sources.list("rsvp-topics").stream()
                        .map(topic -> topic.toLowerCase(Locale.ROOT))
                        .collect(Collectors.toSet()),
                sources.duration("longest-pause"),
                ifEnabled(sources.section("meetup-rsvps"), section -> endpoint(section, "https?|wss?", new Secret(""))),
                ifEnabled(sources.section("meetup-events"), SourceSettings::meetupEvents),
                ifEnabled(
                        sources.section("twitter"),
                        section -> new Twitter(
                                endpoint(section, "https?", required(section, "access-token")),
                                required(section, "consumer-key"),
                                required(section, "consumer-secret"),
                                required(section, "access-token-secret"),
                                section.list("track"),
                                section.list("languages"))),
                ifEnabled(
                        sources.section("x"),
                        section -> new Filtered(
                                endpoint(section, "https?", required(section, "token")),
                                section.list("rules"),
                                section.matching("rule-tag", ".+", "some text"))),
                ifEnabled(sources.section("bluesky"), section -> endpoint(section, "wss?", new Secret(""))),
                ifEnabled(
                        sources.section("mastodon"),
                        section -> endpoint(section, "https?|wss?", required(section, "token"))),
                ifEnabled(sources.section("folder"), section -> Path.of(section.matching("path", ".+", "a folder"))));
    }

    private static Polling meetupEvents(Section section) {
        Section oauth = section.section("oauth");
        Refresh refresh = oauth.text("refresh-token").isEmpty()
                ? null
                : new Refresh(
                        new Endpoint(url(oauth, "https?"), new Secret(""), section.duration("silence")),
                        required(oauth, "client-id").reveal(),
                        required(oauth, "client-secret"),
                        required(oauth, "refresh-token"));
        Secret token = refresh != null && section.text("token").isEmpty() ? new Secret("") : required(section, "token");
        return new Polling(
                endpoint(section, "https?", token), section.number("requests-per-minute", 1, 1_000_000), refresh);
    }

    /** What each source that is switched on feeds, by its name in the settings. */
    public Map<String, List<String>> enabled() {
        Map<String, List<String>> enabled = new TreeMap<>();
        byName().keySet()
                .forEach(name -> enabled.put(
                        name,
                        switch (name) {
                            case "meetup-rsvps" -> List.of("rsvps");
                            case "meetup-events" -> List.of("events");
                            case "folder" -> List.of("rsvps", "events", "posts");
                            default -> List.of("posts");
                        }));
        return enabled;
    }

    @Override
    public Map<String, LiveSource> byName() {
        Map<String, LiveSource> sources = new TreeMap<>();
        Optional.ofNullable(meetupRsvps).ifPresent(on -> sources.put("meetup-rsvps", new MeetupRsvps(on)));
        Optional.ofNullable(meetupEvents).ifPresent(on -> sources.put("meetup-events", new MeetupEvents(on)));
        Optional.ofNullable(twitter).ifPresent(on -> sources.put("twitter", new TwitterV1(on)));
        Optional.ofNullable(x).ifPresent(on -> sources.put("x", new FilteredStream(on)));
        Optional.ofNullable(bluesky).ifPresent(on -> sources.put("bluesky", new Jetstream(on)));
        Optional.ofNullable(mastodon).ifPresent(on -> sources.put("mastodon", new Mastodon(on)));
        Optional.ofNullable(folder).ifPresent(on -> sources.put("folder", context -> new FolderFeed(on, context)));
        return sources;
    }

    @Override
    public Sorter sorter() {
        return new BuiltInSorter(rsvpTopics);
    }

    @Override
    public String withoutSecrets(String text) {
        Stream<Endpoint> endpoints = Stream.of(
                        meetupRsvps,
                        bluesky,
                        mastodon,
                        x == null ? null : x.endpoint(),
                        twitter == null ? null : twitter.endpoint(),
                        meetupEvents == null ? null : meetupEvents.endpoint())
                .filter(Objects::nonNull);
        Stream<Secret> keys = twitter == null
                ? Stream.empty()
                : Stream.of(twitter.consumerKey(), twitter.consumerSecret(), twitter.tokenSecret());
        return Stream.concat(
                        endpoints.flatMap(endpoint -> Stream.of(
                                endpoint.token().reveal(),
                                endpoint.url().getRawQuery(),
                                endpoint.url().getRawUserInfo())),
                        keys.map(Secret::reveal))
                .filter(secret -> secret != null && !secret.isEmpty())
                .reduce(text, (masked, secret) -> masked.replace(secret, "***"));
    }

    private static <T> @Nullable T ifEnabled(Section section, Function<Section, T> read) {
        return section.flag("enabled") ? read.apply(section) : null;
    }

    private static Secret required(Section section, String key) {
        if (!section.text(key).matches("\\p{Graph}+")) {
            throw section.wrong(key, "set, without spaces, while this source is enabled");
        }
        return section.secret(key);
    }

    private static Endpoint endpoint(Section section, String schemes, Secret token) {
        return new Endpoint(url(section, schemes), token, section.duration("silence"));
    }

    private static URI url(Section section, String schemes) {
        String expected = "a URL with the scheme "
                + schemes.replace("https?", "http or https")
                        .replace("wss?", "ws or wss")
                        .replace("|", " or ");
        try {
            URI url = new URI(section.text("url"));
            if (url.getHost() == null
                    || url.getScheme() == null
                    || !url.getScheme().matches(schemes)) {
                throw section.wrong("url", expected);
            }
            return url;
        } catch (URISyntaxException e) {
            throw section.wrong("url", expected);
        }
    }
}
