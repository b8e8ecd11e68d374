package dev.turnout.app;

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
import dev.turnout.sql.compile.Relations;
import dev.turnout.sql.dialect.Fragment;
import dev.turnout.sql.dialect.ScriptParser;
import dev.turnout.storage.kafka.Offsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Compute a view straight from files, with no server.")
final class ReportCommand implements Runnable {
    private static final int MOST_REJECTS = 10;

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
        Flow flow = flow(settings, query, log);
        List<ViewShape> shapes = flow.plan().publicViews();
        InMemoryViews views = new InMemoryViews(flow);
        // Asked of no rows first, so that wrong usage shows before a large file is read.
        query.answerFrom(views.rows(), shapes);
        log.drainTo(views::add);
        if (scripts.isEmpty() || !input.files.isEmpty() || !sql.messages.isEmpty()) {
            Input.requireUsable(
                    Input.read(new Summary(input.open(settings, sql, log::catalogue, 1000)), "read", item -> {
                        if (item instanceof Item.Accepted accepted) {
                            log.send(List.of(accepted.message(settings.kafka())));
                        } else if (item instanceof Item.Routed routed) {
                            log.send(List.of(routed.message()));
                        }
                    }),
                    strict);
        }
        Rows rows = views.rows();
        tellOfRejects(rows.top(OwnViews.REJECTS, Scopes.WORLD, Query.ALL));
        Answer answer = query.answerFrom(rows, shapes);
        options.format.print(answer, Terminal.OUT);
        Terminal.OUT.flush();
        Optional.ofNullable(answer.coverage()).map(Coverage::sentence).ifPresent(Terminal::say);
    }

    /** It computes only what the query reads. */
    private static Flow flow(Settings settings, Query query, MemoryLog log) {
        List<Plan.Part> parts = new ArrayList<>(List.of(Standard.jars(settings)));
        Optional<ViewShape> java = log.java().publicViews().stream()
                .filter(shape -> shape.name().equalsIgnoreCase(query.view()))
                .findFirst();
        if (java.isEmpty()) {
            List<String> all = log.catalogue().viewNames();
            List<String> wanted = Relations.spelling(log.catalogue(), query.view())
                    .filter(all::contains)
                    .map(List::of)
                    .orElse(all);
            Relations relations = new Relations(log.catalogue(), settings.schemaRegistry());
            wanted.forEach(name -> relations.open(Fragment.of(name)));
            parts.add(relations.serving(wanted));
        }
        return Standard.flow(
                settings,
                parts,
                Plan.Selection.only(
                        java
                                .map(shape -> query.isTimed() ? new Trend(shape).shape() : shape)
                                .map(ViewShape::name)
                                .stream()
                                .toList()),
                People.NOBODY);
    }

    /** Those that a declaration or a view's code refused, after the files were read. */
    private void tellOfRejects(List<ViewRow> rejects) {
        rejects.stream()
                .limit(MOST_REJECTS)
                .map(ViewRow::columns)
                .forEach(reject ->
                        Terminal.say("rejected " + reject.path("origin").asText() + ": "
                                + reject.path("reason").asText() + (reject.path("position").asText().isEmpty() || reject.path("position").equals(reject.path("origin")) ? "" : " (at " + reject.path("position").asText() + ")")));
        if (!rejects.isEmpty()) {
            Terminal.say(rejects.size() + " of those read were rejected on the way to the view");
            Input.requireUsable(new Counts(1, 0, rejects.size(), Offsets.START), strict);
        }
    }
}
