package family

import (
	"bytes"
	"strings"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/gather/player"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/repeated/strategy"
)

type noteTaker struct {
	experiment.Silent
	notes strings.Builder
}

func (n *noteTaker) Note(text string) { n.notes.WriteString(text + "\n") }

func TestACheckLosesOnlyTheEntryThatCannotBeBuilt(t *testing.T) {
	check := func(c *catalog.Catalog, agent string) (text, notes string) {
		e, monitor := tournament.NewCheck(Formats()), new(noteTaker)
		e.Agent = agent
		r, err := e.Run(t.Context(), experiment.Runtime{Catalog: c, Threads: 1, Monitor: monitor})
		if err != nil {
			t.Fatal(err)
		}
		var out bytes.Buffer
		if err := report.Write(t.Context(), &out, r, report.CSV); err != nil {
			t.Fatal(err)
		}
		return out.String(), monitor.notes.String()
	}
	// A name with a colon reads as an unknown name with parameters.
	broken := catalog.Builtin()
	broken.Agents.Add("broken:entry", "", strategy.Random{})
	broken.Players.Add("broken:entry", "", player.Random())
	for _, agent := range []string{"reluctant", "waiter"} {
		want, usualNotes := check(catalog.Builtin(), agent)
		got, notes := check(broken, agent)
		if got != want || !strings.Contains(notes, "warning: broken:entry is left out") || strings.Contains(usualNotes, "warning") {
			t.Errorf("%s: got the notes %q and %q, and\n%s", agent, usualNotes, notes, got)
		}
	}
}
