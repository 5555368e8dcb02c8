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

func (f *modelMetadata) cells() int64 { return Size{f.Width, f.Height}.cells() }

func (f *modelMetadata) names() []string {
	if f.Strategies == nil {
		return []string{"cooperators", "defectors"}
	}
	return f.Strategies
}

// describe returns a line about the place and the game, with more at its end, and
// then a line about self-play and any ways in which the model is not the classic one.
func (f *modelMetadata) describe(more ...string) report.Table {
	first := []string{fmt.Sprintf("%d x %d lattice", f.Width, f.Height), "edges " + f.Edges}
	if f.Graph != "" {
		first = []string{f.describeGraph()}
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
	add(&first, f.Game != "", "game %s", f.Game)
	add(&first, f.Game == "" && f.B == nil, "R,S,T,P = %s", num.List(f.Payoffs))
	number(&first, "b = ", f.B)
	number(&first, "c = ", f.C)
	number(&first, "r = ", f.R)
	add(&first, f.Rounds > 0, "%s", report.Count(f.Rounds, "round"))
	if f.Noise != nil && f.Noise.Sign() > 0 {
		number(&first, "noise ", f.Noise)
	}
	add(&first, f.Ties != "", "ties %s", f.Ties)

	add(&second, f.Rule != bestRule, "rule %s", f.Rule)
	add(&second, f.Update != spatial.UpdateSync.String(), "%s updates", f.Update)
	add(&second, f.Graph == "" && f.Neighbors != spatial.NeighborsMoore.String(), "%s neighbours", f.Neighbors)
	second = append(second, f.describeSelf())
	add(&second, f.Average, "averaged payoffs")
	number(&second, "mutation ", f.Mutation)
	return report.Paragraph(strings.TrimSpace(strings.Join(append(first, more...), ", ") + "\n" + strings.Join(second, ", ")))
}

func (f *modelMetadata) describeSelf() string {
	// A stored public goods game may have Self set, though it has no effect there.
	if f.Self && f.Game != publicGoodsGame {
		return "with self-play"
	}
	return "no self-play"
}

// Model says what a sweep's heading needs, since the settings need not show it.
func (f *modelMetadata) Model() string {
	if f.Graph == "" {
		return f.describeSelf()
	}
	return f.describeGraph() + ", " + f.describeSelf()
}

func (f *modelMetadata) describeGraph() string {
	text := report.Count(f.Width, "node")
	if f.GraphEdges > 0 {
		text += " and " + report.Count(f.GraphEdges, "edge")
	}
	text += " on the graph " + input.Line(f.Graph)
	if f.UnusedColumns != nil {
		text += " (left out: " + f.unusedColumns() + ")"
	}
	return text
}

func (f *modelMetadata) unusedColumns() string { return input.Line(input.List(f.UnusedColumns, "and")) }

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
func (f *modelMetadata) place() (o report.Object) {
	if f.Graph == "" {
		o = o.With("width", f.Width).With("height", f.Height)
	}
	return withNumber(withText(o, "graph", f.Graph), "b", f.B)
}

func (f *modelMetadata) edgesAndTies() report.Object {
	return withText(withText(nil, "edges", f.Edges), "ties", f.Ties)
}

// rules returns the other keys that hold one value each.
func (f *modelMetadata) rules() report.Object {
	o := withNumber(withNumber(withText(nil, "game", f.Game), "c", f.C), "r", f.R)
	if f.Rounds > 0 {
		o = withNumber(o.With("rounds", f.Rounds), "noise", f.Noise)
	}
	o = withText(o, "neighbors", f.Neighbors).With("self", f.Self).With("average", f.Average).With("update", f.Update).With("rule", f.Rule)
	o = withNumber(o, "mutation", f.Mutation)
	if f.GraphEdges > 0 {
		o = o.With("graph_nodes", f.Width).With("graph_edges", f.GraphEdges)
	}
	if f.Sampled {
		o = o.With("samples", f.Samples)
	}
	return o
}

// game returns the keys that hold lists.
func (f *modelMetadata) game(pairings []repeatedfamily.Pairing) (o report.Object) {
	if f.UnusedColumns != nil {
		o = o.With("graph_unused_columns", f.UnusedColumns)
	}
	if f.Strategies != nil {
		o = o.With("strategies", f.Strategies)
	}
	if f.Payoffs != nil {
		o = o.With("payoffs", slices.Collect(slices.Chunk(jsonNumbers(f.Payoffs), len(f.names()))))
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
func (f *modelMetadata) payoffColumns() (o report.Object) {
	if f.Game == "" {
		for i, payoff := range f.Payoffs {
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
