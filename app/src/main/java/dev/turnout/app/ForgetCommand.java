package dev.turnout.app;

import dev.turnout.app.run.BatchJob;
import dev.turnout.batch.Forgotten;
import dev.turnout.core.UsageException;
import dev.turnout.core.record.Person;
import dev.turnout.core.settings.Settings;
import dev.turnout.engine.Folder;
import dev.turnout.engine.Sparks;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.Schema;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Erase a person's records from the master dataset, keep them out, and run a batch.")
final class ForgetCommand implements Runnable {
    @Mixin
    Target target;

    @Option(names = "--member", paramLabel = "ID", description = "A Meetup member id.")
    List<String> members = new ArrayList<>();

    @Option(names = "--author", paramLabel = "ID", description = "A Twitter or Mastodon account id, or a Bluesky DID.")
    List<String> authors = new ArrayList<>();

    @Override
    public void run() {
        if (members.isEmpty() && authors.isEmpty()) {
            throw new UsageException("name a --member or an --author");
        }
        Settings settings = target.settingsLoggingTo("batch");
        try (Cassandra cassandra = Cassandra.forLayers(settings.cassandra())) {
            Schema.ensure(cassandra);
            Forgotten forgotten = new Forgotten(Folder.at(settings.storage().master(), Sparks.hadoop(settings)));
            members.forEach(id -> forgotten.add(Person.member(id.strip())));
            authors.forEach(id -> forgotten.add(Person.author(id.strip())));
            Terminal.say("Recorded. Erasing their records in a batch run...");
            Terminal.say("Erased. Generation "
                    + new BatchJob(settings, cassandra, target.stack().isEmpty()).run(false)
                    + " is served without them.");
        }
    }
}
