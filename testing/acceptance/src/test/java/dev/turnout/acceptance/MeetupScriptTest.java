package dev.turnout.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.core.Json;
import dev.turnout.sql.parse.ScriptParser;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The published pipeline in ksqlDB's dialect, as it stands. */
class MeetupScriptTest {
    private static String rsvp(int member, String response, int guests) {
        return Json.write(Map.of(
                "event_id",
                "e",
                "member_id",
                member,
                "response",
                response,
                "guests",
                guests,
                "mtime",
                1,
                "venue",
                Map.of("venue_name", "Hall")));
    }

    @Test
    void itRunsAndCountsRepeatsAsAStreamDoes() throws IOException {
        String script = Files.readString(Shared.capture("sql/meetup.ksql"));
        try (Pipeline pipeline = new Pipeline(
                "ksql", Map.of("kafka.topics.rsvps", "rsvps_filtered_stream", "kafka.topics.events", "events"))) {
            pipeline.send(
                    List.of(
                            rsvp(1, "yes", 2),
                            "{\"id\":\"e\",\"name\":\"Walk\",\"waitlist_count\":10,\"yes_rsvp_count\":100,\"event_group\":{\"country\":\"ro\"}}"));
            pipeline.deployment.sql(ScriptParser.parse(script
                    + "INSERT INTO keywords VALUES (1, 1, 'ro', ARRAY['go', 'tea']), (2, 1, 'pt', ARRAY['go']);"));
            pipeline.send(List.of(rsvp(1, "yes", 2), rsvp(2, "no", 5), rsvp(3, "yes", 0)));
            // 10 waiting and 100 coming, three messages that say yes, and their four guests.
            assertThat(pipeline.all("rsvps_final_table"))
                    .singleElement()
                    .asString()
                    .contains("\"EVENTID\":\"e\"", "\"NAME\":\"[Walk]\"", "\"RSVPS_COUNT\":117");
            assertThat(pipeline.value("events", "e", "rsvps_count"))
                    .as("the built-in view, without the repeat")
                    .isEqualTo(114);
            assertThat(pipeline.table("KEYWORDS_COUNTED"))
                    .isEqualTo(Map.of(
                            "go",
                            Json.object("{\"COUNT_K\":2,\"COUNTRY\":\"[pt, ro]\"}"),
                            "tea",
                            Json.object("{\"COUNT_K\":1,\"COUNTRY\":\"[ro]\"}")));
        }
    }
}
