package dev.turnout.feeds;

import dev.turnout.ingest.SourceException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns an HTTP refusal into what to do about it. */
final class Refusals {
    private static final Duration LONGEST_WAIT = Duration.ofHours(24);
    private static final Duration WHEN_NOT_TOLD = Duration.ofSeconds(60);

    private static final Duration WITH_QUOTA_LEFT = Duration.ofSeconds(5);

    private Refusals() {}

    /**
     * @param header gives a header's value, or null
     */
    static SourceException of(int status, Function<String, @Nullable String> header) {
        if (status == 401 || status == 403) {
            return SourceException.unauthorised("the service refused the credentials (HTTP " + status + ")");
        }
        if (status == 402) {
            return SourceException.retryAfter(
                    "the account has no credit (HTTP 402): buy some from the service; asking again in an hour",
                    Duration.ofHours(1));
        }
        if (status / 100 == 3) {
            return SourceException.moved("the service redirects (HTTP " + status + "), and Turnout does not follow");
        }
        if (status == 400 || status == 404 || status == 410 || status == 500) {
            return SourceException.ofRequest("the service refused (HTTP " + status + ")");
        }
        boolean limited = status == 429 || status == 420;
        // With quota left, the limit is on connections, and the last one will soon have timed out at their end.
        boolean quotaLeft = Stream.of("x-rate-limit-remaining", "x-ratelimit-remaining")
                .map(header)
                .anyMatch(left -> left != null && left.strip().matches("0*[1-9]\\d*"));
        Duration wait = askedWait(header, limited && !quotaLeft)
                .orElse(!limited ? Duration.ZERO : quotaLeft ? WITH_QUOTA_LEFT : WHEN_NOT_TOLD);
        return SourceException.retryAfter(
                (limited ? "rate limited" : "the service refused") + " (HTTP " + status + ")"
                        + (wait.isZero() ? "" : "; waiting " + wait.toSeconds() + " s"),
                wait);
    }

    /** By {@code Retry-After}, or by the reset time of a limit that is used up. */
    static Optional<Duration> askedWait(Function<String, @Nullable String> header, boolean limited) {
        boolean usedUp = limited
                || "0".equals(header.apply("x-rate-limit-remaining"))
                || "0".equals(header.apply("x-ratelimit-remaining"));
        return (usedUp ? Stream.of("retry-after", "x-rate-limit-reset", "x-ratelimit-reset") : Stream.of("retry-after"))
                .map(header)
                .filter(Objects::nonNull)
                .flatMap(value -> until(value).stream())
                .findFirst();
    }

    /** Services give seconds from now, epoch seconds, an HTTP date or an ISO date. */
    static Optional<Duration> until(String value) {
        String text = value.strip();
        try {
            Duration wait = text.matches("\\d{1,8}")
                    ? Duration.ofSeconds(Long.parseLong(text))
                    : Duration.between(
                            Instant.now(),
                            text.matches("\\d{9,11}")
                                    ? Instant.ofEpochSecond(Long.parseLong(text))
                                    : OffsetDateTime.parse(
                                                    text,
                                                    text.contains(",")
                                                            ? DateTimeFormatter.RFC_1123_DATE_TIME
                                                            : DateTimeFormatter.ISO_OFFSET_DATE_TIME)
                                            .toInstant());
            return Optional.of(wait.isNegative() ? Duration.ZERO : Collections.min(List.of(wait, LONGEST_WAIT)));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }
}
