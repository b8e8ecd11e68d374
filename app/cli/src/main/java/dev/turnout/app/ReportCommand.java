package dev.turnout.app;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.app.assembly.Standard;
import dev.turnout.app.run.OfflineView;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.ViewRow;
import dev.turnout.ingest.Counts;
import dev.turnout.serving.Answer;
import dev.turnout.serving.Coverage;
import dev.turnout.serving.Query;
import dev.turnout.sql.Script;
import dev.turnout.sql.offline.MemoryLog;
import dev.turnout.sql.parse.Macros;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.storage.kafka.Offsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Compute a view straight from files, with no server.")
final class ReportCommand implements Runnable {

    @Mixin
    Target target;

    @Mixin
    Input input;

    @Mixin
    Input.ForSql sql;

    @Option(
            names = "--view",
            required = true,
            paramLabel = "VIEW",
            description = "events, countries, cities, topics, keywords, hashtags, or one of a script or an extension.")
    String view = "";

    @Option(
            names = "--sql",
            paramLabel = "SCRIPT",
            description = "Statements to run first. What they insert comes before the files.")
    List<String> scripts = new ArrayList<>();

    @Option(names = "--strict", description = "Fail if any record is rejected.")
    boolean strict;

    @Mixin
    QueryOptions options;

    @Override
    public void run() {
        Settings settings = target.settingsWithoutServers();
        Query query = options.query(view);
        MemoryLog log = new MemoryLog(Standard.plan(settings), Terminal::say);
        log.expect(topic -> sql.sample(topic, settings));
        Macros macros = new Macros();
        scripts.forEach(script -> new Script(settings, log).run(ScriptParser.parse(SqlCommand.read(script), macros)));
        OfflineView computed = new OfflineView(settings, log, query);
        boolean readsFiles = scripts.isEmpty() || !input.files.isEmpty() || !sql.messages.isEmpty();
        Counts read = readsFiles ? read(settings, log) : Counts.NONE;
        OfflineView.Result result = computed.finish();
        List<ViewRow> rejects = result.rejects();
        rejects.forEach(ReportCommand::tellOf);
        Counts all = read.plus(new Counts(0, 0, rejects.size(), Offsets.START));
        if (readsFiles || !rejects.isEmpty()) {
            Input.say(all, "read");
        }
        Input.requireUsable(
                readsFiles && read.sent() == 0 ? read : new Counts(1, 0, all.rejected(), Offsets.START), strict);
        Answer answer = result.answer().get();
        options.format.print(answer, Terminal.OUT);
        Terminal.OUT.flush();
        Optional.ofNullable(answer.coverage()).map(Coverage::sentence).ifPresent(Terminal::say);
    }

    private Counts read(Settings settings, MemoryLog log) {
        return Input.read(
                new Summary(input.open(settings, sql, log::catalogue, 1000)),
                item -> log.send(item.outgoing(settings.kafka()).stream().toList()));
    }

    /** Of one that a declaration or a view refused, after the files were read. */
    private static void tellOf(ViewRow row) {
        ObjectNode reject = row.columns();
        boolean placed = reject.path("position").asText().isEmpty()
                || reject.path("position").equals(reject.path("origin"));
        Terminal.say("rejected " + reject.path("origin").asText() + ": "
                + reject.path("reason").asText()
                + (placed ? "" : " (at " + reject.path("position").asText() + ")"));
    }
}
