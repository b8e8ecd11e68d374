package dev.turnout.app;

import dev.turnout.ingest.Feed;
import dev.turnout.ingest.Item;
import java.util.List;
import java.util.Optional;

/** A feed that names its first few rejects on the terminal. */
final class RejectNotices implements Feed {
    private static final int MOST = 10;

    private final Feed feed;
    private int told;

    RejectNotices(Feed feed) {
        this.feed = feed;
    }

    @Override
    public Optional<Chunk> next() {
        Optional<Chunk> chunk = feed.next();
        for (Item item : chunk.map(Chunk::items).orElse(List.of())) {
            if (told < MOST && item instanceof Item.Refused refused) {
                Terminal.say("rejected " + refused.reject().origin() + ": "
                        + refused.reject().reason());
                told++;
            }
        }
        return chunk;
    }

    @Override
    public void close() {
        feed.close();
    }
}
