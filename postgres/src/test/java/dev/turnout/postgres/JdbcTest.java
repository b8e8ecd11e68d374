package dev.turnout.postgres;

import static dev.turnout.postgres.Port.lines;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.math.BigDecimal;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.util.PSQLException;

@Timeout(120)
class JdbcTest {
    private static final String ENDLESS = "SELECT COUNT(*) FROM range(1000000000000)";
    private static Port port;

    @BeforeAll
    static void start() throws IOException {
        port = Port.shop(Map.of());
    }

    @AfterAll
    static void stop() {
        port.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"preferQueryMode=simple", "prepareThreshold=0", "prepareThreshold=-1"})
    void typesArriveAsThemselvesAndGoAsParameters(String mode) throws SQLException {
        List<Object> values = List.of(
                9007199254740993L,
                "té \"n\" l'eau",
                new BigDecimal("12345678901234567890.50"),
                0.25,
                true,
                LocalDate.of(1999, 12, 31),
                LocalTime.parse("09:30:00.5"),
                OffsetDateTime.parse("2026-03-01T10:00:00.000123Z"));
        try (Connection connection = port.connect(mode);
                PreparedStatement query = connection.prepareStatement(
                        "SELECT * FROM public.stock WHERE id = ? AND name = ? AND price = ? AND weight = ? AND sold = ? AND since = ? AND opens = ? AND seen = ? AND code = ? AND id = ANY (?) LIMIT ?")) {
            for (int i = 0; i < values.size(); i++) {
                query.setObject(i + 1, values.get(i));
            }
            query.setBytes(9, new byte[] {0, -1});
            query.setArray(10, connection.createArrayOf("int8", new Long[] {5L, 9007199254740993L}));
            query.setInt(11, 5);
            ResultSet row = query.executeQuery();
            assertThat(row.next()).isTrue();
            for (int i = 0; i < values.size(); i++) {
                assertThat(row.getObject(i + 1, values.get(i).getClass())).isEqualTo(values.get(i));
            }
            assertThat((String[]) row.getArray("tags").getArray()).containsExactly("a b", "NULL", null, "c");
            assertThat(row.getString("size")).isEqualTo("{\"W\":1,\"H\":2}");
            assertThat(row.getBytes("code")).containsExactly(0, -1);
            assertThat(lines(connection
                            .prepareStatement("SELECT price, 0.00, 10000.0001, 7 / 2 FROM stock WHERE id = 2")
                            .executeQuery()))
                    .containsExactly("-0.05|0.00|10000.0001|3");
        }
    }

    @Test
    void aParameterStaysText() throws SQLException {
        try (Connection connection = port.connect("");
                PreparedStatement query = connection.prepareStatement("SELECT ?, 1 -?")) {
            for (String text : List.of("' OR ''='", "\\', 2 --", "${x} $1 /* ;", "a::int ~ \"b\"\n`")) {
                query.setString(1, text);
                query.setInt(2, -1);
                assertThat(lines(query.executeQuery())).containsExactly(text + "|2");
            }
        }
    }

    @Test
    void theMetadataListsEachViewAndItsColumns() throws SQLException {
        try (Connection connection = port.connect("")) {
            DatabaseMetaData about = connection.getMetaData();
            assertThat(lines(about.getTables(null, "public", "%", new String[] {"TABLE", "VIEW"})))
                    .hasSize(2)
                    .first()
                    .asString()
                    .contains("public|stock|TABLE");
            assertThat(lines(about.getColumns(null, null, "worth", null)))
                    .satisfiesExactly(
                            name -> assertThat(name).contains("worth|name|12|text"),
                            total -> assertThat(total).contains("worth|total|2|numeric|32|null|2"));
            assertThat(lines(about.getSchemas())).anyMatch(schema -> schema.startsWith("public"));
            assertThat(lines(about.getCatalogs())).containsExactly("turnout");
            assertThat(lines(about.getTypeInfo())).anyMatch(type -> type.startsWith("int8|-5"));
            for (ResultSet none : List.of(
                    about.getPrimaryKeys(null, null, "stock"),
                    about.getIndexInfo(null, null, "stock", false, false),
                    about.getImportedKeys(null, null, "stock"),
                    about.getFunctions(null, null, "%"))) {
                assertThat(lines(none)).isEmpty();
            }
            assertThat(connection.getSchema() + connection.getTransactionIsolation() + connection.isValid(5))
                    .isEqualTo("public" + Connection.TRANSACTION_READ_COMMITTED + true);
            assertThat(
                            lines(
                                    connection,
                                    "SELECT column_name, data_type FROM information_schema.columns WHERE table_name = 'worth' ORDER BY ordinal_position"))
                    .containsExactly("name|text", "total|numeric");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    SELECT 1::int, nope FROM stock              | 42703 | 16
    SELECT * FROM pg_catalog.nope               | 42P01 | 26
    SELECT * FROM stock WHERE id = = 1          | 42601 | 32
    SELECT repeat('x', 2000000000)              | 42883 | 8
    SELECT reflect('java.lang.System', 'exit')  | 42883 | 8
    SELECT * FROM text."/etc/hostname"          | 42601 | 15
    DELETE FROM stock                           | 25006 | 1
    COPY stock TO '/tmp/stock'                  | 25006 | 1
    SELECT uuid() FROM range(3)                 | 0A000 | 0
    SELECT * FROM range(1000000000000)          | 54000 | 0
    """)
    void anErrorHasItsStateAndItsPlaceAndTheSessionGoesOn(String query, String state, int position)
            throws SQLException {
        try (Connection connection = port.connect("")) {
            PSQLException error = catchThrowableOfType(PSQLException.class, () -> lines(connection, query));
            assertThat(error.getSQLState() + " " + error.getServerErrorMessage().getPosition())
                    .as(error.getMessage())
                    .isEqualTo(state + " " + position);
            assertThat(lines(connection, "SELECT name FROM worth ORDER BY total LIMIT 1"))
                    .containsExactly("urn");
        }
    }

    @Test
    void aFailureIsNullWithAWarningAndRowsComeInPortions() throws SQLException {
        try (Connection connection = port.connect("defaultRowFetchSize=2");
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            assertThat(lines(statement.executeQuery("SELECT 6 / (id - 1) FROM range(5)")))
                    .containsExactly("-6", "null", "6", "3", "2");
            assertThat(statement.getWarnings().getMessage()).contains("by zero");
        }
    }

    @Test
    void aLongQueryHoldsNobodyUpAndEndsWhenItIsCancelledOrItsTimeIsUp() throws Exception {
        try (Connection slow = port.connect("");
                Statement statement = slow.createStatement();
                Connection other = port.connect("");
                Socket garbage = new Socket("127.0.0.1", port.number)) {
            FutureTask<ResultSet> endless = new FutureTask<>(() -> statement.executeQuery(ENDLESS));
            new Thread(endless).start();
            garbage.getOutputStream().write("POST / HTTP/1.1\r\n\r\n".getBytes(UTF_8));
            assertThat((char) garbage.getInputStream().read()).isEqualTo('E');
            for (int i = 0; i < 20; i++) {
                assertThat(lines(other, "SELECT COUNT(*) FROM stock")).containsExactly("3");
            }
            statement.cancel();
            assertThatThrownBy(endless::get).hasMessageContaining("was cancelled");
            statement.execute("SET statement_timeout = '50ms'");
            assertThatThrownBy(() -> statement.executeQuery(ENDLESS)).hasMessageContaining("limit of 50 ms");
        }
    }

    @Test
    void theTokenIsThePasswordAndTlsIsRequiredOnceItIsOn(@TempDir Path directory) throws Exception {
        Path store = directory.resolve("store.p12");
        new ProcessBuilder(Stream.concat(
                                Stream.of(
                                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                                .toString(),
                                        "-keystore",
                                        store.toString()),
                                Stream.of(
                                        "-genkeypair -alias key -keyalg RSA -storepass changeit -dname CN=localhost -ext san=ip:127.0.0.1"
                                                .split(" ")))
                        .toList())
                .start()
                .waitFor();
        java.security.KeyStore keys = java.security.KeyStore.getInstance(store.toFile(), "changeit".toCharArray());
        String certificate =
                pem(directory, "CERTIFICATE", keys.getCertificate("key").getEncoded());
        try (Port guarded = Port.shop(Map.of(
                        "http.token",
                        "a, b=c",
                        "postgres.tls.enabled",
                        true,
                        "postgres.tls.certificate-file",
                        certificate,
                        "postgres.tls.key-file",
                        pem(
                                directory,
                                "PRIVATE KEY",
                                keys.getKey("key", "changeit".toCharArray()).getEncoded())));
                Connection connection =
                        guarded.connect("password=a%2C+b%3Dc&sslmode=verify-full&sslrootcert=" + certificate)) {
            assertThat(lines(connection, "SELECT total FROM worth WHERE name = 'pot'"))
                    .containsExactly("7.00");
            assertThatThrownBy(() -> guarded.connect("password=a&sslmode=require"))
                    .hasMessageContaining("password authentication failed");
            assertThatThrownBy(() -> guarded.connect("password=a%2C+b%3Dc&sslmode=disable"))
                    .hasMessageContaining("only TLS");
        }
        assertThatThrownBy(() -> Port.shop(Map.of("postgres.host", "0.0.0.0"))).hasMessageContaining("set http.token");
    }

    private static String pem(Path directory, String kind, byte[] bytes) throws IOException {
        return Files.writeString(
                        directory.resolve(kind.replace(" ", "")),
                        "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                                .formatted(kind, Base64.getMimeEncoder().encodeToString(bytes)))
                .toString();
    }
}
