package course.agents;

import agon.Agent;
import agon.Machine;
import agon.Match;
import agon.Move;
import agon.Player;
import agon.Round;
import agon.Sighting;
import agon.View;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

class Reluctant extends Machine<Reluctant.State> {
    enum State { CALM, ONE_CLASH, TWO_CLASHES, GIVING_WAY }

    @Override
    public State start() {
        return State.CALM;
    }

    @Override
    public String play(State state, Match match) {
        return state == State.GIVING_WAY ? "compromise" : "stubborn";
    }

    @Override
    public State next(State state, Round last) {
        // Beginners compare with ==, and the kit lets them.
        return last.opponentAction() == "stubborn" ? State.values()[(state.ordinal() + 1) % 4] : State.CALM;
    }
}

class MoodPleaser extends Agent {
    @Override
    public String act(Match match) {
        Round last = match.last();
        return last == null || last.opponentAction().equals("compromise") == last.opponentType().equals("good") ? "stubborn" : "compromise";
    }
}

class MoodSwinger extends Machine<String> {
    @Override
    public String start() {
        return "moody";
    }

    @Override
    public String play(String state, Match match) {
        return state.equals("lecture") || state.equals("moody") && match.myType().equals("bad") ? "stubborn" : "compromise";
    }

    @Override
    public String next(String state, Round last) {
        String wanted = last.opponentAction().equals("stubborn") ? "lecture" : "concert";
        return state.equals("moody") || state.equals(wanted) ? wanted : "moody";
    }
}

class Uniform extends Agent {
    @Override
    public String act(Match match) {
        return match.random().choice(match.myActions());
    }
}

class Fictitious extends Agent {
    @Override
    public String act(Match match) {
        List<String> best = new ArrayList<>();
        double most = Double.NEGATIVE_INFINITY;
        for (String action : match.myActions()) {
            double value = value(match, action);
            if (value > most) {
                most = value;
                best.clear();
            }
            if (value == most) {
                best.add(action);
            }
        }
        return match.random().choice(best);
    }

    private static double value(Match match, String action) {
        List<Round> alike = match.history().stream().filter(past -> past.myType().equals(match.myType())).toList();
        if (alike.isEmpty()) {
            return match.opponentActions().stream().mapToDouble(theirs -> match.myPayoff(action, theirs)).sum();
        }
        return alike.stream().mapToDouble(past -> match.myPayoff(action, past.opponentAction(), past.myType(), past.opponentType())).sum();
    }
}

class Walker extends Player {
    @Override
    public Move move(View view) {
        return view.random().choice(Move.values());
    }
}

class Handshake extends Walker {
    private final int[] tries = new int[1025];
    private final int[] pausedUntil = new int[1025];

    @Override
    public Move move(View view) {
        Sighting partner = null;
        for (Sighting other : view.others()) {
            if (other.place() == Move.STAY) {
                pause(other.id(), view.turn() + 20);
            } else if (view.turn() >= pausedUntil[other.id()] && (partner == null || other.id() < partner.id())) {
                partner = other;
            }
        }
        if (partner == null) {
            return super.move(view);
        }
        if (++tries[partner.id()] == 3) {
            pause(partner.id(), view.turn() + 21);
        }
        return partner.id() > view.id() ? Move.STAY : partner.place();
    }

    private void pause(int id, int until) {
        tries[id] = 0;
        pausedUntil[id] = until;
    }
}

/** Plays as uncompromising only if it is fresh, whatever else it gets up to. */
class Chatty extends Agent {
    static {
        System.out.println("loading");
    }

    private int rounds;

    @Override
    public String act(Match match) {
        System.out.println("thinking");
        try {
            return ++rounds == match.round() && System.in.read() < 0 ? "stubborn" : "compromise";
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void end(Match match) {
        System.out.println("ended after " + match.history().size());
    }
}

class Thrower extends Agent {
    @Override
    public String act(Match match) {
        if (match.round() == 3) {
            match.myPayoff("stuborn", "stubborn");
        }
        return "stubborn";
    }
}

class Speechless extends Agent {
    @Override
    public String act(Match match) {
        return null;
    }
}

class Lost extends Player {
    @Override
    public Move move(View view) {
        return null;
    }
}
