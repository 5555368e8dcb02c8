package agon;

/**
 * An agent that is a state machine. Extend it, and write {@link #start}, {@link #play} and
 * {@link #next}. The trace shows its state in each round.
 *
 * @param <S> the type of the states, such as an enum, String or Integer
 */
public abstract class Machine<S> extends Agent {
    private S state;

    /** Makes a machine that has played nothing yet. */
    protected Machine() {}

    /** Returns the state for round 1. */
    public abstract S start();

    /** Returns the action for a state. Your mood, if you have one, is {@link Match#myType}. */
    public abstract String play(S state, Match match);

    /** Returns the state that follows, given both actions and both types in the round just played. */
    public abstract S next(S state, Round last);

    /** Returns the current state, which is null before round 1. */
    public final S state() {
        return state;
    }

    /** Moves to the next state, and plays it. */
    @Override
    public final String act(Match match) {
        Round last = match.last();
        S following = last == null ? start() : next(state, last);
        if (following == null) {
            String call = last == null ? "start()" : "next(" + state + ", " + last + ")";
            throw new IllegalStateException(call + " returned null; it must return a state, even one that has not changed");
        }
        state = following;
        return play(state, match);
    }

    /** Returns the name of the current state. */
    @Override
    public String label() {
        return String.valueOf(state);
    }
}
