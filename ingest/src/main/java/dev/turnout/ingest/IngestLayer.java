package dev.turnout.ingest;

import akka.actor.typed.Behavior;
import akka.actor.typed.DispatcherSelector;
import akka.actor.typed.javadsl.Behaviors;
import dev.turnout.api.Source;
import dev.turnout.core.settings.Settings;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.Notes;
import dev.turnout.storage.control.Report;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The parent of one supervisor for each live source that is switched on. */
public final class IngestLayer {
    private IngestLayer() {}

    public static Behavior<Void> create(
            Settings settings, Cassandra cassandra, LiveSources live, List<Source<?>> extended) {
        return Behaviors.setup(actor -> {
            Map<String, LiveSource> sources = new TreeMap<>(live.byName());
            extended.forEach(source -> source.feed()
                    .ifPresent(feed -> sources.putIfAbsent(source.name(), new ExtensionFeed(source, feed))));
            Notes<Report> reports = Report.ofSources(cassandra);
            reports.all().keySet().forEach(reports::remove);
            Set<String> topics = new TreeSet<>(settings.kafka().topics().values());
            extended.forEach(source -> topics.addAll(source.topics().values()));
            sources.forEach((name, source) -> actor.spawn(
                    SourceSupervisor.create(source, new SourceContext(name, settings, cassandra, live), topics),
                    name,
                    DispatcherSelector.blocking()));
            return Behaviors.empty();
        });
    }
}
