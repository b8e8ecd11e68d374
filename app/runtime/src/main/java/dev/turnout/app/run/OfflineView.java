package dev.turnout.app.run;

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
import dev.turnout.serving.Answer;
import dev.turnout.serving.Query;
import dev.turnout.sql.ViewTopics;
import dev.turnout.sql.lower.Relations;
import dev.turnout.storage.control.Catalogue;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** One view, computed in this process from what a {@link MemoryLog} is sent. */
public final class OfflineView {
    private final Query query;
    private final MemoryLog log;
    private final ViewTopics inSql;
    private final Flow flow;
    private final InMemoryViews views;

    /** The query's answer, and every reject of the declarations and views that it needed. */
    public record Result(List<ViewRow> rejects, Supplier<Answer> answer) {}

    /** Fails at once if the query is wrong, so before a large file is read. */
    public OfflineView(Settings settings, MemoryLog log, Query query) {
        this.query = query;
        this.log = log;
        Optional<ViewShape> java = log.java().publicViews().stream()
                .filter(shape -> shape.name().equalsIgnoreCase(query.view()))
                .findFirst();
        inSql = new ViewTopics(
                log.catalogue(),
                settings.schemaRegistry(),
                java.isPresent() ? List.of() : wanted(log.catalogue(), query.view()));
        // It computes only what the query reads.
        flow = Standard.flow(
                settings,
                List.of(Standard.jars(settings), inSql.plan()),
                Plan.Selection.only(
                        java
                                .map(shape -> query.isTimed() ? new Trend(shape).shape() : shape)
                                .map(ViewShape::name)
                                .stream()
                                .toList()),
                People.NOBODY);
        views = new InMemoryViews(flow);
        query.answerFrom(views.rows(), flow.plan().publicViews());
        log.drainTo(views::add);
    }

    /** All of a script's views if none has the name, so that the error can list them. */
    private static List<String> wanted(Catalogue catalogue, String view) {
        return Relations.spelling(catalogue, view)
                .filter(catalogue.viewNames()::contains)
                .map(List::of)
                .orElse(catalogue.viewNames());
    }

    /** Computes the view. Call it once all input has been sent. */
    public Result finish() {
        inSql.fill(flow.plan().lineage(), views::rows, log::send);
        Rows rows = views.rows();
        return new Result(
                rows.top(OwnViews.REJECTS, Scopes.WORLD, Query.ALL),
                () -> query.answerFrom(rows, flow.plan().publicViews()));
    }
}
