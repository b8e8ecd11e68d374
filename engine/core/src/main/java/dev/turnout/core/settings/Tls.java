package dev.turnout.core.settings;

import java.io.Serializable;

/** TLS material as PEM text, so that it travels to executors with the settings rather than by path. */
public record Tls(boolean enabled, String authorities, String certificate, Secret key) implements Serializable {
    static Tls of(Section tls) {
        Tls settings = new Tls(
                tls.flag("enabled"),
                tls.file("ca-file"),
                tls.file("certificate-file"),
                new Secret(tls.file("key-file")));
        if (settings.key.isSet() == settings.certificate.isEmpty()) {
            throw tls.wrong("key-file", "set together with certificate-file");
        }
        return settings;
    }

    static Tls ofServer(Section tls) {
        Tls settings = new Tls(tls.flag("enabled"), "", tls.file("certificate-file"), new Secret(tls.file("key-file")));
        if (settings.enabled != settings.key.isSet() || settings.enabled == settings.certificate.isEmpty()) {
            throw tls.wrong("enabled", "true with certificate-file and key-file, or false without them");
        }
        return settings;
    }
}
