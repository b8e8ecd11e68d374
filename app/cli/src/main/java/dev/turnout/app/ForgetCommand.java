package dev.turnout.app;

import dev.turnout.api.Person;
import dev.turnout.app.run.Forgetting;
import dev.turnout.core.Digest;
import dev.turnout.core.UsageException;
import dev.turnout.core.settings.Settings;
import dev.turnout.storage.cassandra.Cassandra;
import dev.turnout.storage.kafka.Topics;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Erase a person, or some messages of a stream or table, from the master dataset and every view.")
final class ForgetCommand implements Runnable {
    @Mixin
    Target target;

    @Option(names = "--member", paramLabel = "ID", description = "A Meetup member id.")
    List<String> members = new ArrayList<>();

    @Option(names = "--author", paramLabel = "ID", description = "A Twitter or Mastodon account id, or a Bluesky DID.")
    List<String> authors = new ArrayList<>();

    @Option(names = "--from", paramLabel = "NAME", description = "A stream or a table that SQL declares.")
    @Nullable
    String from;

    @Option(names = "--where", paramLabel = "CONDITION", description = "Which of its messages, in SQL.")
    @Nullable
    String where;

    @Option(
            names = "--now",
            description =
                    "Clean the views' topics before returning, and not in seven days. Their consumers get each row again.")
    boolean now;

    @Override
    public void run() {
        if ((from == null) != (where == null) || (members.isEmpty() && authors.isEmpty() && from == null)) {
            throw new UsageException("name a --member, an --author, or --from NAME with --where CONDITION");
        }
        Map<String, String> people = new LinkedHashMap<>();
        members.forEach(id -> people.put(Digest.of(Person.member(id.strip())), "member " + id.strip()));
        authors.forEach(id -> people.put(Digest.of(Person.author(id.strip())), "author " + id.strip()));
        Settings settings = target.settingsLoggingTo("batch");
        try (Cassandra cassandra = Cassandra.forLayers(settings.cassandra());
                Topics topics = new Topics(settings.kafka())) {
            Forgetting forgetting = new Forgetting(settings, cassandra, topics, Terminal::say);
            if (from != null && where != null) {
                forgetting.messages(from, where);
            }
            forgetting.people(people);
            forgetting.erase(target.stack().isEmpty(), now);
        }
    }
}
