package dev.turnout.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.datastax.oss.driver.shaded.netty.handler.ssl.JdkSslContext;
import com.datastax.oss.driver.shaded.netty.handler.ssl.SslContextBuilder;
import com.datastax.oss.driver.shaded.netty.handler.ssl.SslProvider;
import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.ScramMechanism;
import com.ongres.scram.common.StringPreparation;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.Secret;
import dev.turnout.core.settings.Tls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** The start of a connection: TLS, the user and the database, and the token as a password by SCRAM-SHA-256. */
final class Login {
    static final SecureRandom RANDOM = new SecureRandom();

    private static final int CANCEL = 80_877_102;
    private static final int TLS = 80_877_103;
    private static final int GSS = 80_877_104;
    private static final int ITERATIONS = 4096;
    private static final ScramMechanism SCRAM = ScramMechanism.SCRAM_SHA_256;

    private final @Nullable SSLContext tls;
    private final byte[] salt = ScramFunctions.salt(16, RANDOM);
    private final byte @Nullable [] salted;

    Login(Tls material, Secret token) {
        tls = material.enabled() ? context(material) : null;
        salted = token.isSet()
                ? ScramFunctions.saltedPassword(
                        SCRAM, StringPreparation.NO_PREPARATION, token.reveal().toCharArray(), salt, ITERATIONS)
                : null;
    }

    private static SSLContext context(Tls material) {
        try {
            return ((JdkSslContext) SslContextBuilder.forServer(
                                    new ByteArrayInputStream(
                                            material.certificate().getBytes(UTF_8)),
                                    new ByteArrayInputStream(
                                            material.key().reveal().getBytes(UTF_8)))
                            .sslProvider(SslProvider.JDK)
                            .build())
                    .context();
        } catch (IOException | IllegalArgumentException e) {
            throw new TurnoutException(
                    "setting postgres.tls cannot be used: it takes a certificate and an unencrypted PKCS #8 key, in PEM",
                    e);
        }
    }

    /**
     * Empty if the client was refused, or only came to cancel.
     *
     * @param cancel takes a session's key
     */
    Optional<Wire> admit(Socket socket, LongConsumer cancel) throws IOException {
        Wire wire = new Wire(socket, false);
        try {
            ByteBuffer start = wire.body();
            int code = start.getInt();
            while ((code == TLS || code == GSS) && !(wire.socket instanceof SSLSocket)) {
                socket.getOutputStream().write(code == TLS && tls != null ? 'S' : 'N');
                if (code == TLS && tls != null) {
                    wire = new Wire(tls.getSocketFactory().createSocket(socket, null, true), false);
                }
                start = wire.body();
                code = start.getInt();
            }
            if (code == CANCEL) {
                cancel.accept(start.getLong());
                return Optional.empty();
            }
            start(wire, code, start);
            wire.send('R', new Body().int32(0));
            wire.flush();
            return Optional.of(new Wire(wire.socket, true));
        } catch (PgException | java.nio.BufferUnderflowException | IllegalArgumentException e) {
            wire.tell(
                    "FATAL",
                    e instanceof PgException known
                            ? known
                            : new PgException(PgException.PROTOCOL, "this is not the protocol of Postgres"));
            wire.flush();
            return Optional.empty();
        }
    }

    private void start(Wire wire, int version, ByteBuffer start) throws IOException {
        if (version >> 16 != 3) {
            throw new PgException(PgException.PROTOCOL, "this port speaks version 3 of the protocol of Postgres");
        }
        if (tls != null && !(wire.socket instanceof SSLSocket)) {
            throw new PgException("28000", "this port takes only TLS");
        }
        Map<String, String> given = new HashMap<>();
        for (String name = Wire.string(start); !name.isEmpty(); name = Wire.string(start)) {
            given.put(name, Wire.string(start));
        }
        if (version != 3 << 16) {
            wire.send('v', new Body().int32(3 << 16).int32(0));
        }
        if (!"turnout".equals(given.get("user"))) {
            throw new PgException("28000", "the user is turnout");
        }
        if (salted != null) {
            scram(wire, salted);
        }
        if (!given.getOrDefault("database", "turnout").equals("turnout")) {
            throw new PgException("3D000", "the database is turnout");
        }
    }

    /** RFC 5802, without channel binding. */
    private void scram(Wire wire, byte[] password) throws IOException {
        ByteBuffer opening =
                ask(wire, new Body().int32(10).text(SCRAM.getName()).int8(0));
        boolean offered = Wire.string(opening).equals(SCRAM.getName());
        Matcher first = Pattern.compile("([ny],,)(n=[^,]*,r=([^,]+).*)")
                .matcher(Wire.text(ByteBuffer.wrap(requireNonNullElse(Wire.value(opening), new byte[0]))));
        if (!offered || !first.matches()) {
            throw new PgException(PgException.PROTOCOL, "the password goes by SCRAM-SHA-256");
        }
        Base64.Encoder base64 = Base64.getEncoder();
        String nonce = first.group(3) + ScramFunctions.nonce(24, RANDOM);
        String challenge = "r=" + nonce + ",s=" + base64.encodeToString(salt) + ",i=" + ITERATIONS;
        String answer = Wire.text(ask(wire, new Body().int32(11).raw(challenge)));
        String echoed = "c=" + base64.encodeToString(first.group(1).getBytes(UTF_8)) + ",r=" + nonce;
        String signed = first.group(2) + "," + challenge + "," + echoed;
        if (!answer.startsWith(echoed + ",p=")
                || !ScramFunctions.verifyClientProof(
                        SCRAM,
                        Base64.getDecoder().decode(answer.substring(echoed.length() + 3)),
                        ScramFunctions.storedKey(SCRAM, ScramFunctions.clientKey(SCRAM, password)),
                        signed)) {
            throw new PgException("28P01", "password authentication failed: the password is the setting http.token");
        }
        wire.send(
                'R',
                new Body()
                        .int32(12)
                        .raw("v="
                                + base64.encodeToString(ScramFunctions.serverSignature(
                                        SCRAM, ScramFunctions.serverKey(SCRAM, password), signed))));
    }

    private static ByteBuffer ask(Wire wire, Body question) throws IOException {
        wire.send('R', question);
        wire.flush();
        Wire.Message answer = wire.read();
        if (answer.type() != 'p') {
            throw new PgException(PgException.PROTOCOL, "expected a password");
        }
        return answer.body();
    }
}
