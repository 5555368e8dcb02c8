import agon.Agent;
import agon.Agon;
import agon.Match;
import agon.Round;

/** Expects the opponent to do what it did last, and plays the best reply. Can you do better? */
public class MyAgent extends Agent {
    /** How often to try something else, which also breaks a deadlock with a copy of this agent. */
    private static final double EXPLORE = 0.1;

    @Override
    public String act(Match match) {
        Round last = match.last();
        if (last == null || match.random().nextDouble() < EXPLORE) {
            return match.random().choice(match.myActions());
        }
        // In bos-moods, Bob's mood is match.myType(). Alice learns it a round late: last.opponentType().
        String expected = last.opponentAction();
        String best = match.myActions().get(0);
        for (String action : match.myActions()) {
            if (match.myPayoff(action, expected) > match.myPayoff(best, expected)) {
                best = action;
            }
        }
        return best;
    }

    /** Run or debug this for a practice game. ME stands for your agent; the first agent is the row player. */
    public static void main(String[] args) {
        Agon.run(MyAgent.class, "repeated play bos ME reluctant", args);
    }
}
