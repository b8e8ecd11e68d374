package dev.turnout.core.plan;

import static java.util.Objects.requireNonNullElse;

import dev.turnout.api.Source;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.view.ViewShape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a change of definitions does to the plan of a generation that is already served. It builds the views that it touches, and retires
 * what they were before. All else keeps its keys and its state.
 *
 * @param views those that it builds
 * @param stored the names of their operators and of their rows
 * @param sources the names of the sources that start with it
 * @param lastLevel that of the plan before
 * @param retired the views that end with it, whether it builds them again or not
 * @param ended the names of the sources that end with it
 * @param places see {@link Plan#places}
 */
public record Addition(
        List<String> views,
        Set<String> stored,
        Set<String> sources,
        int lastLevel,
        Set<String> retired,
        Set<String> ended,
        List<String> places)
        implements Plan.Part {

    /** A stored addition may leave out what it has none of. */
    public Addition {
        retired = requireNonNullElse(retired, Set.of());
        ended = requireNonNullElse(ended, Set.of());
        places = requireNonNullElse(places, List.of());
    }

    /**
     * A view is touched if its definition has changed, if it is now computed otherwise, as a {@code GROUP BY} that gains a reader is, or if it
     * stems from anything that is touched.
     *
     * @param before with its own additions
     * @param redefined the views whose definitions differ
     * @param redeclared the topics of the declarations that differ
     */
    public static Addition between(Plan before, Plan after, Set<String> redefined, Set<String> redeclared) {
        List<String> places = new ArrayList<>(before.places());
        List<Source<?>> ended = before.sources().stream()
                .filter(source -> !after.places().contains(Lineage.source(source))
                        || redeclared.contains(source.topics().getOrDefault(Envelope.DECLARED, "")))
                .toList();
        ended.forEach(source -> places.set(places.indexOf(Lineage.source(source)), ""));
        List<Source<?>> begun = after.sources().stream()
                .filter(source -> !places.contains(Lineage.source(source)))
                .toList();
        begun.forEach(source -> places.add(Lineage.source(source)));

        Set<String> changed = new HashSet<>();
        Stream.concat(ended.stream(), begun.stream()).map(Lineage::source).forEach(changed::add);
        Stream.of(redefined.stream(), keptOtherwise(before, after), keptOtherwise(after, before))
                .flatMap(views -> views)
                .map(Lineage::view)
                .forEach(changed::add);
        List<String> views = servedFrom(after, changed);
        return new Addition(
                views,
                after.stored().stream()
                        .filter(name -> views.contains(after.ownerOf(name)))
                        .collect(Collectors.toSet()),
                namesOf(begun),
                before.lastLevel(),
                Set.copyOf(servedFrom(before, changed)),
                namesOf(ended),
                places);
    }

    /** The views of one plan that keep something which the other has not, or has at another level. */
    private static Stream<String> keptOtherwise(Plan plan, Plan other) {
        Set<String> others = other.stored();
        return plan.stored().stream()
                .filter(name ->
                        !OwnViews.has(name) && !(others.contains(name) && plan.levelOf(name) == other.levelOf(name)))
                .map(plan::ownerOf);
    }

    private static List<String> servedFrom(Plan plan, Set<String> parts) {
        List<String> reached = plan.lineage().viewsFrom(parts);
        return plan.publicViews().stream()
                .map(ViewShape::name)
                .filter(reached::contains)
                .toList();
    }

    private static Set<String> namesOf(List<Source<?>> sources) {
        return sources.stream().map(Source::name).collect(Collectors.toSet());
    }

    @Override
    public void addTo(Plan plan) {
        plan.additions().add(this);
    }

    /** Whether the views that it builds are, or stem from, this part of a plan's {@link Lineage}. */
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

    /** Whether a view or a source of this name starts with it. */
    public boolean has(String name) {
        return views.contains(name) || sources.contains(name);
    }

    /** The names of the views and the sources that end with it. */
    public Set<String> leftBehind() {
        return Stream.concat(retired.stream(), ended.stream()).collect(Collectors.toSet());
    }

    /** The keys of the {@link OwnViews#TOTALS} that count the rejects of those. It could not withdraw any. */
    public List<String> totalsLeftBehind(Plan before) {
        return Stream.concat(
                        leftBehind().stream().map(Lineage::view),
                        before.sources().stream()
                                .filter(source -> ended.contains(source.name()))
                                .flatMap(source -> source.topics().values().stream()))
                .map(origin -> OwnViews.REJECTS_OF + origin)
                .toList();
    }
}
