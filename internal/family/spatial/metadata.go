package spatial

import (
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/spatial"
)

// A modelMetadata describes a model to a reader. It is stored as JSON. What does not apply to the model is empty.
type modelMetadata struct {
	Width     int    `json:"width"`
	Height    int    `json:"height"`
	Edges     string `json:"edges,omitempty"`
	Neighbors string `json:"neighbors,omitempty"`
	Graph     string `json:"graph,omitempty"`
	// GraphEdges is 0 on a lattice, and in stored results that did not count them.
	GraphEdges int `json:"graph_edges,omitempty"`
	// UnusedColumns are those of a graph's file that were left out.
	UnusedColumns []string `json:"unused_columns,omitempty"`

	Game string   `json:"game,omitempty"`
	B    *big.Rat `json:"b,omitempty"`
	C    *big.Rat `json:"c,omitempty"`
	R    *big.Rat `json:"r,omitempty"`
	// Payoffs is the matrix, row by row. Reach bounds the size of what one game pays.
	Payoffs []*big.Rat `json:"payoffs,omitempty"`
	Reach   float64    `json:"reach"`
	// Strategies is nil for cooperators and defectors.
	Strategies []string `json:"strategies,omitempty"`
	// Rounds is 0 unless the strategies are agents.
	Rounds  int      `json:"rounds,omitempty"`
	Noise   *big.Rat `json:"noise,omitempty"`
	Samples int      `json:"samples,omitempty"`
	// Sampled says that some pairings are sampled, and that runs or trials take turns among [independentSamples].
	Sampled bool `json:"sampled,omitempty"`

	Self     bool     `json:"self"`
	Average  bool     `json:"average"`
	Update   string   `json:"update"`
	Rule     string   `json:"rule"`
	Ties     string   `json:"ties,omitempty"`
	Mutation *big.Rat `json:"mutation,omitempty"`
}

// readMetadata reads stored metadata, of which model is a part.
func readMetadata(data []byte, metadata any, model *modelMetadata) error {
	if err := json.Unmarshal(data, metadata); err != nil {
		return fmt.Errorf("the metadata of a spatial experiment is damaged: %w", err)
	}
	return spatial.CheckSize(model.Width, model.Height)
}

func (m *modelMetadata) cells() int64 { return Size{m.Width, m.Height}.cells() }

func (m *modelMetadata) names() []string {
	if m.Strategies == nil {
		return []string{"cooperators", "defectors"}
	}
	return m.Strategies
}

// describe returns a line about the place and the game, with more at its end, and
// then a line about self-play and any ways in which the model is not the classic one.
func (m *modelMetadata) describe(more ...string) report.Table {
	first := []string{fmt.Sprintf("%d x %d lattice", m.Width, m.Height), "edges " + m.Edges}
	if m.Graph != "" {
		first = []string{m.describeGraph()}
	}
	var second []string
	add := func(line *[]string, holds bool, format string, args ...any) {
		if holds {
			*line = append(*line, fmt.Sprintf(format, args...))
		}
	}
	number := func(line *[]string, label string, r *big.Rat) {
		if r != nil {
			*line = append(*line, label+num.String(r))
		}
	}
	add(&first, m.Game != "", "game %s", m.Game)
	add(&first, m.Game == "" && m.B == nil, "R,S,T,P = %s", num.List(m.Payoffs))
	number(&first, "b = ", m.B)
	number(&first, "c = ", m.C)
	number(&first, "r = ", m.R)
	add(&first, m.Rounds > 0, "%s", report.Count(m.Rounds, "round"))
	if m.Noise != nil && m.Noise.Sign() > 0 {
		number(&first, "noise ", m.Noise)
	}
	add(&first, m.Ties != "", "ties %s", m.Ties)

	add(&second, m.Rule != bestRule, "rule %s", m.Rule)
	add(&second, m.Update != spatial.UpdateSync.String(), "%s updates", m.Update)
	add(&second, m.Graph == "" && m.Neighbors != spatial.NeighborsMoore.String(), "%s neighbours", m.Neighbors)
	second = append(second, m.describeSelf())
	add(&second, m.Average, "averaged payoffs")
	number(&second, "mutation ", m.Mutation)
	return report.Paragraph(strings.TrimSpace(strings.Join(append(first, more...), ", ") + "\n" + strings.Join(second, ", ")))
}

