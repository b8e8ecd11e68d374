package dev.turnout.app;

import dev.turnout.app.assembly.Standard;
import dev.turnout.app.run.BatchJob;
import dev.turnout.batch.Backup;
import dev.turnout.core.settings.Settings;
import dev.turnout.engine.Sparks;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.control.BatchRequests;
import dev.turnout.storage.control.Lease;
import dev.turnout.storage.handover.Layer;
import dev.turnout.storage.kafka.Topics;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(description = "Bring a backup back on empty servers, and return when it is being served.")
final class RestoreCommand implements Runnable {
    @Mixin
    Target target;

    @Parameters(paramLabel = "DIR", description = "What turnout backup wrote.")
    String folder;

    @Override
    public void run() {
        Settings settings = target.settingsLoggingTo("backup");
        try (Cassandra cassandra = Cassandra.forLayers(settings.cassandra());
                Topics topics = new Topics(settings.kafka())) {
            Backup.Restored restored =
                    new Backup(Sparks.session(settings), settings, cassandra, topics, new Standard()).restore(folder);
            Terminal.say(
                    "Restored %d records and %d definitions.".formatted(restored.records(), restored.definitions()));
            restored.missing()
                    .forEach(jar -> Terminal.say(
                            "turnout: warning: to get its views back, start Turnout with the extension " + jar));
            if (Lease.isHeld(cassandra, Layer.SPEED) || target.stack().isPresent()) {
                Terminal.say("Generation "
                        + new BatchJob(settings, cassandra, target.stack().isEmpty()).run(false, false)
                        + " is being served.");
            } else {
                new BatchRequests(cassandra).request(false);
                Terminal.say("They are served once the pipeline has started, and made its first batch run.");
            }
        }
    }
}
