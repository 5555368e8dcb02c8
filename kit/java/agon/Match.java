package agon;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * All that your agent may know, from its own side. The kit keeps it up to date.
 *
 * <p>Actions and types are names, such as "stubborn" and "good". A type is what a player alone knows
 * in a round, like Bob's mood in bos-moods. A player with nothing to hide has the one type "".
 */
public final class Match {
    private final String game;
    private final boolean row;
    private final boolean symmetric;
    private final Side me;
    private final Side opponent;
    private final List<?> payoffs;
    private final RandomStream random;
    private final List<Round> history = new ArrayList<>();
    private int round;
    private String myType = "";
    private double myScore;
    private double opponentScore;

    Match(Map<?, ?> start) {
        game = name(start.get("name"));
        row = "row".equals(start.get("role"));
        symmetric = (Boolean) start.get("symmetric");
        me = new Side((Map<?, ?>) start.get("me"), "your");
        opponent = new Side((Map<?, ?>) start.get("opponent"), "the opponent's");
        payoffs = (List<?>) start.get("payoffs");
        random = new RandomStream(Long.parseUnsignedLong((String) start.get("seed")));
    }

    /** Returns the name of the game, such as "bos". */
    public String game() {
        return game;
    }

    /** Tells whether you are the row player. In a symmetric game both agents are told that they are. */
    public boolean isRow() {
        return row;
    }

    /** Tells whether the game looks the same from both sides. */
    public boolean isSymmetric() {
        return symmetric;
    }

    /** Returns the actions that you may play. */
    public List<String> myActions() {
        return me.actions;
    }

    /** Returns the actions that the opponent may play. */
    public List<String> opponentActions() {
        return opponent.actions;
    }

    /** Returns the types that you may have. */
    public List<String> myTypes() {
        return me.types;
    }

    /** Returns the types that the opponent may have. */
    public List<String> opponentTypes() {
        return opponent.types;
    }

    /** Returns how likely you are to be of this type in a round. */
    public double myTypeProbability(String type) {
        return me.chances[me.type(type)];
    }

    /** Returns how likely the opponent is to be of this type in a round. */
    public double opponentTypeProbability(String type) {
        return opponent.chances[opponent.type(type)];
    }

    /** Returns the number of this round, from 1. You are not told how many there will be. */
    public int round() {
        return round;
    }

    /** Returns your type in this round. You learn the opponent's only afterwards, in {@link #last}. */
    public String myType() {
        return myType;
    }

    /** Returns the rounds so far, oldest first. */
    public List<Round> history() {
        return Collections.unmodifiableList(history);
    }

    /** Returns the round before this one, or null in round 1. */
    public Round last() {
        return history.isEmpty() ? null : history.get(history.size() - 1);
    }

    /** Returns the sum of your payoffs so far. */
    public double myScore() {
        return myScore;
    }

    /** Returns the sum of the opponent's payoffs so far. */
    public double opponentScore() {
        return opponentScore;
    }

    /** Returns your own random numbers for this match. */
    public RandomStream random() {
        return random;
    }

    /** Returns what these actions would pay you in this round, on average over the opponent's types. */
    public double myPayoff(String myAction, String opponentAction) {
        return mean(0, myAction, opponentAction);
    }

    /** Returns what these actions would pay the opponent in this round, on average over its types. */
    public double opponentPayoff(String myAction, String opponentAction) {
        return mean(1, myAction, opponentAction);
    }

    /** Returns what these actions would pay you, given both types. */
    public double myPayoff(String myAction, String opponentAction, String myType, String opponentType) {
        return payoff(0, me.action(myAction), opponent.action(opponentAction), me.type(myType), opponent.type(opponentType));
    }

    /** Returns what these actions would pay the opponent, given both types. */
    public double opponentPayoff(String myAction, String opponentAction, String myType, String opponentType) {
        return payoff(1, me.action(myAction), opponent.action(opponentAction), me.type(myType), opponent.type(opponentType));
    }

    private double mean(int whose, String myAction, String opponentAction) {
        double mean = 0;
        for (int t = 0; t < opponent.chances.length; t++) {
            mean += opponent.chances[t] * payoff(whose, me.action(myAction), opponent.action(opponentAction), me.type(myType), t);
        }
        return mean;
    }

    private double payoff(int whose, int myAction, int opponentAction, int myType, int opponentType) {
        List<?> pair = at(at(at(at(payoffs, myType), opponentType), myAction), opponentAction);
        return ((Number) pair.get(whose)).doubleValue();
    }

    private static List<?> at(List<?> list, int index) {
        return (List<?>) list.get(index);
    }

    void begin(Map<?, ?> move) {
        remember(move);
        round = ((Number) move.get("round")).intValue();
        myType = name(move.get("my_type"));
    }

    void remember(Map<?, ?> message) {
        if (message.get("last") instanceof Map<?, ?> last) {
            double mine = ((Number) last.get("payoff")).doubleValue();
            double theirs = ((Number) last.get("opponent_payoff")).doubleValue();
            history.add(new Round(name(last.get("action")), name(last.get("opponent_action")),
                    name(last.get("my_type")), name(last.get("opponent_type")), mine, theirs));
            myScore += mine;
            opponentScore += theirs;
        }
    }

    // Interning keeps a long history small, and lets a beginner's == "stubborn" work.
    private static String name(Object value) {
        return value == null ? "" : ((String) value).intern();
    }

    /** One player's actions and types. */
    private static final class Side {
        final List<String> actions;
        final List<String> types;
        final double[] chances;
        private final String whose;

        Side(Map<?, ?> player, String whose) {
            this.whose = whose;
            List<String> names = new ArrayList<>();
            for (Object action : (List<?>) player.get("actions")) {
                names.add(name(action));
            }
            actions = List.copyOf(names);

            List<?> listed = (List<?>) player.get("types");
            chances = listed.isEmpty() ? new double[] {1} : new double[listed.size()];
            names.clear();
            for (int i = 0; i < listed.size(); i++) {
                Map<?, ?> type = (Map<?, ?>) listed.get(i);
                names.add(name(type.get("name")));
                chances[i] = ((Number) type.get("probability")).doubleValue();
            }
            types = listed.isEmpty() ? List.of("") : List.copyOf(names);
        }

        int action(String name) {
            return find(name, actions, "actions");
        }

        int type(String name) {
            return find(name, types, "types");
        }

        private int find(String name, List<String> names, String what) {
            for (int i = 0; i < names.size(); i++) {
                if (names.get(i).equalsIgnoreCase(name)) {
                    return i;
                }
            }
            throw new IllegalArgumentException(
                    Json.quote(name) + " is not one of " + whose + " " + what + ", which are [\"" + String.join("\", \"", names) + "\"]");
        }
    }
}
