package dev.turnout.core.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.core.Digest;
import java.util.List;
import java.util.regex.Pattern;

/** A Meetup member or a post's author. */
public record Person(String role, String id) {
    private static final Pattern MENTION = Pattern.compile(
            "\"(?:(member_id)|author_id|user_id|user_id_str|did|(?:user|account)\"\\s*:\\s*\\{\\s*\"id)\"\\s*:\\s*\"?([^\",}\\s]+)",
            Pattern.CASE_INSENSITIVE);

    public static Person member(String id) {
        return new Person("member", id);
    }

    public static Person author(String id) {
        return new Person("author", id);
    }

    /** The people whom an unreadable record names, as far as its text tells. */
    public static List<Person> namedIn(byte[] unreadable) {
        return MENTION.matcher(new String(unreadable, UTF_8))
                .results()
                .map(match -> match.group(1) != null ? member(match.group(2)) : author(match.group(2)))
                .toList();
    }

    /** What is kept of a forgotten person, in place of the id. */
    public String fingerprint() {
        return Digest.hex(role + ":" + id);
    }
}
