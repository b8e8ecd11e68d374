package dev.turnout.app;

import dev.turnout.app.run.BatchJob;
import dev.turnout.core.settings.Settings;
import dev.turnout.storage.cassandra.Cassandra;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Run the batch layer now, and return when its generation is being served.")
final class BatchCommand implements Runnable {
    @Mixin
    Target target;

    @Option(
            names = "--accept-loss",
            description = "Go on without records that Kafka dropped before they were archived.")
    boolean acceptLoss;

    @Option(names = "--full", description = "Parse every record again, and not just those since the last run.")
    boolean full;

    @Override
    public void run() {
        Settings settings = target.settingsLoggingTo("batch");
        try (Cassandra cassandra = Cassandra.forLayers(settings.cassandra())) {
            Terminal.say("Generation "
                    + new BatchJob(settings, cassandra, target.stack().isEmpty()).run(acceptLoss, full)
                    + " is being served.");
        }
    }
}
