package dev.turnout.serving;

import static java.util.stream.Collectors.joining;

import dev.turnout.core.Json;
import dev.turnout.core.UsageException;
import dev.turnout.core.view.ViewRow;
import dev.turnout.storage.handover.Generation;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Follows a top list, for one reader: gives the list first, and then the ranks that have changed. */
public final class Changes {
    public static final Duration PAUSE = Duration.ofMillis(500);

    private final ServingLayer serving;
    private final Query query;
    private @Nullable List<ViewRow> known;
    private Optional<String> stale = Optional.empty();

    /** One event of the feed, named {@code list} or {@code change}. */
    public record Event(String name, String data) {}

    public Changes(ServingLayer serving, Query query) {
        this.serving = serving;
        this.query = query;
        Generation generation = serving.control().serving();
        if (query.isTimed() || (generation != null && query.top() > generation.topDepth())) {
            throw new UsageException("changes are followed for all time, and for no more rows than top-depth");
        }
    }

    /** Reads the list once more. Empty if it is as it was. */
    public Optional<Event> next() {
        ServingLayer.Served<Answer> served = serving.query(query);
        List<ViewRow> before = known;
        List<ViewRow> rows = served.value().rows();
        known = rows;
        Optional<String> staleBefore = stale;
        stale = served.stale(query.view());
        return rows.equals(before) && stale.equals(staleBefore)
                ? Optional.empty()
                : Optional.of(new Event(
                        before == null ? "list" : "change",
                        IntStream.range(0, rows.size())
                                .filter(i -> before == null
                                        || i >= before.size()
                                        || !before.get(i).equals(rows.get(i)))
                                .mapToObj(i -> "{\"rank\":" + (i + 1) + ","
                                        + rows.get(i).json().substring(1))
                                .collect(joining(
                                        ",",
                                        "{\"generation\":" + served.generation()
                                                + stale.map(notice -> ",\"stale\":" + Json.write(notice))
                                                        .orElse("") + ",\"size\":" + rows.size() + ",\"rows\":[",
                                        "]}"))));
    }
}
