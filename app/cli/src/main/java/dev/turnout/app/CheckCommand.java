package dev.turnout.app;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.app.assembly.Standard;
import dev.turnout.batch.Audit;
import dev.turnout.core.Json;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.ViewShape;
import dev.turnout.engine.Sparks;
import dev.turnout.storage.cassandra.Cassandra;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Recompute the views from the master dataset, and report every served row that differs.")
final class CheckCommand implements Runnable {
    @Mixin
    Target target;

    @Override
    public void run() {
        Settings settings = target.settingsLoggingTo("check");
        try (Cassandra cassandra = Cassandra.forCommand(settings.cassandra())) {

            AtomicLong differences = new AtomicLong();
            long generation = new Audit(Sparks.session(settings), settings, cassandra, new Standard())
                    .run(difference -> {
                        differences.incrementAndGet();
                        ObjectNode line = Json.MAPPER
                                .createObjectNode()
                                .put("table", difference.table())
                                .put("view", difference.view())
                                .put("scope", difference.scope())
                                .put("key", difference.key().replace(ViewShape.SEPARATOR, ","));
                        line.set("expected", difference.expected() == null ? null : Json.object(difference.expected()));
                        line.set("served", difference.served() == null ? null : Json.object(difference.served()));
                        Terminal.printJson(line);
                    });
            if (differences.get() > 0) {
                throw new TurnoutException(differences + " served rows differ: turnout batch --full repairs them");
            }
            Terminal.say("Generation " + generation + ": every served row equals the recomputation.");
        }
    }
}
