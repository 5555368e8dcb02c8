import agon.Agon;
import agon.Move;
import agon.Player;
import agon.Sighting;
import agon.View;
import java.util.HashMap;
import java.util.Map;

/** Walks in straight lines, and meets the players that it sees. It ignores the marks: can you use them? */
public class MyPlayer extends Player {
    /** How often to change direction. */
    private static final double SWERVE = 0.15;
    /** How many turns to ignore a player for, after trying to meet it. */
    private static final int PAUSE = 10;

    private final Map<Integer, Integer> ignoreUntil = new HashMap<>();
    private Move heading = Move.STAY;

    @Override
    public Move move(View view) {
        for (Sighting other : view.others()) {
            if (other.place() != Move.STAY && view.turn() >= ignoreUntil.getOrDefault(other.id(), 0)) {
                ignoreUntil.put(other.id(), view.turn() + PAUSE);
                // If both stepped they would only swap cells, so the lower id waits.
                return view.id() < other.id() ? Move.STAY : other.place();
            }
        }
        if (heading == Move.STAY || view.random().nextDouble() < SWERVE) {
            heading = view.random().choice(Move.values());
        }
        return heading;
    }

    /** Run or debug this for a practice game. ME stands for your player; add others, such as hunter, after it. */
    public static void main(String[] args) {
        Agon.run(MyPlayer.class, "gather play ME --n 5 --l 20 --w 20", args);
    }
}
