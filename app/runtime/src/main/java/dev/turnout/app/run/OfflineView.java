package dev.turnout.app.run;

import dev.turnout.app.assembly.Standard;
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
import dev.turnout.sql.lower.Relations;
import dev.turnout.sql.offline.MemoryLog;
import dev.turnout.sql.offline.OfflineViews;
import dev.turnout.storage.control.Catalogue;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** One view, computed in this process from what a {@link MemoryLog} is sent. */
public final class OfflineView {
    private final Query query;
    private final OfflineViews views;

    /** The query's answer, and every reject of the declarations and views that it needed. */
    public record Result(List<ViewRow> rejects, Supplier<Answer> answer) {}

    /** Fails at once if the query is wrong, so before a large file is read. */
    public OfflineView(Settings settings, MemoryLog log, Query query) {
        this.query = query;

        Optional<ViewShape> java = log.java().publicViews().stream()
                .filter(shape -> shape.name().equalsIgnoreCase(query.view()))
                .findFirst();
        // It computes only what the query reads.
        Plan.Selection selection = Plan.Selection.only(
                java.map(shape -> query.isTimed() ? new Trend(shape).shape() : shape).map(ViewShape::name).stream()
                        .toList());
        views = new OfflineViews(
                log,
                java.isPresent() ? List.of() : wanted(log.catalogue(), query.view()),
                sql -> Standard.flow(settings, List.of(Standard.jars(settings), sql), selection, People.NOBODY),
                true);
        query.answerFrom(views.rows(), views.plan().publicViews());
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
        Rows rows = views.finish();
        return new Result(
                rows.top(OwnViews.REJECTS, Scopes.WORLD, Query.ALL),
                () -> query.answerFrom(rows, views.plan().publicViews()));
    }
}
