package dev.turnout.core.view;

import dev.turnout.core.entity.Fact;

/** How many current posts carry each hashtag. */
final class HashtagsView implements View<Fact.CurrentPost> {
    private static final ViewShape SHAPE =
            ViewShape.of("hashtags", ViewShape.Exposure.PUBLIC, "lang", "hashtag", "count");

    @Override
    public ViewShape shape() {
        return SHAPE;
    }

    @Override
    public Class<Fact.CurrentPost> input() {
        return Fact.CurrentPost.class;
    }

    @Override
    public void contribute(Fact.CurrentPost post, Contributions out) {
        for (String hashtag : post.hashtags()) {
            out.count(Scope.WORLD, hashtag);
            if (post.language() != null) {
                out.count(Scope.language(post.language()), hashtag);
            }
        }
    }
}
