package agon;

/** A slip in how the agent is set up, which its message explains without a stack trace. */
final class Mistake extends RuntimeException {
    private static final long serialVersionUID = 1;

    Mistake(String message) {
        super(message);
    }
}
