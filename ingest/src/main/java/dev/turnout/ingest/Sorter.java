package dev.turnout.ingest;

import dev.turnout.api.UnreadableException;
import dev.turnout.core.record.Reject;
import java.util.List;
import java.util.function.Supplier;

/** Decides what becomes of raw JSON: sent, skipped or rejected. */
public interface Sorter {
    List<Item> sort(byte[] bytes, Supplier<String> origin);

    /** What takes records first, and knows which kinds of file are read. */
    Claim claim();

    /** A sorter that skips whatever the claim does not take. */
    static Sorter of(Claim claim) {
        return new Sorter() {
            @Override
            public List<Item> sort(byte[] bytes, Supplier<String> origin) {
                try {
                    return List.of(claim.of(bytes).orElseGet(Item.Skipped::new));
                } catch (UnreadableException e) {
                    return List.of(new Item.Refused(bytes, new Reject(origin.get(), e.reason())));
                }
            }

            @Override
            public Claim claim() {
                return claim;
            }
        };
    }
}
