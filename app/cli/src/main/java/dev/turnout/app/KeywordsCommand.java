package dev.turnout.app;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.app.assembly.Standard;
import dev.turnout.builtin.Parsed;
import dev.turnout.core.Json;
import dev.turnout.core.UsageException;
import dev.turnout.core.settings.KeywordSettings;
import dev.turnout.core.settings.Settings;
import dev.turnout.feeds.Accepted;
import dev.turnout.ingest.Counts;
import dev.turnout.keywords.Extraction;
import dev.turnout.keywords.Extractor;
import dev.turnout.storage.control.Catalogue;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Print each event record's language and keywords, as JSON lines, with no server.")
final class KeywordsCommand implements Runnable {
    @Mixin
    Target target;

    @Mixin
    Input input;

    @Option(
            names = "--top",
            paramLabel = "N",
            description = "At most N keywords each (default: the keywords.per-event setting).")
    @Nullable
    Integer top;

    @Option(
            names = "--explain",
            description = "Add phrases: every phrase that was considered, and why it was chosen or dropped.")
    boolean explain;

    @Override
    public void run() {
        if (top != null && top < 1) {
            throw new UsageException("--top must be 1 or more");
        }
        Settings settings = target.offlineSettings();
        KeywordSettings keywords = settings.keywords().get();
        Extractor extractor = Standard.extractor(settings, top == null ? keywords : keywords.withPerEvent(top));
        Counts counts =
                Input.read(new Summary(input.open(settings, new Input.ForSql(), Catalogue::new, 1000)), item -> {
                    if (item instanceof Accepted accepted && accepted.version() instanceof Parsed.Event event) {
                        String name = requireNonNullElse(event.details().name(), "");
                        Extraction found = extractor.extract(name, event.description());
                        ObjectNode line = Json.MAPPER
                                .createObjectNode()
                                .put("event_id", event.id())
                                .put("language", found.language())
                                .putPOJO("keywords", found.keywords());
                        Terminal.printJson(
                                explain ? line.putPOJO("phrases", extractor.explain(name, event.description())) : line);
                    }
                });
        Input.say(counts, "read");
        Input.requireUsable(counts, false);
    }
}
