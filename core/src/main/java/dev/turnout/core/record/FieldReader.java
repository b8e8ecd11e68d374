package dev.turnout.core.record;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Turns a record's bytes into {@link Fields} in one pass, skipping whatever no parser asks for. */
final class FieldReader {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(RecordParser.MAX_DEPTH)
                    .build())
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .build();

    /** Every field that a parser reads, at any level. {@link Fields} asserts that none is missing here. */
    static final Set<String> WANTED = new HashSet<>(List.of("""
            rsvp_id member member_id event event_id event_name event_url mtime response guests time venue venue_name lat lon
            group group_urlname group_country group_state group_city group_lat group_lon group_topics urlkey
            id name status created updated waitlist_count yes_rsvp_count description event_group urlname localized_location
            state country region city title datetime createdtime venues rsvps yescount
            id_str text full_text created_at timestamp_ms lang user user_id user_id_str entities hashtags tag extended_tweet
            retweeted_status delete statuses tweet data includes tweets referenced_tweets type note_tweet author_id
            edit_history_tweet_ids kind did time_us commit operation collection rkey record createdat facets features $type tags langs
            content account language reblog payload limit scrub_geo status_withheld user_withheld disconnect warning friends
            friends_str errors meta""".split("\\s+")));

    /** What {@link #wanted} has answered. A stream uses the same few hundred names over and over. */
    private static final Map<String, String> NAMES = new ConcurrentHashMap<>(4096);

    private static final int MOST_REMEMBERED = 10_000;
    private static final int LONGEST_REMEMBERED = 100;

    private FieldReader() {}

    /** Empty for a keep-alive: a record of white space alone. */
    static Optional<Fields> read(byte[] record) {
        try (JsonParser json = JSON.createParser(record)) {
            JsonToken first = json.nextToken();
            if (first == null) {
                return Optional.empty();
            }
            if (first != JsonToken.START_OBJECT) {
                throw new UnreadableException("not a JSON object");
            }
            Fields fields = object(json);
            if (json.nextToken() != null) {
                throw new UnreadableException("more than one JSON value in a record");
            }
            return Optional.of(fields);
        } catch (StreamConstraintsException e) {
            throw new UnreadableException(
                    e.getOriginalMessage().contains("nesting")
                            ? "nested deeper than the limit of 64 levels"
                            : e.getOriginalMessage());
        } catch (JsonEOFException e) {
            throw new UnreadableException("the JSON is cut short");
        } catch (JsonProcessingException e) {
            throw new UnreadableException(
                    "not valid JSON: " + e.getOriginalMessage().replaceAll("(?s)\\s*(\\(start marker|\\n).*", ""));
        } catch (IOException e) {
            throw new UnreadableException("not UTF-8 text");
        }
    }

    private static Fields object(JsonParser json) throws IOException {
        Fields fields = new Fields();
        for (String written = json.nextFieldName(); written != null; written = json.nextFieldName()) {
            json.nextToken();
            String name = wanted(written);
            if (name.isEmpty()) {
                json.skipChildren();
            } else if (json.currentToken() != JsonToken.VALUE_NULL) {
                fields.put(name, value(json));
            }
        }
        return fields;
    }

    /** The name in lower case, or empty if no parser reads it. */
    private static String wanted(String written) {
        String name = NAMES.get(written);
        if (name == null) {
            String lowerCase = written.toLowerCase(Locale.ROOT);
            name = WANTED.contains(lowerCase) ? lowerCase.intern() : "";
            if (written.length() <= LONGEST_REMEMBERED && NAMES.size() < MOST_REMEMBERED) {
                NAMES.put(written, name);
            }
        }
        return name;
    }

    private static Object value(JsonParser json) throws IOException {
        return switch (json.currentToken()) {
            case START_OBJECT -> object(json);
            case START_ARRAY -> array(json);
            case VALUE_NUMBER_INT -> json.getNumberValue();
            case VALUE_NUMBER_FLOAT -> json.getDoubleValue();
            case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
            default -> json.getText();
        };
    }

    private static List<Object> array(JsonParser json) throws IOException {
        List<Object> items = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            if (json.currentToken() != JsonToken.VALUE_NULL) {
                items.add(value(json));
            }
        }
        return items;
    }
}
