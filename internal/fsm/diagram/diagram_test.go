package diagram

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/random"
)

func randomGraph(s *random.Stream, gameName string, states int, looks [fsm.Parts]bool) *Graph {
	g, _ := catalog.Builtin().Games.Get(gameName)
	side := g.Side(game.Column)
	t := &fsm.Table{Side: side, Start: s.IntN(states), Sight: fsm.NewSight(side, looks)}
	for state := range states {
		t.States = append(t.States, fmt.Sprint(strings.Repeat("w", s.IntN(12)), state))
		for range side.NumTypes() {
			t.Choices = append(t.Choices, int32(s.IntN(side.NumActions())))
		}
		for range t.Sight.Width() {
			t.Next = append(t.Next, int32(s.IntN(states)))
		}
	}
	return New("random", t)
}

func TestNothingOverlaps(t *testing.T) {
	for trial := range uint64(120) {
		s := random.NewSeed(trial).Derive().Stream()
		states, looks := 1+s.IntN(12), [fsm.Parts]bool{s.IntN(3) == 0, true, s.IntN(3) == 0}
		if trial == 0 {
			states = 50
		}
		g := randomGraph(s, []string{"ipd", "bos-moods", "rock-paper-scissors"}[trial%3], states, looks)
		l, labels := newLayout(g), 0
		for c, column := range l.columns {
			floor := 0.0
			for _, slot := range column {
				if slot.y-slot.above < floor || slot.y+slot.below > l.height || slot.width > l.edges[c][right]-l.edges[c][left] {
					t.Fatalf("trial %d: slot %d of column %d is out of its place", trial, slot.index, c)
				}
				floor, labels = slot.y+slot.below+trackGap, labels+min(1, len(slot.label))
				for side, links := range slot.links {
					ceiling := -slot.below
					for _, k := range links {
						port := k.ports[right-side]
						if port < ceiling || port > slot.below {
							t.Fatalf("trial %d: arrows crowd slot %d of column %d", trial, slot.index, c)
						}
						ceiling = port + headLength
					}
				}
			}
		}
		if labels != len(g.Arrows) {
			t.Fatalf("trial %d: %d labels for %d arrows", trial, labels, len(g.Arrows))
		}
		for _, r := range l.routes {
			from, to := r.links[0].ends[left], r.links[len(r.links)-1].ends[right]
			if r.backward {
				from, to = to, from
			}
			if from != l.states[r.arrow.From] || to != l.states[r.arrow.To] {
				t.Fatalf("trial %d: the arrow %v joins other states", trial, r.arrow)
			}
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `</text><b a="1"> &lt; \N %v \`
	g := &Graph{Title: name, Role: "row", Arrows: []Arrow{{0, 0, []string{name}}, {0, 1, []string{name}}},
		States: slices.Repeat([]State{{Name: name, Play: []string{name}, fills: []string{neutralFill}}}, 2)}
	svg, _ := SVG(g)
	shown, element := 0, ""
	for d := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := d.Token()
		if err == io.EOF {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			element = token.Name.Local
		case xml.CharData:
			if element == "text" && string(token) == name {
				shown++
			}
		}
	}
	if inDOT := bytes.Count(DOT(g), []byte(`</text><b a=\"1\"> &amp;lt; \\N %v \\`)); shown != 7 || inDOT != 7 {
		t.Errorf("the name is whole %d times in SVG and %d in DOT, not 7", shown, inDOT)
	}
}

func TestLimits(t *testing.T) {
	g := randomGraph(random.NewSeed(1).Derive().Stream(), "ipd", MaxStates+1, [fsm.Parts]bool{})
	if _, err := SVG(g); !input.IsBad(err) {
		t.Errorf("got %v", err)
	}
	lines := abridge(slices.Repeat([]string{strings.Repeat("é", 100)}, 20))
	if len(lines) != maxLines || len([]rune(lines[0])) != maxCharacters || lines[maxLines-1] != "… and 13 more" {
		t.Errorf("got %q", lines)
	}
}
