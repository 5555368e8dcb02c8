import sys

from agon import Agent, Match, run

# How often to try something else, which also breaks a deadlock with a copy of this agent.
EXPLORE = 0.1


class MyAgent(Agent):
    """Expects the opponent to do what it did last, and plays the best reply. Can you do better?"""

    def act(self, match: Match) -> str:
        last = match.last
        if last is None or match.random.random() < EXPLORE:
            return match.random.choice(match.my_actions)
        # In bos-moods, Bob's mood is match.my_type. Alice learns it a round late: last.opponent_type.
        expected = last.opponent_action
        return max(match.my_actions, key=lambda action: match.my_payoff(action, expected))


if __name__ == "__main__":
    # Run or debug this file for a practice game. ME stands for your agent; the first agent is the row player.
    run(MyAgent, "repeated play bos ME reluctant", *sys.argv[1:])
