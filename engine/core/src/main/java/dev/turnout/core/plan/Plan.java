package dev.turnout.core.plan;

import dev.turnout.api.Source;
import dev.turnout.api.SqlFunction;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.Extra;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.Trend;
import dev.turnout.core.view.ViewShape;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that one generation computes. It is put together anew in each task, from {@link Part}s. */
public final class Plan {
    /** Something that adds to a plan: some extensions, or the SQL catalogue. It must add the same each time. */
    public interface Part extends Serializable {
        void addTo(Plan plan);
    }

    /** Which views are computed, by name. Those that are not still have their shape. */
    public interface Selection extends Serializable {
        Selection ALL = name -> true;

        boolean keeps(String view);

        static Selection only(List<String> views) {
            return view -> views.contains(view);
        }

        static Selection without(Set<Extra> extras) {
            return view -> extras.stream().noneMatch(extra -> extra.covers(view));
        }
    }

    private final Selection selection;
    private final int lastLevel;
    private final Map<String, String> topicNames;
    private final List<Source<?>> sources = new ArrayList<>();
    private final Map<String, String> topics = new TreeMap<>();
    private final List<FactReader<?>> readers = new ArrayList<>();
    private final Map<String, RowMaker> views = new LinkedHashMap<>();
    private final Map<String, Operator> operators = new HashMap<>();
    private final Map<String, ViewShape> published = new LinkedHashMap<>();
    private final Map<String, Trend> trends = new HashMap<>();
    private final Map<String, Fanout> fanouts = new HashMap<>();
    private final Map<String, String> owners = new HashMap<>();
    private final Map<String, Integer> editions = new HashMap<>();
    private final List<Cell> seeds = new ArrayList<>();
    private final Set<String> watched = new HashSet<>();
    private final List<Step> steps = new ArrayList<>();
    private final List<Addition> additions = new ArrayList<>();
    private final Lineage lineage = new Lineage();
    private final Map<String, SqlFunction> functions = new TreeMap<>();

    /** @param topicNames those that the settings give to the topics of sources */
    public Plan(List<Part> parts, Selection selection, Map<String, String> topicNames) {
        this.selection = selection;
        this.topicNames = topicNames;
        parts.forEach(part -> part.addTo(this));
        // A query keeps its steps when the views that needed them are retired.
        lastLevel = Math.max(
                1 + operators.values().stream().mapToInt(Operator::level).max().orElse(0),
                additions.stream().mapToInt(Addition::lastLevel).max().orElse(0));
        OwnViews.addTo(this);
    }

    public boolean keeps(String view) {
        return selection.keeps(view);
    }

    /** A source with topics of its own. */
    public void add(Source<?> source) {
        if (sources.stream().anyMatch(other -> other.name().equals(source.name()))) {
            throw new TurnoutException("there already is a source " + source.name());
        }
        List<String> names = new ArrayList<>();
        new TreeMap<>(source.topics()).forEach((label, standard) -> {
            String topic = topicNames.getOrDefault(label, standard);
            if (topics.containsValue(label)
                    || topics.containsKey(topic)
                    || (!topicNames.containsKey(label) && topicNames.containsValue(topic))) {
                throw new TurnoutException("the source " + source.name() + " cannot have the topic " + topic + " as "
                        + label + ": that is taken");
            }
            topics.put(topic, label);
            lineage.add(Lineage.topic(topic), Lineage.source(source));
            names.add(topic);
            steps.add(new Step(topic, "TOPIC", label));
        });
        steps.add(new Step(
                "current " + source.name(),
                names.size() > 1 ? "JOIN" : "SELECT",
                "the current version of each",
                names));
        sources.add(source);
        source.facts().forEach(fact -> lineage.add(Lineage.source(source), Step.of(fact)));
    }

    /** A source that reads topics by name, whoever else reads them. Its label is {@link Envelope#DECLARED}. */
    public void addDeclared(Source<?> source) {
        sources.add(source);
        source.topics().values().forEach(topic -> lineage.add(Lineage.topic(topic), Lineage.source(source)));
    }

    /** Has every call into a user's source watched. */
    public void watch(Source<?> source) {
        watched.add(Lineage.source(source));
    }

    public boolean watches(Source<?> source) {
        return watched.contains(Lineage.source(source));
    }

    public Lineage lineage() {
        return lineage;
    }

    public void add(FactReader<?> reader) {
        readers.add(reader);
    }

    public void add(RowMaker view) {
        views.put(view.shape().name(), view);
    }

    public void add(Operator operator) {
        operators.put(operator.name(), operator);
    }

    public void add(String name, Fanout fanout) {
        fanouts.put(name, fanout);
    }

    public void add(SqlFunction function) {
        if (functions.putIfAbsent(function.name(), function) != null) {
            throw new TurnoutException("there already is a function " + function.name());
        }
    }

    public void add(Trend trend) {
        trends.put(trend.shape().name(), trend);
        trends.put(trend.index().name(), trend);
    }

