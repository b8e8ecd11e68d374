package dev.turnout.core.plan;

import dev.turnout.api.Source;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What some new views add to the plan of a generation that is already served. All that was there keeps its keys and its state.
 *
 * @param stored the names of the new operators, and of the new views' rows
 * @param sources the names of the sources that nothing read before
 * @param lastLevel that of the plan before
 */
public record Addition(List<String> views, Set<String> stored, Set<String> sources, int lastLevel)
        implements Plan.Part {
    /** Empty if the views would change something that is there, such as an aggregation that they make an operator of. */
    public static Optional<Addition> between(Plan before, Plan after, List<String> views) {
        List<String> old = before.sources().stream().map(Source::name).toList();
        List<String> all = after.sources().stream().map(Source::name).toList();
        Set<String> stored = new TreeSet<>(after.stored());
        stored.removeAll(before.stored());
        boolean intact = all.size() >= old.size()
                && all.subList(0, old.size()).equals(old)
                && after.outline().containsAll(before.outline())
                && after.stored().containsAll(before.stored())
                && before.stored().stream()
                        .allMatch(name -> OwnViews.has(name) || before.levelOf(name) == after.levelOf(name))
                && stored.stream().map(after::ownerOf).noneMatch(owner -> before.publicViews().stream()
                        .anyMatch(view -> view.name().equals(owner)));
        return intact
                ? Optional.of(new Addition(
                        views, stored, new TreeSet<>(all.subList(old.size(), all.size())), before.lastLevel()))
                : Optional.empty();
    }

    @Override
    public void addTo(Plan plan) {
        plan.additions().add(this);
    }

    /** Whether the new views are, or stem from, this part of a plan's {@link Lineage}. */
    public boolean needs(Plan plan, String part) {
        return !Collections.disjoint(plan.lineage().viewsFrom(List.of(part)), views);
    }

    /** The sources and views that they can do without. */
    public Set<String> needless(Plan plan) {
        return Stream.concat(
                        plan.sources().stream().map(Lineage::source),
                        plan.publicViews().stream().map(view -> Lineage.view(view.name())))
                .filter(part -> !needs(plan, part))
                .collect(Collectors.toSet());
    }

    /** Whether a view or a source of this name is new. */
    public boolean has(String name) {
        return views.contains(name) || sources.contains(name);
    }
}
