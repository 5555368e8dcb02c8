package family

import (
	"testing"

	"github.com/agon/agon/catalog"

	"github.com/agon/agon/internal/experiment"
	gatherfamily "github.com/agon/agon/internal/family/gather"

	spatialfamily "github.com/agon/agon/internal/family/spatial"

	repeatedfamily "github.com/agon/agon/internal/family/repeated"
)

func FuzzSettings(f *testing.F) {
	for _, seed := range []string{"60", "1000 x 37", "0,0;3,4", "exponential-weights:rate=2,feedback=own"} {
		f.Add(seed)
	}
	c := catalog.Builtin()
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := c.Agents.Get(text); (s == nil) == (err == nil) {
			t.Fatalf("got %v, %v", s, err)
		}
		for _, e := range []experiment.Experiment{spatialfamily.NewLattice(), gatherfamily.NewGame(), repeatedfamily.NewRoundRobin()} {
			for _, s := range e.Settings() {
				if s.Set(text) != nil {
					continue
				}
				if shown := s.String(); s.Set(shown) != nil || s.String() != shown {
					t.Fatalf("--%s %q does not survive printing", s.Name, text)
				}
			}
		}
	})
}
