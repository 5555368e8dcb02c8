package experiment

import "github.com/agon/agon/random"

// AgentName returns the name under which an agent enters a tournament, unless another has taken it.
func AgentName(rt Runtime, spec string) (string, error) {
	e, err := findAgent(rt, spec)
	return e.name, err
}

// MatchSeed returns the seed with which a [Match] between two entrants is the one
// that they play in a repeat of a tournament. Repeats count from 0.
func MatchSeed(tournament random.Seed, row, column string, repeat int) random.Seed {
	l := league{RoundRobin: &RoundRobin{Repeated: Repeated{Seed: tournament}}, agents: []*agent{{name: row}, {name: column}}}
	return l.seedOf(0, 1).Plus(uint64(repeat))
}
