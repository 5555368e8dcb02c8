package agon;

/**
 * A round that is over. Its actions are those played, which noise may have changed from those chosen.
 * The type of a player with nothing to hide is "".
 */
public record Round(
        String myAction, String opponentAction, String myType, String opponentType, double myPayoff, double opponentPayoff) {}
