package agon;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * All that your player may know in one turn. Where a side is 1 or 2, several places are the same
 * cell. The sets and lists that it returns are copies, which you may keep and change.
 */
public final class View {
    private final Map<?, ?> start;
    private final Map<?, ?> move;
    private final RandomStream random;

    View(Map<?, ?> start, Map<?, ?> move, RandomStream random) {
        this.start = start;
        this.move = move;
        this.random = random;
    }

    /** Returns the number of players, and of units. */
    public int n() {
        return whole(start.get("n"));
    }

    /** Returns the number of cells from west to east (--l). */
    public int width() {
        return whole(start.get("l"));
    }

    /** Returns the number of cells from north to south (--w). */
    public int height() {
        return whole(start.get("w"));
    }

    /** Returns your id, from 1 to n. You start with the unit of that number. */
    public int id() {
        return whole(start.get("id"));
    }

    /** Returns the number of this turn, from 1. */
    public int turn() {
        return whole(move.get("turn"));
    }

    /** Returns the units that you hold. */
    public SortedSet<Integer> units() {
        return set(move.get("units"));
    }

    /** Returns the ids of the players on a place. Yours is among those on {@link Move#STAY}. */
    public SortedSet<Integer> players(Move place) {
        return set(at(place).get("players"));
    }

    /** Returns the units marked on a place. Seeing a mark does not give you the unit. */
    public SortedSet<Integer> marks(Move place) {
        return set(at(place).get("marks"));
    }

    /** Returns every other player in view, in the order of the moves and then of the ids. */
    public List<Sighting> others() {
        List<Sighting> others = new ArrayList<>();
        int me = id();
        for (Move place : Move.values()) {
            for (Object id : (List<?>) at(place).get("players")) {
                if (whole(id) != me) {
                    others.add(new Sighting(whole(id), place));
                }
            }
        }
        return others;
    }

    /** Returns your own random numbers for this game. */
    public RandomStream random() {
        return random;
    }

    private Map<?, ?> at(Move place) {
        return (Map<?, ?>) ((List<?>) move.get("view")).get(3 * place.dy() + place.dx() + 4);
    }

    private static SortedSet<Integer> set(Object list) {
        SortedSet<Integer> set = new TreeSet<>();
        for (Object member : (List<?>) list) {
            set.add(whole(member));
        }
        return set;
    }

    private static int whole(Object number) {
        return ((Number) number).intValue();
    }
}
