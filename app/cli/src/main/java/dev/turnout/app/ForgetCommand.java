package dev.turnout.app;

import dev.turnout.api.Person;
import dev.turnout.app.run.BatchJob;
import dev.turnout.core.Digest;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.UsageException;
import dev.turnout.core.settings.Settings;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.cassandra.Schema;
import dev.turnout.storage.control.Erasure;
import dev.turnout.storage.control.Notes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
            Map<String, String> people = new LinkedHashMap<>();
            members.forEach(id -> people.put(Digest.of(Person.member(id.strip())), "member " + id.strip()));
            authors.forEach(id -> people.put(Digest.of(Person.author(id.strip())), "author " + id.strip()));
            Notes<Erasure> requests = Erasure.byFingerprint(cassandra);
            people.keySet().forEach(person -> requests.put(person, Erasure.REQUESTED));
            Terminal.say("Recorded. Erasing their records in a batch run...");
            long generation = new BatchJob(settings, cassandra, target.stack().isEmpty()).run(false, false);
            people.forEach((person, name) ->
                    Terminal.say(outcome(name, requests.get(person).orElse(Erasure.REQUESTED))));
            Terminal.say("Generation " + generation + " is served without them.");
        }
    }

    private static String outcome(String name, Erasure erasure) {
        if (erasure.erasedFrom() == null) {
            throw new TurnoutException("the batch layer has not erased " + name + ": run the command again");
        }
        return erasure.records() == 0
                ? "No record of " + name + " is in " + erasure.erasedFrom() + ". Any that come will be kept out."
                : "Erased. " + erasure.records() + " records of " + name + " are gone from " + erasure.erasedFrom()
                        + ".";
    }
}
