package dev.turnout.app;

import com.datastax.oss.driver.api.core.DriverException;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.UsageException;
import dev.turnout.core.Waiting;
import dev.turnout.core.settings.Settings;
import dev.turnout.serving.Answer;
import dev.turnout.serving.Causes;
import dev.turnout.serving.Changes;
import dev.turnout.serving.Coverage;
import dev.turnout.serving.Format;
import dev.turnout.serving.Query;
import dev.turnout.serving.ServingLayer;
import dev.turnout.serving.StatusReader;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.kafka.Topics;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Read a merged view.")
final class QueryCommand implements Runnable {
    @Mixin
    Target target;

    @Parameters(
            paramLabel = "VIEW",
            description = "events, countries, cities, topics, keywords, hashtags, or one of your own.")
    String view;

    @Mixin
    QueryOptions options;

    @Option(names = "--follow", description = "Print the list, and then its changed rows as they come, as JSON lines.")
    boolean follow;

    @Override
    public void run() {
        Query query = options.query(view);
        Settings settings = target.settings();
        try (Cassandra cassandra = Cassandra.forCommand(settings.cassandra())) {
            ServingLayer serving = new ServingLayer(cassandra);
            if (follow) {
                follow(new Changes(serving, query));
                return;
            }
            ServingLayer.Served<Answer> served = serving.query(query);
            Answer answer = served.value();
            options.format.print(answer, Terminal.OUT);
            served.stale(query.view()).ifPresent(notice -> Terminal.say("turnout: warning: " + notice));
            Coverage coverage = answer.coverage();
            if (coverage != null) {
                Terminal.OUT.flush();
                try (Topics topics = new Topics(settings.kafka(), Duration.ofSeconds(2))) {
                    Terminal.say(coverage.sentence()
                            + new StatusReader(settings, cassandra, topics)
                                    .freshness()
                                    .map(seconds -> seconds == 0 ? " (up to date)" : " (" + seconds + " s behind)")
                                    .orElse(" (how far behind is unknown)"));
                }
            }
        }
    }

    /** Prints each change as it comes. It goes on through an outage, and ends when its reader has left. */
    private static void follow(Changes changes) {
        String said = "";
        print(changes.next().orElseThrow());
        while (!Terminal.OUT.checkError()) {
            Waiting.sleep(Changes.PAUSE);
            try {
                changes.next().ifPresent(QueryCommand::print);
                said = "";
            } catch (UsageException e) {
                throw e;
            } catch (TurnoutException | DriverException | CompletionException e) {
                if (said.isEmpty()) {
                    said = Causes.of(e);
                    Terminal.say("still trying: " + said);
                }
            }
        }
    }

    private static void print(Changes.Event event) {
        Terminal.OUT.println(Format.printableJson(
                "{\"event\":\"" + event.name() + "\"," + event.data().substring(1)));
    }
}