    public void add(Step step) {
        steps.add(step);
    }

    /** Gives a cell one empty contribution that is never withdrawn, so that it has a row over no facts too. */
    public void seed(Cell cell) {
        seeds.add(cell);
    }

    /** Lists a view for readers, whether it is computed or not. */
    public void publish(ViewShape shape) {
        ViewShape other = published.putIfAbsent(shape.topTable(), shape);
        if (other != null) {
            throw new TurnoutException("the view " + shape.name() + " clashes with the view " + other.name()
                    + ", which has the table " + other.topTable());
        }
    }

    /** Those of extensions, by name. */
    public Map<String, SqlFunction> functions() {
        return functions;
    }

    /** That of the step after the last operators, in which every row that is still to be made is. */
    public int lastLevel() {
        return lastLevel;
    }

    public List<Source<?>> sources() {
        return sources;
    }

    /**
     * Each source as {@link Lineage} names it. Its place here is part of its entities' keys, so an {@link Addition} moves none, and leaves
     * that of a source which it ends empty.
     */
    public List<String> places() {
        List<String> places =
                new ArrayList<>(additions.isEmpty() ? List.of() : lastAddition().places());
        sources.stream()
                .map(Lineage::source)
                .filter(source -> !places.contains(source))
                .forEachOrdered(places::add);
        return places;
    }

    /** How often a view has been retired. What it kept before is no longer its own. */
    public int editionOf(String view) {
        return additions.isEmpty()
                ? 0
                : editions.computeIfAbsent(view, same -> (int) additions.stream()
                        .filter(addition -> addition.retired().contains(view))
                        .count());
    }

    /** The label of each source's topic, by topic. */
    public Map<String, String> topics() {
        return topics;
    }

    public List<FactReader<?>> readers() {
        return readers;
    }

    /** Null for the name of an operator. */
    public @Nullable RowMaker view(String name) {
        return views.get(name);
    }

    /** Null for the name of a view. */
    public @Nullable Operator operator(String name) {
        return operators.get(name);
    }

    /** Null for the name of a view or an operator. */
    public @Nullable Fanout fanout(String name) {
        return fanouts.get(name);
    }

    /** The trend whose counts or whose index a view is; else null. */
    public @Nullable Trend trend(String view) {
        return trends.get(view);
    }

    /** How many steps of operators lie between the entities and the rows. */
    public int levels() {
        return lastLevel - 1;
    }

    /** The level of an operator, or of the step that makes a view's rows. */
    public int levelOf(String stored) {
        Operator operator = operators.get(stored);
        RowMaker view = operator == null ? views.get(stored) : null;
        return operator != null ? operator.level() : view != null ? view.level() : lastLevel();
    }

    /**
     * The step of the speed layer that keeps a level of a view or an operator. An {@link Addition} that needs more levels puts them
     * before the last two, which hold no operator. Whatever has its state in those moves along.
     */
    public int stepOf(String stored, int level) {
        if (additions.isEmpty() || OwnViews.has(stored)) {
            return level;
        }
        int born = additions.size();
        while (born > 0 && !additions.get(born - 1).stored().contains(stored)) {
            born--;
        }
        int last = born == additions.size() ? lastLevel : additions.get(born).lastLevel();
        return level < last ? level : level + lastLevel - last;
    }

    /** The oldest first. */
    public List<Addition> additions() {
        return additions;
    }

    public Addition lastAddition() {
        return additions.get(additions.size() - 1);
    }

    /** The names that cells are kept under. */
    Set<String> stored() {
        return Stream.concat(views.keySet().stream(), operators.keySet().stream())
                .collect(Collectors.toSet());
    }

    /** The view that an operator, or a part of a trend, belongs to. Any other view belongs to itself. */
    public String ownerOf(String stored) {
        return owners.computeIfAbsent(stored, name -> Optional.ofNullable(operators.get(name))
                .map(Operator::view)
                .orElseGet(() -> Trend.viewOf(name)));
    }

    public List<ViewShape> publicViews() {
        return List.copyOf(published.values());
    }

    public List<Cell> seeds() {
        return seeds;
    }

    /** The graph. Fails if a view reads facts that no source yields. */
    public List<Step> outline() {
        Map<String, String> yielders = new HashMap<>();
        sources.forEach(source ->
                source.facts().forEach(fact -> yielders.putIfAbsent(Step.of(fact), "current " + source.name())));
        return steps.stream()
                .map(step -> new Step(
                        step.name(),
                        step.type(),
                        step.description(),
                        step.parents().stream()
                                .map(parent -> {
                                    if (parent.startsWith("facts ") && !yielders.containsKey(parent)) {
                                        throw new TurnoutException(
                                                "the " + step.name() + " reads " + parent + ", which no source yields");
                                    }
                                    return yielders.getOrDefault(parent, parent);
                                })
                                .toList()))
                .toList();
    }
}
