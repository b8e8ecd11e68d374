package dev.turnout.app;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.turnout.app.assembly.Standard;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.InMemoryViews;
import dev.turnout.core.flow.People;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.plan.OwnViews;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.ingest.Counts;
import dev.turnout.ingest.Item;
import dev.turnout.serving.Answer;
import dev.turnout.serving.Coverage;
import dev.turnout.serving.Query;
import dev.turnout.sql.Script;
import dev.turnout.sql.ViewTopics;
import dev.turnout.sql.lower.Relations;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.storage.control.Catalogue;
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
        MemoryLog log = new MemoryLog(Standard.plan(settings));
        scripts.forEach(script -> new Script(settings, log).run(ScriptParser.parse(SqlCommand.read(script))));
        Optional<ViewShape> java = log.java().publicViews().stream()
                .filter(shape -> shape.name().equalsIgnoreCase(query.view()))
                .findFirst();
        ViewTopics inSql = new ViewTopics(
                log.catalogue(), settings.schemaRegistry(), java.isPresent() ? List.of() : wanted(log.catalogue()));
        // It computes only what the query reads.
        Flow flow = Standard.flow(
                settings,
                List.of(Standard.jars(settings), inSql.plan()),
                Plan.Selection.only(
                        java
                                .map(shape -> query.isTimed() ? new Trend(shape).shape() : shape)
                                .map(ViewShape::name)
                                .stream()
                                .toList()),
                People.NOBODY);
        List<ViewShape> shapes = flow.plan().publicViews();
        InMemoryViews views = new InMemoryViews(flow);
        // Asked of no rows first, so that wrong usage shows before a large file is read.
        query.answerFrom(views.rows(), shapes);
        log.drainTo(views::add);
        boolean readsFiles = scripts.isEmpty() || !input.files.isEmpty() || !sql.messages.isEmpty();
        Counts read = readsFiles ? read(settings, log) : Counts.NONE;
        inSql.fill(flow.plan().lineage(), views::rows, log::send);
        Rows rows = views.rows();
        List<ViewRow> rejects = rows.top(OwnViews.REJECTS, Scopes.WORLD, Query.ALL);
        rejects.forEach(ReportCommand::tellOf);
        Counts all = read.plus(new Counts(0, 0, rejects.size(), Offsets.START));
        if (readsFiles || !rejects.isEmpty()) {
            Input.say(all, "read");
        }
        Input.requireUsable(
                readsFiles && read.sent() == 0 ? read : new Counts(1, 0, all.rejected(), Offsets.START), strict);
        Answer answer = query.answerFrom(rows, shapes);
        options.format.print(answer, Terminal.OUT);
        Terminal.OUT.flush();
        Optional.ofNullable(answer.coverage()).map(Coverage::sentence).ifPresent(Terminal::say);
    }

    /** All of a script's views if none has the name, so that the error can list them. */
    private List<String> wanted(Catalogue catalogue) {
        return Relations.spelling(catalogue, view)
                .filter(catalogue.viewNames()::contains)
                .map(List::of)
                .orElse(catalogue.viewNames());
    }

    private Counts read(Settings settings, MemoryLog log) {
        return Input.read(new Summary(input.open(settings, sql, log::catalogue, 1000)), item -> {
            if (item instanceof Item.Accepted accepted) {
                log.send(List.of(accepted.message(settings.kafka())));
            } else if (item instanceof Item.Routed routed) {
                log.send(List.of(routed.message()));
            }
        });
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
