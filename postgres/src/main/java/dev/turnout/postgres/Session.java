package dev.turnout.postgres;

import static java.util.Objects.requireNonNull;

import dev.turnout.sql.instant.Allowance;
import dev.turnout.sql.instant.Instants;
import dev.turnout.sql.instant.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.spark.sql.types.StructField;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A client that has logged in: the simple and the extended protocol. */
final class Session implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);
    private static final int MOST_PREPARED_TOKENS = 50_000;

    /** To run a statement, and for the client to take its rows. */
    private static final Duration ANSWERING = Allowance.LONGEST.plusMinutes(2);

    private static final Duration HOLDING_ROWS = Duration.ofMinutes(10);
    private static final Duration IDLE = Duration.ofDays(1);

    private final Wire wire;
    private final Commands commands;
    private final Function<RuntimeException, String> causes;

    private volatile boolean cancelled;
    private long lookedAt;

    /** After an error in the extended protocol, messages are dropped until the next Sync. */
    private boolean failed;

    Session(Wire wire, Instants instants, Function<RuntimeException, String> causes) {
        this.wire = wire;
        this.causes = causes;
        commands = new Commands(instants, this::isAbandoned, wire::warn);
    }

    void cancel() {
        cancelled = true;
    }

    private boolean isAbandoned() {
        if (System.nanoTime() - lookedAt > TimeUnit.SECONDS.toNanos(1)) {
            lookedAt = System.nanoTime();
            return cancelled || wire.hasLeft();
        }
        return cancelled;
    }

    /** @param allow told how long it may be until the next step, before the connection is closed */
    void serve(long key, Consumer<Duration> allow) throws IOException {
        Variables.REPORTED.forEach(
                (name, value) -> wire.send('S', new Body().text(name).text(value)));
        wire.send('K', new Body().int32((int) (key >> Integer.SIZE)).int32((int) key));
        ready();
        while (true) {
            allow.accept(commands.holdsRows() ? HOLDING_ROWS : IDLE);
            Wire.Message message = wire.read();
            allow.accept(ANSWERING);
            lookedAt = System.nanoTime();
            if (message.type() == 'X') {
                return;
            }
            if ("QPBDECSH".indexOf(message.type()) < 0) {
                throw new PgException(PgException.PROTOCOL, "a message of an unknown type");
            }
            if (!failed) {
                attempt(message);
            }
            if (message.type() == 'Q' || message.type() == 'S') {
                ready();
            } else if (message.type() == 'H' || failed) {
                wire.flush();
            }
        }
    }

    private void ready() throws IOException {
        failed = false;
        cancelled = false;
        wire.send('Z', new Body().int8(commands.settle() ? 'T' : 'I'));
        wire.flush();
    }

    private void attempt(Wire.Message message) {
        try {
            handle(message.type(), message.body());
        } catch (UncheckedIOException e) {
            throw e;
        } catch (RuntimeException | StackOverflowError e) {
            failed = true;
            wire.tell("ERROR", explained(e));
        }
    }

    private PgException explained(Throwable failure) {
        if (failure instanceof PgException known) {
            return known;
        }
        if (failure instanceof BufferUnderflowException) {
            return new PgException(PgException.PROTOCOL, "a message or a value is cut short");
        }
        LOG.debug("A statement failed", failure);
        return failure instanceof RuntimeException other
                ? new PgException("58000", causes.apply(other))
                : new PgException("54001", "the query is too deeply nested");
    }

    private void handle(char type, ByteBuffer body) {
        switch (type) {
            case 'Q' -> simple(Wire.string(body));
            case 'P' -> parse(Wire.string(body), Wire.string(body), Wire.list(body, ByteBuffer::getInt));
            case 'B' -> bind(Wire.string(body), prepared(Wire.string(body)), body);
            case 'D' -> describe(body.get() == 'S', Wire.string(body));
            case 'E' -> execute(commands.portal(Wire.string(body)), body.getInt());
            case 'C' -> close(body.get() == 'S', Wire.string(body));
            default -> {}
        }
    }

    private void simple(String text) {
        List<List<Token>> statements = Prepared.statements(text);
        for (List<Token> statement : statements.isEmpty() ? List.of(List.<Token>of()) : statements) {
            try (Portal portal = new Portal(statement, List.of())) {
                if (Commands.givesRows(statement)) {
                    describe(portal);
                }
                execute(portal, 0);
            }
        }
    }

    private void parse(String name, String text, List<Integer> types) {
        commands.prepared.remove(name);
        if (!name.isEmpty()
                && commands.prepared.values().stream()
                                .mapToLong(known -> 10L
                                        + known.types.size()
                                        + known.statement.stream()
                                                .mapToInt(token ->
                                                        1 + token.text().length() / 40)
                                                .sum())
                                .sum()
                        > MOST_PREPARED_TOKENS) {
            throw new PgException(PgException.LIMIT, "this session has prepared too much: DEALLOCATE ALL makes room");
        }
        commands.prepared.put(name, new Prepared(text, types));
        wire.send('1');
    }

    private Prepared prepared(String name) {
        return Optional.ofNullable(commands.prepared.get(name))
                .orElseThrow(() -> new PgException("26000", "prepared statement \"" + name + "\" does not exist"));
    }

    private void bind(String name, Prepared prepared, ByteBuffer body) {
        List<Boolean> binary = Wire.list(body, format -> format.getShort() == 1);
        List<Optional<byte[]>> values = Wire.list(body, value -> Optional.ofNullable(Wire.value(value)));
        if (values.size() != prepared.types.size()) {
            throw new PgException(
                    PgException.PROTOCOL,
                    "the statement has " + prepared.types.size() + " parameters, not " + values.size());
        }
        Portal portal = new Portal(
                prepared.with(i -> Literals.ofParameter(
                        prepared.types.get(i), values.get(i).orElse(null), Wire.isBinary(binary, i))),
                Wire.list(body, format -> format.getShort() == 1));
        commands.open(name, portal);
        portal.origin = prepared;
        wire.send('2');
    }

    private void describe(boolean ofStatement, String name) {
        if (!ofStatement) {
            describe(commands.portal(name));
            return;
        }
        Prepared prepared = prepared(name);
        List<StructField> columns = Commands.givesRows(prepared.statement)
                ? commands.columns(prepared.with(i -> Literals.ofParameter(prepared.types.get(i), null, false)))
                : List.of();
        Body types = new Body().int16(prepared.types.size());
        prepared.types.forEach(type -> types.int32(type == 0 ? PgType.TEXT.oid : type));
        wire.send('t', types);
        prepared.requireSame(columns);
        if (columns.isEmpty()) {
            wire.send('n');
        } else {
            wire.describe(columns, List.of());
        }
    }

    /** It is run now, which spares compiling it twice. */
    private void describe(Portal portal) {
        if (Commands.givesRows(portal.statement)) {
            wire.describe(requireNonNull(commands.reply(portal).result()).columns(), portal.binary);
        } else {
            wire.send('n');
        }
    }

    private void execute(Portal portal, int most) {
        Portal.Reply reply = commands.reply(portal);
        if (reply.result() == null) {
            wire.send(
                    reply.tag().isEmpty() ? 'I' : 'C',
                    reply.tag().isEmpty() ? new Body() : new Body().text(reply.tag()));
            return;
        }
        Result rows = portal.next(most > 0 && reply.copy() == null ? most : Long.MAX_VALUE);
        rows.warnings().forEach(wire::warn);
        if (reply.copy() != null) {
            wire.copy(rows, reply.copy());
        } else {
            Optional.ofNullable(portal.origin).ifPresent(prepared -> prepared.requireSame(rows.columns()));
            wire.rows(rows, portal.binary);
        }
        if (portal.isSpent()) {
            wire.send(
                    'C',
                    new Body()
                            .text(
                                    reply.tag().equals("SHOW")
                                            ? reply.tag()
                                            : reply.tag() + " " + rows.rows().size()));
        } else {
            wire.send('s');
        }
    }

    private void close(boolean ofStatement, String name) {
        if (ofStatement) {
            commands.prepared.remove(name);
        } else {
            commands.closePortals((other, portal) -> other.equals(name));
        }
        wire.send('3');
    }

    @Override
    public void close() {
        commands.close();
    }
}
