package dev.turnout.core.view;

import dev.turnout.core.Json;
import dev.turnout.core.entity.Fact;
import dev.turnout.core.record.Labels;
import java.time.Instant;
import java.util.List;

/** Rejects: all of them with their records, or the newest without. */
final class RejectsView implements View<Fact.Rejected> {
    static final ViewShape ALL =
            ViewShape.of("_rejects", ViewShape.Exposure.UNRANKED, "", "id", "time origin reason position bytes record");
    static final ViewShape RECENT = ViewShape.of(
            "_recent_rejects", ViewShape.Exposure.RANKED, "", "id", "time origin reason position bytes record");
    private static final int EXCERPT = 200;

    private final ViewShape shape;

    RejectsView(ViewShape shape) {
        this.shape = shape;
    }

    @Override
    public ViewShape shape() {
        return shape;
    }

    @Override
    public Class<Fact.Rejected> input() {
        return Fact.Rejected.class;
    }

    @Override
    public void contribute(Fact.Rejected rejected, Contributions out) {
        String columns = Json.write(List.of(
                Instant.ofEpochMilli(rejected.timestamp()).toString(),
                rejected.reject().origin(),
                rejected.reject().reason(),
                rejected.position(),
                rejected.size(),
                shape.equals(ALL) ? rejected.record() : Labels.shortened(rejected.record(), EXCERPT)));
        out.add(Scope.WORLD, rejected.id(), Tally.of(rejected.timestamp()).withElement(columns));
    }

    @Override
    public List<?> columns(Tally tally) {
        return Json.read(tally.elements().iterator().next(), List.class);
    }

    @Override
    public long rank(Tally tally) {
        return tally.sum(0);
    }
}
