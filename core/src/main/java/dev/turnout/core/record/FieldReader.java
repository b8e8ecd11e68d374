package dev.turnout.core.record;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns a record's bytes into {@link Fields} in one pass, skipping whatever no parser asks for. */
final class FieldReader {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(RecordParser.MAX_DEPTH)
                    .build())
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
        Map<String, Object> values = new HashMap<>();
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            json.nextToken();
            String lowerCase = WANTED.contains(name) ? name : name.toLowerCase(Locale.ROOT);
            if (!WANTED.contains(lowerCase)) {
                json.skipChildren();
            } else if (json.currentToken() != JsonToken.VALUE_NULL) {
                values.put(lowerCase, value(json));
            }
        }
        return new Fields(values);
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
