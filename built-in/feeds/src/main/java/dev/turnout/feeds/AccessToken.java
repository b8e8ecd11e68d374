package dev.turnout.feeds;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.turnout.core.Digest;
import dev.turnout.core.Json;
import dev.turnout.core.settings.Secret;
import dev.turnout.ingest.SourceException;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * An OAuth 2 token that is renewed when the service refuses it. A refresh token works once, so the latest must outlive
 * the process. It is kept encrypted with the secrets in the settings, since dashboards read the same keyspace.
 */
final class AccessToken {
    private static final int NONCE_BYTES = 12;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final SourceSettings.Refresh settings;
    private Tokens tokens;
    private boolean loaded;
    private boolean saved = true;

    /** Where the encrypted tokens are kept. */
    interface Vault {
        Optional<String> read();

        void write(String sealed);
    }

    private record Tokens(String access, String refresh) {}

    AccessToken(Secret first, SourceSettings.Refresh settings) {
        this.settings = settings;
        tokens = new Tokens(first.reveal(), settings.refreshToken().reveal());
    }

    Secret get(Vault vault) throws IOException {
        if (!loaded) {
            tokens = vault.read().flatMap(this::unseal).orElse(tokens);
            loaded = true;
        }
        if (tokens.access.isEmpty()) {
            renew();
        }
        if (!saved) {
            vault.write(seal());
            saved = true;
        }
        return new Secret(tokens.access);
    }

    /** The next {@link #get} renews it. */
    void expire() {
        tokens = new Tokens("", tokens.refresh);
    }

    private void renew() throws IOException {
        JsonNode answer;
        try {
            answer = Connections.request(
                            settings.endpoint(),
                            settings.endpoint().url(),
                            new Connections.Form(Map.of(
                                    "grant_type",
                                    "refresh_token",
                                    "client_id",
                                    settings.clientId(),
                                    "client_secret",
                                    settings.clientSecret().reveal(),
                                    "refresh_token",
                                    tokens.refresh)))
                    .json();
        } catch (SourceException e) {
            // OAuth answers a spent or wrong refresh token with 400.
            throw e.kind() == SourceException.Kind.CREDENTIALS
                            || String.valueOf(e.getMessage()).contains("HTTP 400")
                    ? SourceException.fatal("the service refused the refresh token")
                    : SourceException.retryAfter(
                            "cannot renew the token: " + e.getMessage(),
                            e.pause().orElse(Duration.ZERO));
        } catch (JsonProcessingException e) {
            // The parser's message quotes the answer, which may hold a token.
            answer = MissingNode.getInstance();
        }
        if (!answer.path("access_token").asText().matches("\\p{Graph}+")) {
            throw SourceException.retryAfter("cannot renew the token: the answer has none", Duration.ZERO);
        }
        tokens = new Tokens(
                answer.path("access_token").asText(),
                answer.path("refresh_token").asText(tokens.refresh));
        saved = false;
    }

    private String seal() {
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        try {
            return HexFormat.of().formatHex(nonce)
                    + HexFormat.of()
                            .formatHex(cipher(Cipher.ENCRYPT_MODE, nonce)
                                    .doFinal(Json.write(tokens).getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Empty if the settings have other secrets now, which then win. */
    private Optional<Tokens> unseal(String sealed) {
        byte[] bytes = HexFormat.of().parseHex(sealed);
        try {
            byte[] json = cipher(Cipher.DECRYPT_MODE, Arrays.copyOf(bytes, NONCE_BYTES))
                    .doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES);
            return Optional.of(Json.read(new String(json, UTF_8), Tokens.class));
        } catch (GeneralSecurityException e) {
            return Optional.empty();
        }
    }

    private Cipher cipher(int mode, byte[] nonce) throws GeneralSecurityException {
        byte[] key = HexFormat.of()
                .parseHex(Digest.hex(settings.clientSecret().reveal() + " "
                        + settings.refreshToken().reveal()));
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, nonce));
        return cipher;
    }
}
