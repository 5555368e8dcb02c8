package fsm

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"strings"
)

// A Rule leads to a state after the outcomes that match it and no earlier rule.
type Rule struct {
	When Pattern
	To   int
}

// Always reports whether the rule matches every outcome.
func (r Rule) Always() bool { return slices.Max(r.When[:]) == Any }

// Rules returns a state's transitions as a short list, of which the first match
// applies. It is either one rule for each of the opponent's actions, or ends
// with a rule that matches everything. Each rule applies to some outcome.
func (t *Table) Rules(state int) []Rule { return t.rules(state, true) }

// Cases is like Rules, but the order does not matter except that the catch-all
// comes last: rules that overlap lead to the same state.
func (t *Table) Cases(state int) []Rule { return t.rules(state, false) }

func (t *Table) rules(state int, ordered bool) []Rule {
	next, sight := narrowSight(t.nextFrom(state), t.Sight)
	counts := map[int32]int{}
	for _, to := range next {
		counts[to]++
	}
	common := slices.SortedFunc(maps.Keys(counts), func(a, b int32) int { return cmp.Or(counts[b]-counts[a], int(a-b)) })
	var best []Rule
	// The commonest target usually makes the best catch-all, but not always.
	for _, fallback := range common[:min(len(common), 3)] {
		if rules := sight.listRules(next, fallback, ordered); best == nil || len(rules) < len(best) {
			best = rules
		}
	}
	// A map by action fits on one line, so it is worth a few more entries.
	if sight.strides[OpponentAction] > 0 && sight.width == sight.sizes[OpponentAction] && sight.width <= 2*len(best) {
		best = best[:0]
		for action, to := range next {
			best = append(best, Rule{Pattern{Any, action, Any, Any}, int(to)})
		}
	}
	return best
}

// listRules covers all that does not lead to the fallback, broadest patterns first.
func (s *Sight) listRules(next []int32, fallback int32, ordered bool) (rules []Rule) {
	covered := make([]bool, len(next))
	for named := 1; named <= Parts; named++ {
		for parts := range uint(1 << Parts) {
			if bits.OnesCount(parts) != named {
				continue
			}
			for _, when := range s.patternsNaming(parts) {
				to, agreed, adds := int32(Any), true, false
				s.Each(when, func(o int) {
					adds = adds || !covered[o]
					if !covered[o] || !ordered {
						to, agreed = next[o], agreed && (to == Any || to == next[o])
					}
				})
				if agreed && adds && to != fallback {
					rules = append(rules, Rule{when, int(to)})
					s.Each(when, func(o int) { covered[o] = true })
				}
			}
		}
	}
	return append(rules, Rule{Pattern{Any, Any, Any, Any}, int(fallback)})
}

// patternsNaming returns the patterns that give values for just the parts in a
// bit set, or none if the sight leaves one of those parts out.
func (s *Sight) patternsNaming(parts uint) []Pattern {
	all := []Pattern{{Any, Any, Any, Any}}
	for part, size := range s.sizes {
		if parts>>part&1 == 0 {
			continue
		}
		if s.strides[part] == 0 {
			return nil
		}
		longer := make([]Pattern, 0, len(all)*size)
		for _, p := range all {
			for p[part] = 0; p[part] < size; p[part]++ {
				longer = append(longer, p)
			}
		}
		all = longer
	}
	return all
}

// Words writes a pattern with the keys of a machine file, as in "me: stag,
// opponent: hare". It returns "" for the pattern that matches everything.
func (p Pattern) Words(names [Parts][]string) string {
	keys := [Parts]string{"me", "opponent", "type", "type"}
	if len(names[OwnType]) > 0 && len(names[OpponentType]) > 0 {
		keys[OwnType], keys[OpponentType] = "my-type", "opponent-type"
	}
	var words []string
	for part, value := range p {
		if value != Any {
			words = append(words, keys[part]+": "+names[part][value])
		}
	}
	return strings.Join(words, ", ")
}

// Condition words one of a state's rules for a person to read.
func Condition(names [Parts][]string, rules []Rule, i int) string {
	switch {
	case len(rules) == 1:
		return "any"
	case rules[i].Always():
		return "otherwise"
	}
	return rules[i].When.Words(names)
}
