package dev.turnout.core.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.core.TurnoutException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @TempDir
    Path directory;

    private Settings load(String text, Map<String, String> environment) throws IOException {
        return Settings.of(
                SettingsLoader.load(List.of(Files.writeString(directory.resolve("my.conf"), text)), environment));
    }

    @Test
    void linesThatHoconCannotSeeAreRefused() throws IOException {
        assertThat(load("# depth\r\ntop-depth = 5\r\n", Map.of()).topDepth()).isEqualTo(5);
        assertThatThrownBy(() -> load("# depth\rtop-depth = 5\r", Map.of())).hasMessageContaining("CR alone");
    }

    @Test
    void anySpaceInAWordListIsASpace() throws IOException {
        Path list =
                Files.writeString(directory.resolve("synonyms.txt"), "uke,\u00a0small\u00a0guitar\u00a0=\u00a0ukulele");
        assertThat(load("keywords.synonyms = \"" + list + "\"", Map.of())
                        .keywords()
                        .get()
                        .synonyms())
                .isEqualTo(Map.of("uke", "ukulele", "small guitar", "ukulele"));
    }

    @Test
    void theEnvironmentWinsOverTheFile() throws IOException {
        Settings settings = load(
                "horizon = 2d\ntop-depth = 5",
                Map.of("TURNOUT_TOP_DEPTH", "7", "TURNOUT_CASSANDRA_CONTACT_POINTS", "a:1, b:2"));
        assertThat(settings.horizon()).hasDays(2);
        assertThat(settings.topDepth()).isEqualTo(7);
        assertThat(settings.cassandra().contactPoints()).containsExactly("a:1", "b:2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            horizn = 2d                   | unknown setting horizn
            horizon = soon                | setting horizon
            kafka = 3                     | setting kafka
            kafka.topics.posts = events   | kafka.topics.posts
            batch.schedule = "61 * * * *" | batch.schedule
            batch.zone = Mars             | batch.zone
            http.token = "pässword"       | setting http.token
            http.token = "a "             | setting http.token
            http.host = "a b"             | setting http.host
            spark.master = locl           | setting spark.master
            local.kafka-heap = 512        | setting local.kafka-heap
            horizon = 99999d              | setting horizon
            cassandra.timeout = 15        | setting cassandra.timeout
            kafka.bootstrap-servers = "a:99999" | setting kafka.bootstrap-servers
            cassandra.contact-points = ["a:0"]  | setting cassandra.contact-points
            top-depth = 1001              | setting top-depth
            keywords.allow = missing.txt  | keywords.allow
            """)
    void aWrongKeyIsNamed(String text, String message) {
        assertThatThrownBy(() -> load(text, Map.of()))
                .isInstanceOf(TurnoutException.class)
                .hasMessageContaining(message);
    }

    @Test
    void secretsNeverPrint() throws IOException {
        assertThat(load(
                                "cassandra.password = hunter2\nkafka.client.\"ssl.key.password\" = hunter2\nhttp.token = hunter2",
                                Map.of())
                        .toString())
                .doesNotContain("hunter2");
        assertThatThrownBy(() -> load("cassandra.password = hunter2$x", Map.of()))
                .hasMessageContaining("my.conf: 1")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aCronScheduleRunsInItsZone() throws IOException {
        Schedule schedule = load("batch { schedule = \"30 3 * * *\", zone = Europe/Bucharest }", Map.of())
                .batch()
                .schedule();
        assertThat(schedule.after(Instant.parse("2026-07-01T12:00:00Z")))
                .contains(Instant.parse("2026-07-02T00:30:00Z"));
    }

    @Test
    void wordListsAreReadAnewAsWindowsSavesThem() throws IOException {
        Path list = Files.writeString(directory.resolve("words.txt"), "old");
        Settings settings = load("keywords.allow = words.txt", Map.of());
        Files.writeString(list, "\uFEFF# note\r\nC#; Board Games\r\n\r\nR # a language\r\n");
        assertThat(settings.keywords().get().allow()).containsExactly("c#", "board games", "r");
    }
}
