package classroom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/runner"
	"github.com/agon/agon/internal/input"
)

// DefaultRound stands for the number of a round that the caller does not name.
const DefaultRound = -1

// Leaderboard returns a round's standings, or with [DefaultRound] those of the round that matters most now.
func (comp *HostedCompetition) Leaderboard(who Caller, number int64) (Leaderboard, error) {
	s := comp.state.Load()
	if number == DefaultRound {
		number = comp.defaultRound(s).Number
	}
	r, err := s.round(number)
	if err != nil {
		return Leaderboard{}, err
	}
	// Standings that were whole stay up while a round is played again.
	result := cmp.Or(r.Result, comp.provisional(r), &classdb.Result{})
	t := result.Table
	board := Leaderboard{
		Competition: comp.Name, Title: comp.Title, Round: comp.roundView(r, who), Measure: t.Measure, LowerIsBetter: t.LowerIsBetter,
		Provisional: r.State != classdb.Done, StudentNames: comp.class.file.StudentNames, Standings: []Standing{}, Notes: append([]string{}, t.Notes...),
	}
	names, dir := comp.agentNames(r, result.Entrants), comp.class.directory.Load()
	entrants := map[string]classdb.Entrant{}
	for _, e := range result.Entrants {
		entrants[e.Name] = e
	}
	owners := map[int64]string{}
	for _, team := range comp.teamsOf(r) {
		owners[team.Member] = team.Name
	}
	for _, standing := range t.Standings {
		line := Standing{Standing: standing, Agent: names.of(standing.Entrant)}
		if e, isMember := entrants[standing.Entrant]; isMember {
			line.Mine = dir.belongsTo(who, e.Member)
			if dir.owns(who, e.Member) {
				line.Member, line.Version = e.Member, e.Version
			}
			if dir.owns(who, e.Member) || comp.class.file.StudentNames {
				line.Owner = cmp.Or(owners[e.Member], dir.name(e.Member)) // practice may not have caught up with the roster
			}
		}
		if who.Role != RoleInstructor {
			line.Entrant = line.Agent // a member's number gives away its place in the roster
		}
		board.Standings = append(board.Standings, line)
	}
	return board, nil
}

// defaultRound returns the round that a projector should show.
func (comp *HostedCompetition) defaultRound(s *snapshot) classdb.Round {
	for _, r := range slices.Backward(s.rounds[1:]) {
		if underWay(r) && r.Ended == nil {
			return r
		}
	}
	if final, ok := s.lastFinal(); ok && comp.checkOpen(s) != nil {
		return final
	}
	for _, r := range slices.Backward(s.rounds[1:]) {
		if r.Ended != nil && (len(s.submissions) == 0 || r.Ended.After(s.submissions[len(s.submissions)-1].Received)) {
			return r
		}
	}
	return s.rounds[practice]
}

// ShowRanks writes a rank, with those that the intervals cannot tell it from.
func ShowRanks(s runner.Standing) string {
	switch {
	case s.Rank == 0:
		return ""
	case s.Ranks[0] == s.Ranks[1]:
		return fmt.Sprint(s.Rank)
	}
	return fmt.Sprintf("%d (%d to %d)", s.Rank, s.Ranks[0], s.Ranks[1])
}

// removeRunes returns valid text on one line, less some characters.
func removeRunes(text string, unwanted func(rune) bool) string {
	return input.Line(strings.Map(func(r rune) rune {
		if unwanted(r) {
			return -1
		}
		return r
	}, text))
}

// foldName is the same for names that differ only in case, in width or in what cannot be seen.
func foldName(name string) string {
	return input.Fold(removeRunes(norm.NFKC.String(name), func(r rune) bool {
		return r == '\u2800' || unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
	}))
}

// displayName returns a name that cannot turn the text beside it around, or "" if nothing of it can be seen.
// Joiners stay, since some scripts and emoji need them.
func displayName(name string) string {
	if foldName(name) == "" {
		return ""
	}
	return norm.NFC.String(removeRunes(name, func(r rune) bool { return unicode.Is(unicode.Bidi_Control, r) }))
}

// agentNames are what members' agents are called in public, by their entrants' names.
type agentNames map[string]string

// of leaves a house agent's name as it is.
func (n agentNames) of(entrant string) string { return cmp.Or(n[entrant], entrant) }

// agentNames numbers the names that are taken. The house has first claim, and then whoever came first.
func (comp *HostedCompetition) agentNames(r classdb.Round, entrants []classdb.Entrant) agentNames {
	names, taken := agentNames{}, map[string]bool{}
	for _, spec := range comp.Rules[classfile.Final].House {
		taken[foldName(spec)], taken[foldName(input.Stem(spec))] = true, true
	}
	// The round's own house may be from an earlier class file, or have names of its own.
	for _, s := range cmp.Or(r.Result, comp.provisional(r), &classdb.Result{}).Table.Standings {
		if s.House {
			taken[foldName(s.Entrant)] = true
		}
	}
	next := map[string]int{}
	for _, e := range slices.SortedStableFunc(slices.Values(entrants), func(a, b classdb.Entrant) int { return cmp.Compare(a.Submission, b.Submission) }) {
		name := e.Agent
		for taken[foldName(name)] {
			next[e.Agent]++
			name = fmt.Sprintf("%s #%d", e.Agent, next[e.Agent]+1)
		}
		names[e.Name], taken[foldName(name)] = name, true
	}
	return names
}
