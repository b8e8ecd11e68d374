package dev.turnout.postgres;

import dev.turnout.api.Labels;
import dev.turnout.sql.instant.Allowance;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A session's settings. Only {@code statement_timeout} has an effect. Those that would change a result keep their values, which the client is told. */
final class Variables {
    static final Map<String, String> REPORTED = Map.of(
            "server_version",
            Functions.VERSION,
            "server_encoding",
            "UTF8",
            "client_encoding",
            "UTF8",
            "DateStyle",
            "ISO, MDY",
            "TimeZone",
            "UTC",
            "integer_datetimes",
            "on",
            "standard_conforming_strings",
            "on",
            "IntervalStyle",
            "postgres",
            "is_superuser",
            "off",
            "session_authorization",
            "turnout");

    private static final Map<String, String> FIXED = Map.of(
            "server_version_num",
            "140000",
            "transaction_isolation",
            "read committed",
            "default_transaction_isolation",
            "read committed",
            "transaction_read_only",
            "on",
            "search_path",
            "public",
            "max_identifier_length",
            "255",
            "max_index_keys",
            "32");

    private static final String TIMEOUT = "statement_timeout";
    private static final int MOST_SET = 100;

    private final Map<String, String> set = new HashMap<>(Map.of(TIMEOUT, "0"));
    private Duration timeout = Allowance.LONGEST;

    Map<String, String> all() {
        Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Stream.of(set, FIXED, REPORTED).forEach(all::putAll);
        return all;
    }

    String get(String name) {
        return Optional.ofNullable(all().get(name))
                .orElseThrow(() -> new PgException("42704", "there is no setting " + name));
    }

    /** Returns a warning, if the client may now expect what it will not get. */
    Optional<String> set(String name, String value) {
        if (name.equals(TIMEOUT)) {
            long millis = value.equals("default") ? 0 : millis(value);
            timeout = millis == 0 || millis > Allowance.LONGEST.toMillis()
                    ? Allowance.LONGEST
                    : Duration.ofMillis(millis);
        }
        if (set.size() < MOST_SET || set.containsKey(name)) {
            set.put(name, Labels.shortened(value, 200));
        }
        return Optional.of("times are in UTC, whatever the time zone is set to")
                .filter(warning -> name.equals("timezone") && !value.matches("(?i)(etc/)?(utc|gmt)|default"));
    }

    private static long millis(String value) {
        Matcher parts = Pattern.compile("(\\d{1,9})\\s*(ms|s|min|h|)").matcher(value.strip());
        if (!parts.matches()) {
            throw new PgException("22023", TIMEOUT + " is a number of milliseconds, or one with ms, s, min or h");
        }
        return Long.parseLong(parts.group(1))
                * Map.of("s", 1000, "min", 60_000, "h", 3_600_000).getOrDefault(parts.group(2), 1);
    }

    Duration timeout() {
        return timeout;
    }
}
