package dev.turnout.serving.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.core.Digest;
import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Who may ask: the token if there is one, else only this machine under its own name; and never another site. */
record Guard(Settings.Http settings) {
    private static final String COOKIE = "turnout_token";
    private static final Pattern LOOPBACK =
            Pattern.compile("(localhost|127(\\.\\d+){3}|\\[::1])(:\\d+)?", Pattern.CASE_INSENSITIVE);

    InetSocketAddress address() {
        InetSocketAddress address = new InetSocketAddress(settings.host(), settings.port());
        if (address.isUnresolved()) {
            throw new TurnoutException("setting http.host must be an address of this machine, not " + settings.host());
        }
        if (!address.getAddress().isLoopbackAddress() && !settings.token().isSet()) {
            throw new TurnoutException(
                    "http.host is " + settings.host() + ", which other machines can reach: set http.token too");
        }
        return address;
    }

    /** False if it has answered the request itself. */
    boolean admits(Exchange exchange) throws IOException {
        String host = exchange.header("Host").orElse("localhost");
        if (exchange.raw().getRequestMethod().equals("POST")) {
            boolean otherOrigin = exchange.header("Origin")
                    .filter(origin -> !origin.equals("http://" + host) && !origin.equals("https://" + host))
                    .isPresent();
            if (otherOrigin
                    || exchange.header("Sec-Fetch-Site")
                            .filter(site -> !site.equals("same-origin") && !site.equals("none"))
                            .isPresent()) {
                throw new HttpProblem(403, "a POST from another site is refused");
            }
        }
        if (!settings.token().isSet()) {
            // A site can point its own name at 127.0.0.1, but the browser then still sends that name.
            if (!LOOPBACK.matcher(host).matches() && !host.equals(settings.host() + ":" + settings.port())) {
                throw new HttpProblem(403, "without http.token, only requests for localhost are answered");
            }
            return true;
        }
        String session = Digest.hex("cookie " + settings.token().reveal());
        if (exchange.path().equals("/")
                && same(
                        exchange.parameters().getOrDefault("token", ""),
                        settings.token().reveal())) {
            exchange.with("Set-Cookie", COOKIE + "=" + session + "; Path=/; HttpOnly; SameSite=Lax; Max-Age=31536000")
                    .with("Location", "./")
                    .send(303, "text/plain", new byte[0]);
            return false;
        }
        if (same(
                        exchange.header("Authorization").orElse(""),
                        "Bearer " + settings.token().reveal())
                || Stream.of(exchange.header("Cookie").orElse("").split(";\\s*", -1))
                        .anyMatch(cookie -> same(cookie, COOKIE + "=" + session))) {
            return true;
        }
        exchange.with("WWW-Authenticate", "Bearer");
        throw new HttpProblem(
                401, "send the header Authorization: Bearer TOKEN, or open /?token=TOKEN once in a browser");
    }

    private static boolean same(String given, String secret) {
        return MessageDigest.isEqual(given.getBytes(UTF_8), secret.getBytes(UTF_8));
    }
}
