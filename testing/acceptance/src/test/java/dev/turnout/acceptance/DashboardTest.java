package dev.turnout.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.app.local.Ports;
import dev.turnout.bench.Sender;
import dev.turnout.core.Json;
import dev.turnout.serving.http.Api;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.storage.handover.Layer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;

/** The page in a browser, behind a proxy with TLS, on a pipeline that has a token. The last tests take that apart. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DashboardTest extends Dashboard {
    @Test
    @Order(1)
    void signingInKeepsTheFiltersAndComesBackWhenTheTokenChanges() throws IOException {
        browser.driver.get(proxy.url() + "/?country=IL");
        assertThat(browser.accessibilityFaults()).isEmpty();
        browser.find("[name=token]").sendKeys("wrong", Keys.ENTER);
        browser.awaitText("main", "That is not the token.");
        browser.find("[name=token]").sendKeys(TOKEN, Keys.ENTER);
        browser.awaitText("#cities", "Jerusalem, Israel");
        assertThat(browser.driver.manage().getCookieNamed("turnout_token").isSecure())
                .isTrue();
        assertThat(browser.driver
                        .manage()
                        .getCookieNamed("turnout_token")
                        .getExpiry()
                        .toInstant())
                .isBefore(Instant.now().plus(Duration.ofHours(13)));
        browser.find("#sign-out button").click();
        browser.awaitText("main", "Sign in");
        open("country=IL");
        browser.awaitText("#cities", "Jerusalem, Israel");
        try (Api changed = apiWith(Map.of("http.token", "another"))) {
            browser.awaitText("main", "Sign in");
            assertThat(browser.driver.getCurrentUrl()).endsWith("/?country=IL");
        } finally {
            proxy.target = pipeline.deployment.settings().http().url();
        }
        var unused = browser.consoleErrors();
    }

    @Test
    @Order(2)
    void theOverviewAddsUpNamesItsScopesAndShowsValuesAsStored() throws IOException {
        open("");
        browser.awaitText(
                "#totals", "RSVPs in all 81 = members going 1 + their guests 2 + going or waiting when first seen 78");
        browser.awaitText(
                "#cities",
                "RSVPs, with guests and waiting lists",
                "Chicago, IL, United States 70",
                "Jerusalem, Israel 5");
        browser.awaitText("#events", HOSTILE);
        browser.awaitText("#view-EXACT", "1234567890123456789 2017 0.0035");
        browser.awaitText("#trending-hashtags", "too little history", "2025-12-31 23:00 to 2026-01-01 01:00 UTC");
        browser.awaitText("[name=lang]", "Welsh");
        assertThat(browser.find("#view-MINUTES svg").isDisplayed()).isTrue();
        assertThat(browser.accessibilityFaults()).isEmpty();
        browser.screenshot(pipeline.deployment.directory().resolve("overview.png"));

        open("country=RU&topic=games");
        browser.awaitText("#keywords", "topic games", "not narrowed by the country", "chess 1");
        browser.awaitText("[name=country]", "Israel United States Russia");
        Object steps = browser.driver.executeScript("return history.length");
        browser.find("[name=country]").sendKeys(Keys.ARROW_UP, Keys.ARROW_UP, Keys.ARROW_UP);
        browser.awaitText("#totals", "RSVPs in all 81");
        assertThat(browser.driver.executeScript("return history.length")).isEqualTo((Long) steps + 1);
        assertThat(browser.driver.getTitle()).isEqualTo("Turnout");
        assertThat(browser.consoleErrors()).isEmpty();
    }

    @Test
    @Order(3)
    void aNumberCanBeFollowedThroughSearchScopesAndTime() throws IOException {
        open("window=24h&until=2017-05-03&compare=true");
        browser.awaitText("#hashtags", "#eira 2 (+1)", "2017-05-02 to 2017-05-03 UTC, up to date");
        browser.find("[name=q]").sendKeys("EIR", Keys.ENTER);
        browser.follow("#eira");
        browser.awaitText("#scopes", "Welsh 2 English 1");
        browser.until(() -> assertThat(browser.find("#course svg").getText()).contains("count", "previous"));
        assertThat(browser.accessibilityFaults()).isEmpty();
        browser.screenshot(pipeline.deployment.directory().resolve("row.png"));
        browser.driver.navigate().refresh();
        browser.awaitText("#row", "#eira", "count 2 previous 1");

        open("");
        browser.follow("games");
        browser.awaitText("#its-events", "Chess 6");
        assertThat(browser.text("#its-events")).doesNotContain("Chess 5");
        open("country=US");
        browser.until(() -> browser.find("#events [aria-label^=More]").click());
        browser.awaitText("#rows", "United States", "Detroit");
        assertThat(get(browser.find("#rows [aria-label$=CSV]").getDomProperty("href"))
                        .headers()
                        .firstValue("Content-Disposition")
                        .orElse(""))
                .contains("events-country-US.csv");
    }

    @Test
    @Order(3)
    void chartsDatesAndSearchesDoNotMislead() {
        open("");
        browser.until(() -> assertThat(points("#view-MINUTES")).isEqualTo(List.of(1L, 0L, 0L, 1L)));
        browser.follow("#eira");
        browser.until(() -> assertThat(points("#course")).isEqualTo(List.of(0L, 1L, 0L, 0L, 2L)));
        browser.find("[name=day]").sendKeys("05022017");
        browser.until(() -> assertThat(browser.driver.getCurrentUrl()).containsPattern("until=2017-0[25]-0[25]T00"));

        browser.find("[name=q]").sendKeys("united", Keys.ENTER);
        browser.awaitText("#found", "United States Countries");
        assertThat(browser.text("#found")).doesNotContain("Kingdom", "Nations");
        browser.find("[name=q]").clear();
        browser.find("[name=q]").sendKeys("Detroit, MI", Keys.ENTER);
        browser.awaitText("#found", "Detroit, MI, United States");
        browser.driver.navigate().back();
        browser.awaitText("#found", "Search for united");
        assertThat(browser.find("[name=q]").getDomProperty("value")).isEqualTo("united");
    }

    @Test
    @Order(3)
    void aListOfMoreLeadsWithItsMeasureAndIsFoundAgainWhereItWasLeft() {
        open("view=events");
        browser.awaitText("#rows", "event_id name rsvps_count");
        open("view=MINUTES");
        browser.until(
                () -> assertThat(get(browser.find("#rows [aria-label$=CSV]").getDomProperty("href"))
                                .body())
                        .contains("2017,2017-07-14T02:40:00Z,2017-07-14T02:41:00Z,1"));
        open("lang=und");
        browser.awaitText("#hashtags", "Undetermined");
        browser.awaitText("#topology", "view EXACT");
        Object place = browser.driver.executeScript(
                "scrollTo(0, 400); document.querySelector('#view-EXACT td a').click(); return 400");
        browser.awaitText("#row", "0.5");
        browser.driver.navigate().back();
        browser.until(() -> assertThat(browser.driver.executeScript("return Math.round(scrollY)"))
                .isEqualTo(place));
    }

    @Test
    @Order(3)
    void theBuiltInListsKeepTheirRowsWhileAViewComes() {
        open("");
        browser.awaitText("#cities", "Chicago");
        WebElement cities = browser.find("#cities .label");
        pipeline.deployment.sql(
                ScriptParser.parse("CREATE TABLE years AS SELECT year, COUNT(*) AS n FROM readings GROUP BY year"));
        browser.awaitText("#view-YEARS", "2017 2");
        assertThat(cities.getText()).startsWith("Chicago");
    }

    @Test
    @Order(4)
    @Timeout(120)
    void theFeedsPassTheProxyAndSixTabsStayLive() {
        String first = browser.driver.getWindowHandle();
        open("");
        IntStream.range(0, 5)
                .forEach(tab ->
                        browser.driver.switchTo().newWindow(WindowType.TAB).get(proxy.url()));
        String changes = proxy.url() + "/api/views/countries/changes?top=2";
        try (Stream<String> status = get(proxy.url() + "/api/events").body();
                Stream<String> feed = get(changes).body()) {
            assertThat(status.iterator().next()).isEqualTo("event: change");
            Iterator<String> data =
                    feed.filter(line -> line.startsWith("data: ")).iterator();
            assertThat(data.next())
                    .contains("\"size\":2", "{\"rank\":1,\"country\":\"US\"", "{\"rank\":2,\"country\":\"IL\"");
            pipeline.send(List.of(Sender.rsvp("b", 1, 1, "yes", 9, "il")));
            assertThat(data.next())
                    .contains("{\"rank\":2,\"country\":\"IL\"", "\"rsvps_count\":15")
                    .doesNotContain("US");
        }
        try (Stream<String> again = get(changes).body()) {
            assertThat(again.limit(2).collect(joining()))
                    .contains("event: list", "\"rsvps_count\":76", "\"rsvps_count\":15");
        }
        for (String tab : browser.driver.getWindowHandles()) {
            browser.driver.switchTo().window(tab);
            browser.awaitText("#countries", "Israel 15");
            if (!tab.equals(first)) {
                browser.driver.close();
            }
        }
        browser.driver.switchTo().window(first);
    }

    @Test
    @Order(5)
    void onAPhoneATapOpensThatCityAndNothingIsCut() throws IOException {
        browser.phone(true);
        try {
            open("");
            browser.awaitText("#legend", "up to 70");
            assertThat(
                            browser.driver.executeScript(
                                    "return document.documentElement.scrollWidth <= 390"
                                            + " && [...document.querySelectorAll('.label')].every((name) => name.scrollWidth <= name.clientWidth)"))
                    .isEqualTo(true);
            browser.find("#theme").click();
            assertThat(browser.accessibilityFaults()).isEmpty();
            browser.screenshot(pipeline.deployment.directory().resolve("phone.png"));
            browser.find("#theme").click();
            // Its centre lies under Chicago's bubble.
            browser.tap(-83.0, 42.3);
            browser.awaitText("#row", "Detroit, MI, United States");
            browser.awaitText("#its-events", "Chess 6");
            browser.driver.navigate().back();
            browser.find("#zoom-in").click();
            browser.tap(-100, 36);
            browser.awaitText("#map-scope", "United States");
            assertThat(browser.text("#map")).as("no tooltip").isBlank();
        } finally {
            browser.phone(false);
        }
    }

    @Test
    @Order(6)
    void everyRejectAndEveryPublishedTopologyCanBeRead() throws IOException {
        Path broken = Files.write(
                pipeline.deployment.directory().resolve("broken.jsonl"),
                IntStream.rangeClosed(1, 30)
                        .mapToObj(line -> Sender.rsvp("x".repeat(300), line, 1, "yes", -line, "ro"))
                        .toList());
        pipeline.ingest(List.of(broken.toString()));
        List<Map<String, Object>> nodes = IntStream.range(0, 7)
                .<Map<String, Object>>mapToObj(i -> Map.of(
                        "name",
                        i == 0 ? "dashboard_readings" : "a step with a long name, number " + i,
                        "type",
                        i == 0 ? "TOPIC" : "SELECT",
                        "parents",
                        i == 0
                                ? List.of()
                                : List.of(
                                        i == 1 ? "dashboard_readings" : "a step with a long name, number " + (i - 1))))
                .toList();
        pipeline.sender.sendUncounted(Map.of("seven", nodes, "mistyped", nodes.subList(2, 3)).entrySet().stream()
                .map(application -> new ProducerRecord<>(
                        pipeline.deployment.settings().kafka().topologyTopic(),
                        application.getKey().getBytes(UTF_8),
                        Json.write(Map.of(
                                        "version",
                                        1,
                                        "type",
                                        "SPARK_STREAMING",
                                        "name",
                                        application.getKey(),
                                        "nodes",
                                        application.getValue()))
                                .getBytes(UTF_8)))
                .toList());
        open("");
        browser.until(() -> browser.find("#rejects > button").click());
        browser.until(() -> assertThat(browser.driver.findElements(By.cssSelector("#rejects summary span")).stream()
                        .map(WebElement::getText))
                .containsExactlyElementsOf(IntStream.range(0, 30)
                        .mapToObj(i -> "guests must be a whole number from 0 to 100000, not \"" + (i - 30) + "\"")
                        .toList()));
        browser.find("#rejects summary").click();
        browser.awaitText("#rejects pre", "x".repeat(300), "\"guests\":-30");
        pipeline.ingest(
                List.of(Files.writeString(broken.resolveSibling("later"), Sender.rsvp("e", 1, 1, "yes", -77, "ro"))
                        .toString()));
        browser.awaitText("#rejects", "\"-77\"", "\"guests\":-30");
        browser.awaitText("#topology", "number 1 seven · 0/s", "number 6 seven · 0/s");
        browser.awaitText("#topology-problems", "mistyped", "number 1");
        assertThat(browser.driver.executeScript("""
            const boxes = [...document.querySelectorAll('#topology li')];
            const starts = [...document.querySelectorAll('#topology path')].map((edge) => edge.getAttribute('d').split(' ')[0]);
                return new Set(starts).size === starts.length && boxes.every((box) => box.scrollHeight <= box.clientHeight) && new Set(boxes.map(({ style }) => style.left + style.top)).size === boxes.length;""")).isEqualTo(true);
    }

    @Test
    @Order(7)
    void theSqlPageListsDefinitionsAndOnlySelects() throws IOException {
        open("page=sql");
        browser.awaitText("#definitions", "EXACT view EXACT served", "READINGS stream dashboard_readings declared 0");
        browser.awaitText("#built-in", "posts table network STRING", "hashtags view hashtag, count");
        open("");
        browser.until(() -> browser.find("#hashtags a.value").click());
        browser.awaitText("#select-state", "3 rows.");
        open("window=24h&until=2017-05-03&lang=cy");
        browser.until(() -> browser.find("#hashtags a.value").click());
        browser.awaitText("#select-state", "2 rows.");
        open("view=MINUTES");
        browser.until(() -> browser.find("#rows td:last-child a[href]").click());
        browser.awaitText("#selected", "1234567890123456789 2017 0.0035");
        assertThat(browser.text("#select-state")).isEqualTo("1 row.");
        browser.follow("Turnout");
        browser.follow("SQL");
        assertThat(browser.find("[name=query]").getDomProperty("value")).contains("FROM readings");
        browser.find("#select [type=button]").click();
        browser.awaitText("#select-state", "Saved as query.csv");
        Map<String, String> outcomes = new LinkedHashMap<>();
        outcomes.put("DROP TABLE exact", "only one SELECT");
        outcomes.put("SELECT * FROM text.`/etc/hostname` LIMIT 1", "no file");
        outcomes.put("SELECT id, '${env:HOME}' AS home FROM readings WHERE id > 7", "1234567890123456789 ${env:HOME}");
        outcomes.put("SELECT * FROM range(5000)", "The first 1,000 rows.");
        outcomes.put("SELECT repeat('x', 2000000000)", "more than 1 GiB");
        outcomes.forEach((query, outcome) -> {
            browser.find("[name=query]").clear();
            browser.find("[name=query]").sendKeys(query);
            browser.find("#select button").click();
            browser.awaitText("#sql", outcome);
        });
        assertThat(browser.accessibilityFaults()).isEmpty();
        assertThat(pipeline.deployment.status().path("healthy").asBoolean()).isTrue();
    }

    @Test
    @Order(8)
    void firefoxShowsTheSame() {
        try (Browser firefox = Browser.firefox()) {
            firefox.driver.get(proxy.url() + "/?token=" + TOKEN);
            firefox.awaitText("#view-EXACT", "1234567890123456789 2017 0.0035");
            firefox.awaitText("#liveness", "Live");
            firefox.follow("#eira");
            firefox.awaitText("#scopes", "Welsh 2");
        }
    }

    @Test
    @Order(9)
    void whileSomethingIsDownThePageSaysOnlyWhatIsTrue() throws IOException {
        String own = proxy.target;
        open("");
        browser.awaitText("#totals", "RSVPs in all 91");
        browser.awaitText("[name=country]", "Israel");
        proxy.target = null;
        browser.awaitText("#liveness", "No connection");
        browser.find("[name=country]").sendKeys("Israel");
        browser.awaitText("#cities", "Israel", "Not current: Turnout does not answer.");
        assertThat(browser.text("#totals") + browser.text("#cities")).doesNotContain("91", "Chicago");

        try (Api withoutCassandra = apiWith(Map.of(
                "http.token",
                TOKEN,
                "cassandra.contact-points",
                "127.0.0.1:" + Ports.unused().get("http.port")))) {
            browser.awaitText("#liveness", "Not updating");
            browser.awaitText("#cities", "cannot use Cassandra");
            assertThat(browser.text("body"))
                    .contains("The history of batch runs cannot be read")
                    .doesNotContain("Exception", "No batch run");
        }
        try (Api withoutKafka = apiWith(Map.of(
                "http.token",
                TOKEN,
                "kafka.bootstrap-servers",
                "127.0.0.1:" + Ports.unused().get("http.port")))) {
            browser.until(() ->
                    assertThat(browser.text("#problems")).matches("cannot use Kafka at \\S+: it does not answer"));
        }
        pipeline.restart(Layer.SPEED, Layer.BATCH);
        proxy.target = own;
        browser.awaitText("#problems", "speed layer: not running");
        browser.find("#run-batch").sendKeys(Keys.ENTER);
        browser.awaitText("#batch-state", "Refused: no batch layer");
        assertThat(browser.text("#liveness")).isEqualTo("Not updating");
        assertThat(browser.text("#topology")).doesNotContainPattern("turnout · \\d+/s");
        pipeline.restart();
        browser.awaitText("#liveness", "Live");
        browser.until(() -> assertThat(browser.text("#batch-state")).doesNotContain("Refused"));
    }
}
