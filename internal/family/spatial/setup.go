package spatial

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/big"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

// A modelSetup is a model whose settings have been checked. It puts off the
// work of building a graph and of playing agents. It is safe for concurrent use.
type modelSetup struct {
	rt       experiment.Runtime
	metadata modelMetadata
	model    spatial.Model
	kernel   spatial.Kernel
	// graph is nil unless there is one to build.
	graph *graphSpec
	// matches is nil unless cells hold agents.
	matches *repeatedfamily.RoundRobin
	// entrants are the arguments that name those agents.
	entrants []string
	// keySettings are those of an [experiment.JobGrid].
	keySettings map[string]string
	// sharedGraph is built once, if every seed gives the same graph.
	sharedGraph parallel.Lazy[*spatial.Graph]

	mu sync.Mutex
	// pairings is by the seed of their sample, which is 0 if none is sampled.
	pairings map[random.Seed][]repeatedfamily.Pairing
}

// newSetup finds the game, the rule and any graph, whose nodes settle the size.
func (s *ModelSettings) newSetup(ctx context.Context, rt experiment.Runtime, kernel spatial.Kernel) (*modelSetup, error) {
	options := spatial.Options{Kernel: kernel}
	if err := options.Check(); err != nil {
		return nil, setting.Errorf("kernel", "%v", err)
	}
	if s.ruleName() == birthDeathRule && (s.update == nil || !s.update.Given) {
		s.Model.Update = spatial.UpdateAsync // its only form
	}
	setup := &modelSetup{rt: rt, model: s.Model, kernel: kernel, pairings: map[random.Seed][]repeatedfamily.Pairing{}}
	setup.metadata.Self, setup.model.NoSelf = s.PlaysSelf(), !s.PlaysSelf()
	if !s.copiesBest() {
		setup.model.Ties = spatial.TiesFirst // or it would reach an outside rule that calls best
	}
	var err error
	// A mistyped name is found first, since it would make other settings seem out of place.
	if setup.model.Rule, err = s.findRule(&rt.Catalog.Rules, rt.Monitor); err != nil {
		return nil, err
	}
	if err := s.findGame(ctx, setup); err != nil {
		return nil, err
	}
	if setup.keySettings, err = s.findKeySettings(setup); err != nil {
		return nil, err
	}
	if err := s.checkConditions(rt.Monitor); err != nil {
		return nil, err
	}
	if !s.onLattice() {
		if err := s.findGraph(ctx, setup); err != nil {
			return nil, err
		}
	}
	var plan *spatial.GraphPlan
	if setup.graph != nil {
		plan = &setup.graph.GraphPlan
	}
	if err := setup.model.CheckWith(spatial.Options{}, plan); err != nil {
		return nil, err
	}
	if setup.model.CheckWith(options, plan) != nil {
		setup.dropVectorKernel()
	}
	meta, m := &setup.metadata, setup.model
	meta.Average, meta.Mutation = m.Average, m.Mutation
	meta.Update, meta.Rule = m.Update.String(), input.Line(m.Rule.String())
	if s.onLattice() {
		meta.Edges, meta.Neighbors = m.Edges.String(), m.Neighbors.String()
	}
	if s.copiesBest() {
		meta.Ties = m.Ties.String()
	}
	return setup, nil
}

// dropVectorKernel is for a model that has none. Any other kernel gives the same result.
func (setup *modelSetup) dropVectorKernel() {
	if setup.kernel == spatial.KernelAVX2 || setup.kernel == spatial.KernelAVX512 {
		warnUnused(setup.rt.Monitor, "kernel", fmt.Sprintf("this model has no %v kernel", setup.kernel))
		setup.kernel = spatial.KernelAuto
	}
}

// findRule adds the shorthands to the rule's own parameters.
func (s *ModelSettings) findRule(rules *catalog.List[spatial.Rule], m experiment.Monitor) (spatial.Rule, error) {
	name, params, _ := strings.Cut(s.Rule, ":")
	switch {
	case rules.Has(name):
	case s.copiesBest() && params == "" && s.Temperature == nil && s.Selection == nil:
		return spatial.Best(), nil // a catalogue may have no rules
	default:
		return nil, setting.Errorf("rule", "%s", input.Unknown("rule", name, rules.Names()))
	}
	for _, short := range []struct {
		name  string
		value *big.Rat
	}{{"temperature", s.Temperature}, {"selection", s.Selection}} {
		if short.value == nil {
			continue
		}
		var takers []string
		for _, e := range rules.Entries() {
			if slices.ContainsFunc(e.Defaults, func(d string) bool { return strings.HasPrefix(d, short.name+"=") }) {
				takers = append(takers, e.Name)
			}
		}
		if input.Find(takers, name) < 0 {
			warnUnused(m, short.name, fmt.Sprintf("the rule %s has none; it is for --rule %s", s.ruleName(), input.List(takers, "or")))
			continue
		}
		params = strings.TrimPrefix(strings.TrimSpace(params)+","+short.name+"="+num.String(short.value), ",")
	}
	rule, err := rules.Get(name + ":" + params)
	if err != nil {
		return nil, setting.Errorf("rule", "%v", err)
	}
	return rule, nil
}

// A graphSpec is a graph yet to be built.
type graphSpec struct {
	spatial.GraphPlan
	// seed is "" if each run's own decides the graph.
	seed string
}

