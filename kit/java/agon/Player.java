package agon;

/**
 * A player of gather. Extend it, and write {@link #move}.
 *
 * <p>Each seat of each game gets a new player, made with no arguments, so keep what you remember in
 * fields that are not static.
 */
public abstract class Player {
    static {
        Server.claimStreamsIfServing(); // before a subclass's static fields can print
    }

    /** Makes a player that has played nothing yet. */
    protected Player() {}

    /** Returns your move for this turn. */
    public abstract Move move(View view);

    /** Is called when the game is over, and told whether anyone came to hold every unit. It is optional. */
    public void end(boolean finished) {}
}
