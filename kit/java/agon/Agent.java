package agon;

/**
 * An agent for repeated games. Extend it, and write {@link #act}.
 *
 * <p>Each match gets a new agent, made with no arguments, so keep what you remember in fields that
 * are not static.
 */
public abstract class Agent {
    static {
        Server.claimStreamsIfServing(); // before a subclass's static fields can print
    }

    /** Makes an agent that has played nothing yet. */
    protected Agent() {}

    /** Returns your action for this round: one of {@link Match#myActions}. */
    public abstract String act(Match match);

    /** Returns a few words to show in the trace beside the action just chosen. It is optional. */
    public String label() {
        return null;
    }

    /** Is called when the match is over, with the last round in its history. It is optional. */
    public void end(Match match) {}
}