func graphSpecs() (list catalog.List[graphSpec]) {
	for i, name := range spatial.GraphRing.Names() {
		list.AddFunc(name, "", func(p *catalog.Params) (r graphSpec) {
			r.Kind = spatial.GraphKind(i)
			r.Nodes = p.Int("nodes", 1000, 2, spatial.MaxNodes)
			r.Degree = p.Int("degree", 4, 1, spatial.MaxNodes)
			if r.Kind == spatial.GraphSmallWorld {
				r.Rewire = p.Number("rewire", big.NewRat(1, 10))
			}
			if r.Kind != spatial.GraphRing {
				r.seed = p.Text("seed", "")
			}
			return r
		})
	}
	return list
}

// varies reports whether each seed gives another graph. A nil spec does not.
func (r *graphSpec) varies() bool { return r != nil && r.seed == "" && r.Kind != spatial.GraphRing }

func (r graphSpec) String() string {
	text := fmt.Sprintf("%v:nodes=%d,degree=%d", r.Kind, r.Nodes, r.Degree)
	if r.Rewire != nil {
		text += ",rewire=" + num.String(r.Rewire)
	}
	if r.seed != "" {
		text += ",seed=" + r.seed
	}
	return text
}

func (s *ModelSettings) findGraph(ctx context.Context, setup *modelSetup) error {
	specs := graphSpecs()
	r, err := experiment.Find("graph", &specs, s.Graph, func(path string) (none graphSpec, err error) {
		setup.model.Graph, err = spatial.ReadGraph(ctx, path)
		return none, err
	})
	if g := setup.model.Graph; g != nil {
		s.Size = Size{Width: g.Nodes(), Height: 1}
		setup.metadata.Graph = filepath.Base(s.Graph)
		setup.metadata.GraphEdges, setup.metadata.UnusedColumns = g.Edges(), g.UnusedColumns()
		if g.UnusedColumns() != nil {
			setup.rt.Monitor.Note(fmt.Sprintf("warning: %s is read as nodes and unweighted edges, without %s", input.Line(setup.metadata.Graph), setup.metadata.unusedColumns()))
		}
		return nil
	}
	if err == nil && r.seed != "" {
		_, err = random.ParseSeed(r.seed)
	}
	if err == nil {
		err = r.Check()
	}
	if err != nil && specs.Has(s.Graph) {
		return setting.Errorf("graph", "%v", err)
	}
	s.Size = Size{Width: r.Nodes, Height: 1}
	setup.graph = &r
	setup.metadata.Graph, setup.metadata.GraphEdges = r.String(), r.Edges()
	return err
}

// jobs returns the grid of a plan, which has one lane.
func (setup *modelSetup) jobs(repeats int64, metadata any) experiment.JobGrid {
	return experiment.JobGrid{Lanes: []experiment.Lane{{Entrants: setup.entrants}}, Repeats: repeats, KeySettings: maps.Clone(setup.keySettings), Metadata: metadata}
}

// modelFor completes the model for the run with this seed.
func (setup *modelSetup) modelFor(ctx context.Context, seed random.Seed, pairings []repeatedfamily.Pairing) (m spatial.Model, err error) {
	m = setup.model
	if pairings != nil {
		var payoffs []*big.Rat
		for _, p := range pairings {
			payoffs = append(payoffs, p.Fraction)
		}
		if m.Game, err = spatial.NewGame(slices.Collect(slices.Chunk(payoffs, m.Strategies()))); err != nil {
			return m, err
		}
	}
	switch r := setup.graph; {
	case r == nil:
	case r.varies():
		m.Graph, err = r.Build(ctx, seed.Derive("graph"))
	default:
		seed, _ = random.ParseSeed(r.seed) // a ring draws nothing
		m.Graph, err = setup.sharedGraph.Get(func() (*spatial.Graph, error) { return r.Build(ctx, seed.Derive("graph")) })
	}
	return m, err
}

// onlyNotes is the monitor of a job whose progress others count. It passes on only the notes.
type onlyNotes struct {
	experiment.Silent
	to experiment.Monitor
}

func (o onlyNotes) Note(text string) { o.to.Note(text) }

// findKeySettings leaves out a rule or an agent that is at its first version, so that its stored jobs still count.
func (s *ModelSettings) findKeySettings(setup *modelSetup) (map[string]string, error) {
	keys := map[string]string{"self": s.selfKey()}
	if setup.metadata.Sampled {
		keys["independent-samples"] = fmt.Sprintf("%d of %d", independentSamples, setup.metadata.Samples)
		keys["samples"] = ""
	}
	if version := setup.rt.Catalog.Rules.Version(cmp.Or(s.Rule, bestRule)); version > 1 {
		keys["rule-version"] = strconv.Itoa(version)
	}
	builtins := repeatedfamily.NewBuiltins(setup.rt.Catalog, s.Game)
	for _, spec := range setup.entrants {
		version, err := builtins.Version(spec)
		if err != nil {
			return nil, err
		}
		if version > 1 {
			keys["version of "+spec] = strconv.Itoa(version)
		}
	}
	return keys, nil
}

// withSuggestions returns a copy of a list that also has some names, so that a misspelling of one is recognised. They name nothing.
func withSuggestions[T any](list catalog.List[*T], names ...string) *catalog.List[*T] {
	for _, name := range names {
		if !list.Has(name) { // to replace an entry would change the catalogue's own list
			list.Add(name, "", nil)
		}
	}
	return &list
}
