package dev.turnout.sql;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.plan.Lineage;
import dev.turnout.core.plan.Plan;
import dev.turnout.core.record.Outgoing;
import dev.turnout.core.settings.Secret;
import dev.turnout.core.view.RowEncoder;
import dev.turnout.core.view.Scopes;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewRow;
import dev.turnout.sql.lower.Relations;
import dev.turnout.sql.parse.Fragment;
import dev.turnout.sql.run.TopicEncoder;
import dev.turnout.storage.control.Catalogue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The topics of views, for a run with no Kafka. A stream or a table may be declared over a view's topic, and then reads
 * one message for each of that view's rows.
 */
public final class ViewTopics {
    private final Relations relations;
    private final Set<String> served = new LinkedHashSet<>();

    /** Compiles the wanted views, and those whose topics they read. */
    public ViewTopics(Catalogue catalogue, Secret registry, List<String> wanted) {
        relations = new Relations(catalogue, registry);
        for (List<String> more = wanted; served.addAll(more); ) {
            more.forEach(name -> relations.open(Fragment.of(name)));
            more = catalogue.viewNames().stream()
                    .filter(view -> relations
                            .topics()
                            .contains(Optional.ofNullable(catalogue.statements.get(view))
                                    .map(Catalogue.Statement::topic)
                                    .orElse(view)))
                    .toList();
        }
    }

    /** What computes those views. It may be asked for once. */
    public Plan.Part plan() {
        return relations.serving(served);
    }

    public List<TopicEncoder> encoders() {
        return relations.encoders();
    }

    /**
     * Sends each such view's rows to its topic, once the views that it stems from have sent theirs.
     *
     * @param rows computes all views from what has been sent so far
     */
    public void fill(Lineage lineage, Supplier<Rows> rows, Consumer<List<Outgoing>> send) {
        List<RowEncoder> unsent = new ArrayList<>(relations.encoders().stream()
                .filter(view -> relations.topics().contains(view.topic()) && !view.sharesTopic())
                .toList());
        while (!unsent.isEmpty()) {
            List<String> waiting = lineage.viewsFromTopics(
                    unsent.stream().map(RowEncoder::topic).toList());
            RowEncoder view = unsent.stream()
                    .filter(each -> !waiting.contains(Trend.viewOf(each.view())))
                    .findFirst()
                    .orElseThrow(() ->
                            new TurnoutException("the view " + unsent.get(0).view() + " would read its own topic"));
            List<ViewRow> all = new ArrayList<>();
            rows.get().scan(view.view(), Scopes.WORLD, all::add);
            all.sort(Comparator.comparing(row -> Optional.ofNullable(view.place(row.key()))
                    .map(RowEncoder.Place::order)
                    .orElse(row.key())));
            send.accept(all.stream()
                    .map(row -> new Outgoing(
                            view.topic(),
                            Optional.ofNullable(view.place(row.key()))
                                    .map(RowEncoder.Place::rowTime)
                                    .orElse(null),
                            view.key(row),
                            view.value(row)))
                    .toList());
            unsent.remove(view);
        }
    }
}
