import agon.Agent;
import agon.Match;

/** Gives way once after some clashes in a row. */
public class Patient extends Agent {
    private static final int PATIENCE = 3;
    private int clashes;

    @Override
    public String act(Match match) {
        boolean clashed = match.last() != null && match.last().opponentAction().equals("stubborn");
        clashes = clashed && clashes < PATIENCE ? clashes + 1 : 0;
        return clashes == PATIENCE ? "compromise" : "stubborn";
    }
}
