package repeatedpage_test

import (
	"reflect"
	"strings"
	"testing"
)

func TestPlayByHandTellsOnlyWhatTheRulesAllow(t *testing.T) {
	c := newClient(t)
	type round struct{ Types, Chosen, Actions [2]string }
	const members = `"game": "bos-moods", "opponent": "fictitious-play", "moves": [%s], ` + noisyRules + `, "role": %q}`
	moves := strings.Split("0,1,1,0,0,0,1,0,1,1,0,1", ",")
	for role, seat := range []string{"row", "column"} {
		whole := decode[struct{ Rounds []round }](t, c.ask("hand", members, strings.Join(moves, ","), seat).Result).Rounds
		for n, next := range whole {
			a := c.ask("hand", members, strings.Join(moves[:n], ","), seat)
			if past := decode[struct{ Rounds []round }](t, a.Result).Rounds; len(past) != n || n > 0 && !reflect.DeepEqual(past, whole[:n]) {
				t.Errorf("after %d moves as %s: %v is not the start of %v", n, seat, past, whole)
			}
			if own := next.Types[role]; (a.Type == nil) != (own == "") || a.Type != nil && *a.Type != own {
				t.Errorf("after %d moves as %s: the type shown is not the next round's own, %q", n, seat, own)
			}
			if want := map[string]string{"0": "stubborn", "1": "compromise"}[moves[n]]; next.Chosen[role] != want {
				t.Errorf("move %d as %s is %s, not %s", n+1, seat, next.Chosen[role], want)
			}
		}
	}
}
