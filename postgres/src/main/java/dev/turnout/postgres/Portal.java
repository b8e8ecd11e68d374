package dev.turnout.postgres;

import static java.util.Objects.requireNonNull;

import dev.turnout.sql.instant.Allowance;
import dev.turnout.sql.instant.Result;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A statement with its parameters, and once it has run, the rows that the client has yet to fetch. A cursor is one too. */
final class Portal implements AutoCloseable {
    final List<Token> statement;
    final List<Boolean> binary;

    /** Whether it outlasts its transaction. */
    boolean held;

    @Nullable
    Prepared origin;

    private @Nullable Allowance allowance;
    private @Nullable Reply reply;
    private int sent;

    /**
     * What a statement gave.
     *
     * @param tag for rows, without their count
     */
    record Reply(
            String tag, @Nullable Result result, @Nullable CopyOut copy) {
        static Reply of(String tag) {
            return new Reply(tag, null, null);
        }
    }

    /** @param binary for each column, for all at once, or empty for text */
    Portal(List<Token> statement, List<Boolean> binary) {
        this.statement = statement;
        this.binary = binary;
    }

    /** Runs it, the first time. */
    Reply reply(Supplier<Allowance> allow, BiFunction<List<Token>, Allowance, Reply> run) {
        if (reply == null) {
            close();
            allowance = allow.get();
            reply = run.apply(statement, allowance);
        }
        return reply;
    }

    Result next(long most) {
        Result all = requireNonNull(requireNonNull(reply).result());
        int from = sent;
        sent += (int) Math.min(most, all.rows().size() - sent);
        return new Result(all.columns(), all.rows().subList(from, sent), from == 0 ? all.warnings() : List.of());
    }

    boolean isSpent() {
        return reply == null
                || reply.result() == null
                || sent == reply.result().rows().size();
    }

    @Override
    public void close() {
        Optional.ofNullable(allowance).ifPresent(Allowance::close);
    }
}
