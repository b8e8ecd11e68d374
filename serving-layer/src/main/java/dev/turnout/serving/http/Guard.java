package dev.turnout.serving.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.turnout.core.TurnoutException;
import dev.turnout.core.settings.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/**
 * Who may ask: the token if there is one, else only this machine under its own name. Another site may read only if the
 * settings list it, and may never post.
 */
record Guard(Settings.Http settings) {
    private static final String COOKIE = "turnout_token";
    /** Tells the page that there is something to sign out of. */
    private static final String MARK = "turnout_signed_in";

    private static final Duration SIGNED_IN = Duration.ofHours(12);
    private static final int LONGEST_FORM = 8 * 1024;
    private static final Pattern LOOPBACK =
            Pattern.compile("(localhost|127(\\.\\d+){3}|\\[::1])(:\\d+)?", Pattern.CASE_INSENSITIVE);

    /** What the sign-in page is made of. */
    private static final Set<String> OPEN = Set.of("/style.css", "/icon.svg");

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
        if (exchange.method().equals("POST")) {
            requireOwnSite(exchange, host);
        } else if (allowsOrigin(exchange) && exchange.method().equals("OPTIONS")) {
            exchange.with("Access-Control-Allow-Methods", "GET")
                    .with("Access-Control-Allow-Headers", "Authorization, Last-Event-ID")
                    .with("Access-Control-Max-Age", "600")
                    .send(204, "text/plain", new byte[0]);
            return false;
        }
        if (exchange.path().equals("/healthz")) {
            return true;
        }
        if (!settings.token().isSet()) {
            // A site can point its own name at 127.0.0.1, but the browser then still sends that name.
            if (!LOOPBACK.matcher(host).matches() && !host.equals(settings.host() + ":" + settings.port())) {
                throw new HttpProblem(403, "without http.token, only requests for localhost are answered");
            }
            return true;
        }
        if (exchange.path().equals("/sign-out") && exchange.method().equals("POST")) {
            setCookies(exchange, "", Duration.ZERO).with("Location", "./").send(303, "text/plain", new byte[0]);
            return false;
        }
        boolean page = exchange.path().equals("/");
        if (page && (exchange.method().equals("POST") || exchange.parameters().containsKey("token"))) {
            signIn(exchange);
            return false;
        }
        if (OPEN.contains(exchange.path()) || hasToken(exchange)) {
            return true;
        }
        exchange.with("WWW-Authenticate", "Bearer");
        if (!page) {
            throw new HttpProblem(401, "send the header Authorization: Bearer TOKEN, or sign in at / in a browser");
        }
        Assets.sendSignIn(exchange, filters(exchange), false);
        return false;
    }

    /** A browser that says where a request comes from is believed, since a proxy may have changed the host. */
    private static void requireOwnSite(Exchange exchange, String host) {
        boolean own = exchange.header("Sec-Fetch-Site")
                .map(site -> site.equals("same-origin") || site.equals("none"))
                .orElseGet(() -> exchange.header("Origin")
                        .filter(origin -> !origin.equals("http://" + host) && !origin.equals("https://" + host))
                        .isEmpty());
        if (!own) {
            throw new HttpProblem(403, "a POST from another site is refused");
        }
    }

    private boolean allowsOrigin(Exchange exchange) {
        Optional<String> origin = exchange.with("Vary", "Origin")
                .header("Origin")
                .filter(given -> exchange.path().startsWith("/api/")
                        && (settings.allowedOrigins().contains(given)
                                || settings.allowedOrigins().contains("*")));
        origin.ifPresent(given -> exchange.with("Access-Control-Allow-Origin", given));
        return origin.isPresent();
    }

    private boolean hasToken(Exchange exchange) {
        return same(
                        exchange.header("Authorization").orElse(""),
                        "Bearer " + settings.token().reveal())
                || Stream.of(exchange.header("Cookie").orElse("").split(";\\s*", -1))
                        .anyMatch(this::isSignedIn);
    }

    private boolean isSignedIn(String cookie) {
        Matcher parts = Pattern.compile(COOKIE + "=((\\d{1,12})\\..*)").matcher(cookie);
        return parts.matches()
                && Long.parseLong(parts.group(2)) > Instant.now().getEpochSecond()
                && same(parts.group(1), pass(Long.parseLong(parts.group(2))));
    }

    /** It holds its own end, so that a copy of it ends too. */
    private String pass(long end) {
        return end + "."
                + new HmacUtils(HmacAlgorithms.HMAC_SHA_256, settings.token().reveal()).hmacHex("cookie " + end);
    }

    private static Exchange setCookies(Exchange exchange, String pass, Duration life) {
        String terms = "; Path=/; SameSite=Lax; Max-Age=" + life.toSeconds()
                + (exchange.header("X-Forwarded-Proto")
                                .filter("https"::equalsIgnoreCase)
                                .isPresent()
                        ? "; Secure"
                        : "");
        exchange.raw()
                .getResponseHeaders()
                .put("Set-Cookie", List.of(COOKIE + "=" + pass + terms + "; HttpOnly", MARK + "=1" + terms));
        return exchange;
    }

    /** A + in an address means a space, but in a token that was pasted there, it means itself. */
    private void signIn(Exchange exchange) throws IOException {
        String given = exchange.method().equals("POST") ? exchange.body(LONGEST_FORM) : exchange.query();
        if (Stream.of(given, given.replace("+", "%2B"))
                .noneMatch(form -> same(
                        Exchange.form(form).getOrDefault("token", "").strip(),
                        settings.token().reveal()))) {
            Assets.sendSignIn(exchange, filters(exchange), true);
            return;
        }
        setCookies(exchange, pass(Instant.now().plus(SIGNED_IN).getEpochSecond()), SIGNED_IN)
                .with("Location", filters(exchange))
                .send(303, "text/plain", new byte[0]);
    }

    /** The page's own address, without the token. */
    private static String filters(Exchange exchange) {
        return ("./?"
                        + Stream.of(exchange.query().split("&", -1))
                                .filter(pair -> !pair.matches("(token(=.*)?)?"))
                                .collect(joining("&")))
                .replaceFirst("\\?$", "");
    }

    private static boolean same(String given, String secret) {
        return MessageDigest.isEqual(given.getBytes(UTF_8), secret.getBytes(UTF_8));
    }
}
