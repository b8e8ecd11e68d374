package dev.turnout.core.record;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object with lower-case field names. Its getters take every spelling that the contract allows, treat
 * null and blank as absent, and reject anything else by the field's name.
 */
final class Fields {
    /** Keys end up in Cassandra's primary keys, and labels in every top list. */
    static final int MAX_LABEL = 1024;

    private static final Fields EMPTY = new Fields();
    private static final long MAX_TIME = Instant.parse("9999-12-31T23:59:59Z").toEpochMilli();
    private static final DateTimeFormatter TWITTER_TIME =
            DateTimeFormatter.ofPattern("MMM d HH:mm:ss Z yyyy", Locale.ENGLISH);
    private static final DateTimeFormatter ISO_TIME = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendPattern("['T'][' ']")
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[' ']")
            .parseLenient()
            .appendOffset("+HH", "Z")
            .appendPattern("['['VV']']")
            .toFormatter(Locale.ROOT);

    /** Names and values in turn. Objects have so few wanted fields that searching beats hashing. */
    private Object[] entries = new Object[4];

    private int size;

    /** Of two values with one name, the later counts. */
    Fields put(String name, Object value) {
        for (int at = 0; at < size; at += 2) {
            if (name.equals(entries[at])) {
                entries[at + 1] = value;
                return this;
            }
        }
        if (size == entries.length) {
            entries = Arrays.copyOf(entries, 4 * size);
        }
        entries[size++] = name;
        entries[size++] = value;
        return this;
    }

    boolean has(String name) {
        return get(name) != null;
    }

    boolean hasAny(String... names) {
        for (String name : names) {
            if (has(name)) {
                return true;
            }
        }
        return false;
    }

    /** The first of these names that is present, or else the first. */
    String either(String name, String other) {
        return has(name) || !has(other) ? name : other;
    }

    boolean isObject(String name) {
        return get(name) instanceof Fields;
    }

    Fields object(String name) {
        Object value = get(name);
        if (value == null) {
            return EMPTY;
        }
        if (value instanceof Fields fields) {
            return fields;
        }
        throw wrong(name, "an object");
    }

    /** The objects in a list; a lone object is a list of one. */
    List<Fields> objects(String name) {
        List<Fields> objects = new ArrayList<>();
        for (Object item : items(name)) {
            if (!(item instanceof Fields fields)) {
                throw wrong(name, "a list of objects");
            }
            objects.add(fields);
        }
        return objects;
    }

    /** The labels in a list whose items are text, or objects that hold it under {@code field}. */
    List<String> labels(String name, String field) {
        List<String> labels = new ArrayList<>();
        for (Object item : items(name)) {
            String label = item instanceof Fields fields
                    ? fields.label(field)
                    : new Fields().put(name, item).label(name);
            if (label != null) {
                labels.add(label);
            }
        }
        return labels;
    }

    @Nullable
    String text(String name) {
        Object value = get(name);
        if (value == null || value instanceof String) {
            return (String) value;
        }
        if (value instanceof Double number && Double.isFinite(number)) {
            return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
        }
        if (value instanceof Number) {
            return value.toString();
        }
        throw wrong(name, "text or a number");
    }

    /** Short text that may become a key or a column. */
    @Nullable
    String label(String name) {
        String text = text(name);
        if (text != null && text.length() > MAX_LABEL) {
            throw wrong(name, "at most " + MAX_LABEL + " characters long");
        }
        return text == null ? null : Labels.storable(text.strip());
    }

    String required(String name) {
        String label = label(name);
        if (label == null) {
            throw new UnreadableException(name + " is missing");
        }
        return label;
    }

    /** A whole number from 0 to {@code most}; 0 when absent. */
    long count(String name, long most) {
        Object value = get(name);
        if (value == null) {
            return 0;
        }
        double number = number(name);
        if (!(number >= 0 && number <= (double) most) || number != Math.rint(number)) {
            throw wrong(name, "a whole number from 0 to " + most);
        }
        return (long) number;
    }

    /** Degrees within {@code ±most}. Beyond that the place is unknown, which is no reason to lose the record. */
    @Nullable
    Double degrees(String name, int most) {
        if (!has(name)) {
            return null;
        }
        double degrees = number(name);
        return Math.abs(degrees) <= most ? degrees : null;
    }

    /** Epoch milliseconds; 0 when absent. */
    long time(String name) {
        if (!(get(name) instanceof String text) || text.indexOf(':') < 0) {
            try {
                return count(name, MAX_TIME);
            } catch (UnreadableException e) {
                throw notATime(name);
            }
        }
        try {
            String date = text.strip();
            // Twitter's form starts with the weekday, which adds nothing.
            OffsetDateTime time = Character.isLetter(date.charAt(0))
                    ? OffsetDateTime.parse(date.substring(date.indexOf(' ') + 1), TWITTER_TIME)
                    : OffsetDateTime.parse(date, ISO_TIME);
            long millis = time.toInstant().toEpochMilli();
            if (millis < 0 || millis > MAX_TIME) {
                throw notATime(name);
            }
            return millis;
        } catch (DateTimeException | ArithmeticException e) {
            throw notATime(name);
        }
    }

    private UnreadableException notATime(String name) {
        return wrong(name, "epoch milliseconds or a date with a zone, from 1970 to 9999");
    }

    private double number(String name) {
        Object value = get(name);
        try {
            return value instanceof Number number
                    ? number.doubleValue()
                    : new BigDecimal(String.valueOf(label(name))).doubleValue();
        } catch (NumberFormatException | UnreadableException e) {
            throw wrong(name, "a number");
        }
    }

    private List<?> items(String name) {
        Object value = get(name);
        return value == null ? List.of() : value instanceof List<?> list ? list : List.of(value);
    }

    private @Nullable Object get(String name) {
        assert FieldName.WANTED.contains(name) : name + " is not in FieldName.WANTED";
        for (int at = 0; at < size; at += 2) {
            if (name.equals(entries[at])) {
                return entries[at + 1] instanceof String text && text.isBlank() ? null : entries[at + 1];
            }
        }
        return null;
    }

    private UnreadableException wrong(String name, String expected) {
        Object value = get(name);
        String found = value instanceof Fields
                ? "an object"
                : value instanceof List ? "a list" : "\"" + Labels.shortened(String.valueOf(value), 40) + "\"";
        return new UnreadableException(name + " must be " + expected + ", not " + found);
    }
}
