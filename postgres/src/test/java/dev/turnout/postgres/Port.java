package dev.turnout.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.ConfigFactory;
import dev.turnout.core.flow.Flow;
import dev.turnout.core.flow.Rows;
import dev.turnout.core.flow.ServedViews;
import dev.turnout.core.record.Envelope;
import dev.turnout.core.settings.Secret;
import dev.turnout.core.settings.Settings;
import dev.turnout.core.settings.SettingsLoader;
import dev.turnout.core.view.Cell;
import dev.turnout.core.view.ViewRow;
import dev.turnout.core.view.ViewShape;
import dev.turnout.sql.instant.Instants;
import dev.turnout.sql.lower.Relations;
import dev.turnout.sql.parse.ScriptParser;
import dev.turnout.sql.parse.SqlStatement;
import dev.turnout.storage.control.Catalogue;
import dev.turnout.testkit.Layers;
import java.io.IOException;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** A port on loopback, over the rows that a script's views have after some messages. */
final class Port implements ServedViews, AutoCloseable {
    static final String SHOP = """
    CREATE TABLE goods (id BIGINT PRIMARY KEY, name STRING, price DECIMAL(22, 2), weight DOUBLE, sold BOOLEAN, since DATE, opens TIME,
      seen TIMESTAMP, tags ARRAY<STRING>, size STRUCT<w INT, h INT>, code BYTES) WITH (KAFKA_TOPIC = 'goods');
    CREATE TABLE stock AS SELECT * FROM goods;
    CREATE TABLE worth AS SELECT name, SUM(price) AS total FROM goods GROUP BY name""";

    final int number;
    private final Layers layers;
    private final List<ViewShape> views;
    private final PostgresServer server;
    private long offset;

    Port(String script, Map<String, Object> settings) throws IOException {
        Catalogue catalogue = new Catalogue();
        ScriptParser.parse(script).stream()
                .map(statement -> ((SqlStatement.Create) statement).stored(Map.of()))
                .forEach(stored -> catalogue.statements.put(stored.name(), stored));
        Flow flow =
                new Flow(new Relations(catalogue, new Secret("")).withAllViews().serving(catalogue.viewNames()));
        layers = new Layers(flow);
        views = flow.plan().publicViews();
        try (ServerSocket free = new ServerSocket(0)) {
            number = free.getLocalPort();
        }
        Map<String, Object> all = new HashMap<>(settings);
        all.put("postgres.port", number);
        server = new PostgresServer(
                Settings.of(ConfigFactory.parseMap(all).withFallback(SettingsLoader.load(List.of(), Map.of()))),
                new Instants(this),
                Throwable::toString);
        server.listen();
    }

    static Port shop(Map<String, Object> settings) throws IOException {
        return new Port(SHOP, settings)
                .put("goods", """
    {"id":9007199254740993,"name":"té \\"n\\" l'eau","price":12345678901234567890.50,"weight":0.25,"sold":true,"since":"1999-12-31",\
    "opens":"09:30:00.5","seen":"2026-03-01T10:00:00.000123Z","tags":["a b","NULL",null,"c"],"size":{"w":1,"h":2},"code":"AP8="}""")
                .put("goods", "{\"id\":2,\"name\":\"urn\",\"price\":-0.05}")
                .put("goods", "{\"id\":3,\"name\":\"pot\",\"price\":7}");
    }

    Port put(String topic, String value) {
        layers.stream(List.of(new Envelope(Envelope.DECLARED, topic, 0, 0, offset++, 0, null, value.getBytes(UTF_8))));
        return this;
    }

    Connection connect(String options) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + number + "/turnout?user=turnout&" + options);
    }

    @Override
    public List<ViewShape> views() {
        return views;
    }

    @Override
    public <T> T oneValue(Function<State, T> reading) {
        return reading.apply(new State(views, 100, Map.of(), new Rows() {
            @Override
            public Optional<ViewRow> get(String view, String scope, String key) {
                return Optional.ofNullable(layers.served().get(new Cell(view, scope, key)));
            }

            @Override
            public void scan(String view, String scope, Consumer<ViewRow> out) {
                layers.rows(view, scope).forEach(out);
            }
        }));
    }

    @Override
    public <T> T atOnePoint(Function<State, T> reading, Runnable waiting) {
        return oneValue(reading);
    }

    /** Each row's values, with bars between them. */
    static List<String> lines(java.sql.ResultSet result) throws SQLException {
        List<String> lines = new ArrayList<>();
        while (result.next()) {
            List<String> values = new ArrayList<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                values.add(result.getString(i));
            }
            lines.add(String.join("|", values));
        }
        return lines;
    }

    static List<String> lines(Connection connection, String query) throws SQLException {
        try (java.sql.Statement statement = connection.createStatement()) {
            return lines(statement.executeQuery(query));
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
