package dev.turnout.sql.run.time;

import static java.util.Objects.requireNonNull;

import dev.turnout.sql.run.Tuple;
import org.jspecify.annotations.Nullable;

/** The start of a row's session: the time of the last row, up to it, that came more than a gap after the one before. */
public record SessionStart(int column, long gap) implements Fold<SessionStart.Span> {
    /** The first and the last time of some rows, and the start of their last session. */
    public record Span(long first, long last, long start) {}

    @Override
    public Span of(Tuple row) {
        long time = (Long) requireNonNull(row.values()[column]);
        return new Span(time, time, time);
    }

    @Override
    public Span then(Span earlier, Span later) {
        return new Span(
                earlier.first,
                later.last,
                later.start == later.first && later.first - earlier.last <= gap ? earlier.start : later.start);
    }

    @Override
    public Span carried(Span state) {
        return new Span(state.start, state.last, state.start);
    }

    @Override
    public Object result(@Nullable Span state) {
        return requireNonNull(state).start;
    }

    @Override
    public String write(Span state) {
        return state.first + " " + (state.last - state.first) + " " + (state.start - state.first);
    }

    @Override
    public Span read(String text) {
        int one = text.indexOf(' ');
        int two = text.lastIndexOf(' ');
        long first = Long.parseLong(text, 0, one, 10);
        return new Span(
                first,
                first + Long.parseLong(text, one + 1, two, 10),
                first + Long.parseLong(text, two + 1, text.length(), 10));
    }
}
