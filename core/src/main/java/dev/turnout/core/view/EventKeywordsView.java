package dev.turnout.core.view;

import dev.turnout.core.Json;
import dev.turnout.core.entity.Fact;
import java.util.List;

/** Each event's own keywords, for the output topic that lists them. */
final class EventKeywordsView implements View<Fact.EventKeywords> {
    private static final ViewShape SHAPE = ViewShape.of(
            "_event_keywords", ViewShape.Exposure.UNRANKED, "", "event_id", "event_timestamp country keywords");

    @Override
    public ViewShape shape() {
        return SHAPE;
    }

    @Override
    public Class<Fact.EventKeywords> input() {
        return Fact.EventKeywords.class;
    }

    @Override
    public void contribute(Fact.EventKeywords event, Contributions out) {
        out.add(
                Scope.WORLD,
                event.id(),
                Tally.of().withElement(Json.write(List.of(event.time(), event.country(), event.keywords()))));
    }

    @Override
    public List<?> columns(Tally tally) {
        return Json.read(tally.elements().iterator().next(), List.class);
    }

    @Override
    public boolean rowPerEntity() {
        return true;
    }
}
