package dev.turnout.builtin;

import dev.turnout.api.Extension;
import dev.turnout.api.Source;
import dev.turnout.api.View;
import dev.turnout.builtin.meetup.EventKeywordsView;
import dev.turnout.builtin.meetup.KeywordExtractor;
import dev.turnout.builtin.meetup.MeetupSource;
import dev.turnout.builtin.posts.HashtagsView;
import dev.turnout.builtin.posts.PostSource;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * The built-in sources and views, as an extension like any other.
 *
 * @param listsEventKeywords whether to keep each event's keywords as rows, which an output topic needs
 */
public record BuiltIn(KeywordExtractor extractor, boolean listsEventKeywords) implements Extension, Serializable {
    /** The built-in sources and views with no keyword extractor, for callers that need only their names and shapes. */
    public static final BuiltIn PLAIN = new BuiltIn((name, description) -> List.of(), false);

    @Override
    public List<Source<?>> sources() {
        return List.of(new MeetupSource(extractor), new PostSource(List.of()));
    }

    @Override
    public List<View<?>> views() {
        List<View<?>> views = new ArrayList<>(MeetupSource.views());
        views.add(new HashtagsView());
        if (listsEventKeywords) {
            views.add(new EventKeywordsView());
        }
        return views;
    }
}
