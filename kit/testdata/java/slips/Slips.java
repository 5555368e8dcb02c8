package slips;

import agon.Agent;
import agon.Machine;
import agon.Match;
import agon.Round;
import java.util.ArrayList;
import java.util.List;

abstract class Base extends Agent {
    @Override
    public String act(Match match) {
        return getClass().getSimpleName();
    }
}

class First extends Base {}

class Second extends Base {}

class WithMain extends Base {
    public static void main(String[] args) {}
}

class Needy extends Base {
    Needy(int level) {}
}

class Outer {
    class Inner extends Base {}
}

class BadStatic extends Base {
    static final int NUMBER = Integer.parseInt("many");
}

class Hoarder extends Base {
    static final List<long[]> HOARD = new ArrayList<>();

    Hoarder() {
        while (true) {
            HOARD.add(new long[100]);
        }
    }
}

class Bottomless extends Agent {
    @Override
    public String act(Match match) {
        return act(match);
    }
}

class Stateless extends Machine<String> {
    @Override
    public String start() {
        return null;
    }

    @Override
    public String play(String state, Match match) {
        return state;
    }

    @Override
    public String next(String state, Round last) {
        return state;
    }
}
