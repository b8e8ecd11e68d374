package dev.turnout.core.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.turnout.api.Labels;
import dev.turnout.api.UnreadableException;
import dev.turnout.core.Digest;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.isolation.Budget;

/**
 * The fact that there is a reject. The same bytes from the same origin are one reject, however often they come.
 *
 * @param position where Kafka had it; empty if no single record is to blame
 * @param record beyond 64 KiB, it is whole in the master dataset only
 */
public record Rejected(
        String id, String origin, String reason, String position, long timestamp, int size, String record) {
    private static final int LISTED_BYTES = 64 * 1024;

    /** Makes the reject for what a view was working on, if it fails. */
    public interface Blame {
        Rejected of(Reject why);
    }

    public static Rejected of(Reject reject, Envelope envelope) {
        return of(
                reject,
                "",
                requireNonNullElse(envelope.value(), new byte[0]),
                envelope.position(),
                envelope.timestamp());
    }

    /** For what a view or a source failed on. Equal texts at two positions are two rejects. */
    public static Rejected of(Reject reject, String subject, Origin origin) {
        return of(
                reject, origin.position(), subject.getBytes(UTF_8), origin.position(), Math.max(0, origin.timestamp()));
    }

    private static Rejected of(Reject reject, String distinction, byte[] record, String position, long timestamp) {
        return new Rejected(
                Digest.hex(reject.origin() + distinction + Digest.hex(record)),
                Labels.shortened(reject.origin(), 1024),
                Labels.shortened(reject.reason(), 1024),
                position,
                timestamp,
                record.length,
                new String(record, 0, Math.min(record.length, LISTED_BYTES), UTF_8));
    }

    /**
     * Why a call failed, if that is the fault of its input or of an extension. Anything else, such as a server that is
     * down, is thrown on: the task is then tried again, and the record is not lost to a passing failure.
     */
    public static String reason(Throwable thrown) {
        if (thrown instanceof TurnoutException failure) {
            throw failure;
        }
        if (thrown instanceof OutOfMemoryError || thrown instanceof ThreadDeath) {
            throw (Error) thrown;
        }
        return thrown instanceof UnreadableException || thrown instanceof Budget.ExceededException
                ? String.valueOf(thrown.getMessage())
                : TurnoutException.describe(thrown);
    }
}
