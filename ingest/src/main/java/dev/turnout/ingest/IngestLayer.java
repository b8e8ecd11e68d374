package dev.turnout.ingest;

import akka.actor.typed.Behavior;
import akka.actor.typed.DispatcherSelector;
import akka.actor.typed.javadsl.Behaviors;
import dev.turnout.api.Source;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.settings.SourceSettings;
import dev.turnout.ingest.file.FolderFeed;
import dev.turnout.ingest.live.FilteredStream;
import dev.turnout.ingest.live.Jetstream;
import dev.turnout.ingest.live.Mastodon;
import dev.turnout.ingest.live.MeetupEvents;
import dev.turnout.ingest.live.MeetupRsvps;
import dev.turnout.ingest.live.TwitterV1;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.Notes;
import dev.turnout.storage.control.Report;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The parent of one supervisor for each live source that is switched on. */
public final class IngestLayer {
    private IngestLayer() {}

    public static Behavior<Void> create(Settings settings, Cassandra cassandra, List<Source<?>> extended) {
        return Behaviors.setup(actor -> {
            Map<String, LiveSource> sources = sources(settings.sources());
            extended.forEach(source -> source.feed()
                    .ifPresent(feed -> sources.putIfAbsent(source.name(), new ExtensionFeed(source, feed))));
            Notes<Report> reports = Report.ofSources(cassandra);
            reports.all().keySet().forEach(reports::remove);
            Set<String> topics = new TreeSet<>(settings.kafka().topics().values());
            extended.forEach(source -> topics.addAll(source.topics().values()));
            sources.forEach((name, source) -> actor.spawn(
                    SourceSupervisor.create(source, new SourceContext(name, settings, cassandra), topics),
                    name,
                    DispatcherSelector.blocking()));
            return Behaviors.empty();
        });
    }

    private static Map<String, LiveSource> sources(SourceSettings settings) {
        Map<String, LiveSource> sources = new TreeMap<>();
        Optional.ofNullable(settings.meetupRsvps()).ifPresent(on -> sources.put("meetup-rsvps", new MeetupRsvps(on)));
        Optional.ofNullable(settings.meetupEvents())
                .ifPresent(on -> sources.put("meetup-events", new MeetupEvents(on)));
        Optional.ofNullable(settings.twitter()).ifPresent(on -> sources.put("twitter", new TwitterV1(on)));
        Optional.ofNullable(settings.x()).ifPresent(on -> sources.put("x", new FilteredStream(on)));
        Optional.ofNullable(settings.bluesky()).ifPresent(on -> sources.put("bluesky", new Jetstream(on)));
        Optional.ofNullable(settings.mastodon()).ifPresent(on -> sources.put("mastodon", new Mastodon(on)));
        Optional.ofNullable(settings.folder())
                .ifPresent(on -> sources.put("folder", context -> new FolderFeed(on, context)));
        return sources;
    }
}