func (m *modelMetadata) describeSelf() string {
	// A stored public goods game may have Self set, though it has no effect there.
	if m.Self && m.Game != publicGoodsGame {
		return "with self-play"
	}
	return "no self-play"
}

// Model says what a sweep's heading needs, since the settings need not show it.
func (m *modelMetadata) Model() string {
	if m.Graph == "" {
		return m.describeSelf()
	}
	return m.describeGraph() + ", " + m.describeSelf()
}

func (m *modelMetadata) describeGraph() string {
	text := report.Count(m.Width, "node")
	if m.GraphEdges > 0 {
		text += " and " + report.Count(m.GraphEdges, "edge")
	}
	text += " on the graph " + input.Line(m.Graph)
	if m.UnusedColumns != nil {
		text += " (left out: " + m.unusedColumns() + ")"
	}
	return text
}

func (m *modelMetadata) unusedColumns() string { return input.Line(input.List(m.UnusedColumns, "and")) }

// withNumber adds a number, unless it is nil.
func withNumber(o report.Object, key string, r *big.Rat) report.Object {
	if r == nil {
		return o
	}
	return o.With(key, report.Number(r))
}

// withText adds text, unless it is empty.
func withText(o report.Object, key, text string) report.Object {
	if text == "" {
		return o
	}
	return o.With(key, text)
}

// place returns the keys that come first.
func (m *modelMetadata) place() (o report.Object) {
	if m.Graph == "" {
		o = o.With("width", m.Width).With("height", m.Height)
	}
	return withNumber(withText(o, "graph", m.Graph), "b", m.B)
}

func (m *modelMetadata) edgesAndTies() report.Object {
	return withText(withText(nil, "edges", m.Edges), "ties", m.Ties)
}

// rules returns the other keys that hold one value each.
func (m *modelMetadata) rules() report.Object {
	o := withNumber(withNumber(withText(nil, "game", m.Game), "c", m.C), "r", m.R)
	if m.Rounds > 0 {
		o = withNumber(o.With("rounds", m.Rounds), "noise", m.Noise)
	}
	o = withText(o, "neighbors", m.Neighbors).With("self", m.Self).With("average", m.Average).With("update", m.Update).With("rule", m.Rule)
	o = withNumber(o, "mutation", m.Mutation)
	if m.GraphEdges > 0 {
		o = o.With("graph_nodes", m.Width).With("graph_edges", m.GraphEdges)
	}
	if m.Sampled {
		o = o.With("samples", m.Samples)
	}
	return o
}

// game returns the keys that hold lists.
func (m *modelMetadata) game(pairings []repeatedfamily.Pairing) (o report.Object) {
	if m.UnusedColumns != nil {
		o = o.With("graph_unused_columns", m.UnusedColumns)
	}
	if m.Strategies != nil {
		o = o.With("strategies", m.Strategies)
	}
	if m.Payoffs != nil {
		o = o.With("payoffs", slices.Collect(slices.Chunk(jsonNumbers(m.Payoffs), len(m.names()))))
	}
	if pairings != nil {
		o = o.With("pairings", report.ListOf(len(pairings), func(i int) repeatedfamily.Pairing { return pairings[i] }))
	}
	return o
}

func jsonNumbers(numbers []*big.Rat) (all []json.Number) {
	for _, r := range numbers {
		all = append(all, report.Number(r))
	}
	return all
}

// payoffColumns gives the matrix in CSV, where nothing else says what it is.
func (m *modelMetadata) payoffColumns() (o report.Object) {
	if m.Game == "" {
		for i, payoff := range m.Payoffs {
			o = withNumber(o, "payoff_"+"rstp"[i:i+1], payoff)
		}
	}
	return o
}

// Legend says how to show the family's measures.
func Legend() experiment.Legend {
	return experiment.Legend{
		Subject: "strategy",
		Titles:  map[string]string{"cooperators": "Cooperators at the end", "count": "Cells at the end", "relative_fixation": "N × fixation probability"},
	}
}
