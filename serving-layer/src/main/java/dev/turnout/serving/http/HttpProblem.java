package dev.turnout.serving.http;

/** A refusal with its own status code. */
final class HttpProblem extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    HttpProblem(int status, String cause) {
        super(cause, null, false, false);
        this.status = status;
    }

    int status() {
        return status;
    }
}
