from agon import Agent, Match


class Copycat(Agent):
    def act(self, match: Match) -> str:
        last = match.last
        return last.opponent_action if last else match.my_actions[0]
