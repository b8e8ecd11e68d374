package dev.turnout.app;

import com.datastax.oss.driver.api.core.DriverException;
import dev.turnout.app.assembly.Standard;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.Settings;
import dev.turnout.feeds.SourceSettings;
import dev.turnout.serving.Causes;
import dev.turnout.serving.OwnTopology;
import dev.turnout.serving.Topologies;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.kafka.Topics;
import dev.turnout.topology.Diagrams;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Print the pipeline's graph, joined with those that other applications have published.")
final class TopologyCommand implements Runnable {
    enum Style {
        JSON,
        MERMAID,
        DOT
    }

    @Mixin
    Target target;

    @Option(names = "--format", paramLabel = "FORMAT", description = "json (the default), mermaid or dot.")
    Style style = Style.JSON;

    @Option(names = "--name", paramLabel = "NAME", description = "Only applications of this name.")
    @Nullable
    String name;

    @Option(
            names = "--type",
            paramLabel = "TYPE",
            description = "Only applications of this type, such as SPARK_STREAMING.")
    @Nullable
    String type;

    @Override
    public void run() {
        Topologies.Listing listing = listing().select(name, type);
        listing.problems().forEach(problem -> Terminal.say("turnout: warning: " + problem));
        Terminal.OUT.print(
                switch (style) {
                    case JSON -> Json.write(listing) + "\n";
                    case MERMAID -> Diagrams.mermaid(listing.applications());
                    case DOT -> Diagrams.dot(listing.applications());
                });
    }

    /** Without servers there is still the graph that the settings describe. */
    private Topologies.Listing listing() {
        Settings offline = target.offlineSettings();
        Map<String, List<String>> live = SourceSettings.of(offline.sources()).enabled();
        try {
            Settings settings = target.settings();
            try (Cassandra cassandra = Cassandra.forCommand(settings.cassandra());
                    Topics topics = new Topics(settings.kafka())) {
                return new Topologies(settings, cassandra, topics, live).read();
            }
        } catch (TurnoutException | DriverException e) {
            return new Topologies.Listing(
                    List.of(OwnTopology.of(offline, live, Standard.plan(offline).outline())),
                    List.of("SQL views and other applications are left out: " + Causes.of(e)));
        }
    }
}
