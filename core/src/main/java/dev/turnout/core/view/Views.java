package dev.turnout.core.view;

import dev.turnout.core.entity.Fact;
import dev.turnout.core.settings.Extra;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The built-in views. To add one, write its {@link View}, list it here and give it a table in schema.cql. */
public final class Views {
    public static final ViewShape REJECTS = RejectsView.ALL;
    public static final ViewShape RECENT_REJECTS = RejectsView.RECENT;
    public static final ViewShape TOTALS = TotalsView.SHAPE;

    /** Kept only while the output topics are on. */
    public static final View<?> EVENT_KEYWORDS = new EventKeywordsView();

    private static final View<Fact.CurrentPost> HASHTAGS = new HashtagsView();
    private static final View<Fact.EventKeywords> KEYWORDS = new KeywordsView();
    private static final View<Fact.EventRow> TOPICS = new TopicsView();

    public static final List<View<?>> PUBLIC =
            List.of(new EventsView(), new CountriesView(), new CitiesView(), TOPICS, KEYWORDS, HASHTAGS);

    // Not method references: two with the same erasure would deserialize as one.
    public static final List<Trend<?>> TRENDS = List.of(
            new Trend<>(
                    HASHTAGS.shape(),
                    Duration.ofHours(1),
                    Fact.CurrentPost.class,
                    (post, out) -> HASHTAGS.contribute(post, out)),
            new Trend<>(
                    KEYWORDS.shape(),
                    Duration.ofDays(1),
                    Fact.EventKeywords.class,
                    (event, out) -> KEYWORDS.contribute(event, out)),
            new Trend<>(TOPICS.shape(), Duration.ofDays(1), Fact.RsvpDay.class, Views::topicsOfDay));

    private Views() {}

    private static void topicsOfDay(Fact.RsvpDay day, Contributions out) {
        String country = Scope.country(day.country());
        for (String topic : day.topics()) {
            out.count(Scope.WORLD, topic);
            out.count(country, topic);
        }
    }

    public static List<View<?>> published(Set<Extra> without) {
        return PUBLIC.stream()
                .filter(view -> !view.equals(KEYWORDS) || !without.contains(Extra.KEYWORDS))
                .toList();
    }

    public static List<Trend<?>> trends(Set<Extra> without) {
        List<ViewShape> bases = published(without).stream().map(View::shape).toList();
        return TRENDS.stream()
                .filter(trend -> !without.contains(Extra.TRENDS) && bases.contains(trend.base()))
                .toList();
    }

    /** The public views, and those that Turnout keeps for itself. */
    public static List<View<?>> all(Set<Extra> without) {
        List<View<?>> views = new ArrayList<>(published(without));
        views.addAll(List.of(new RejectsView(REJECTS), new RejectsView(RECENT_REJECTS), new TotalsView()));
        for (Trend<?> trend : trends(without)) {
            views.addAll(List.of(trend, new TrendClock<>(trend), new TrendIndex<>(trend)));
        }
        return views;
    }

    public static Optional<Trend<?>> trendOf(String view) {
        return TRENDS.stream().filter(trend -> trend.base().name().equals(view)).findFirst();
    }
}
