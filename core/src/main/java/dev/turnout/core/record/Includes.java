package dev.turnout.core.record;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The posts that an X page includes beside its own. They are indexed when a retweet first asks for one. */
final class Includes {
    private final Fields includes;
    private @Nullable Map<String, Fields> byId;

    Includes(Fields includes) {
        this.includes = includes;
    }

    Optional<Fields> post(String id) {
        if (byId == null) {
            byId = new HashMap<>();
            for (Fields post : includes.objects("tweets")) {
                byId.putIfAbsent(requireNonNullElse(post.label("id"), ""), post);
            }
        }
        return Optional.ofNullable(byId.get(id));
    }
}
