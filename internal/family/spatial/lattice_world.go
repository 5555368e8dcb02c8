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
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"

	repeatedfamily "github.com/agon/agon/internal/family/repeated"
)

// A spatialWorld is a model whose settings have been checked. It puts off the
// work of building a graph and of playing agents. It is safe for concurrent use.
type spatialWorld struct {
	rt       experiment.Runtime
	metadata spatialFacts
	model    spatial.Model
	kernel   spatial.Kernel
	// graph is nil unless there is one to build.
	graph *graphRecipe
	// matches is nil unless cells hold agents.
	matches *repeatedfamily.RoundRobin
	selfKey string
	// versions holds the rule and the agents whose behaviour is past its first version, as a lane's key names them.
	versions map[string]string

	mu sync.Mutex
	// pairings is by the seed of their sample, which is 0 if none is sampled.
	pairings map[random.Seed][]repeatedfamily.Pairing
	built    *spatial.Graph // if every seed gives the same
}

// world finds the game, the rule and any graph, whose nodes settle the size.
func (s *Spatial) world(ctx context.Context, rt experiment.Runtime, kernel spatial.Kernel) (*spatialWorld, error) {
	options := spatial.Options{Kernel: kernel}
	if err := options.Check(); err != nil {
		return nil, setting.Errorf("kernel", "%v", err)
	}
	if s.ruleName() == birthDeathRule && (s.update == nil || !s.update.Given) {
		s.Model.Update = spatial.UpdateAsync // its only form
	}
	w := &spatialWorld{rt: rt, model: s.Model, kernel: kernel, selfKey: s.selfKey(), pairings: map[random.Seed][]repeatedfamily.Pairing{}}
	w.metadata.Self, w.model.NoSelf = s.PlaysSelf(), !s.PlaysSelf()
	if !s.copiesBest() {
		w.model.Ties = spatial.TiesFirst // or it would reach an outside rule that calls best
	}
	var err error
	// A mistyped name is found first, since it would make other settings seem out of place.
	if w.model.Rule, err = s.findRule(&rt.Catalog.Rules, rt.Monitor); err != nil {
		return nil, err
	}
	if err := s.findGame(ctx, w); err != nil {
		return nil, err
	}
	if w.versions, err = s.findVersions(w); err != nil {
		return nil, err
	}
	if err := s.checkConditions(rt.Monitor); err != nil {
		return nil, err
	}
	var plan *spatial.GraphPlan
	if !s.onLattice() {
		if err := s.findGraph(ctx, w); err != nil {
			return nil, err
		}
		if w.graph != nil {
			plan = &w.graph.GraphPlan
		}
	}
	if err := w.model.CheckWith(spatial.Options{}, plan); err != nil {
		return nil, err
	}
	if w.model.CheckWith(options, plan) != nil {
		w.dropVectorKernel()
	}
	f, m := &w.metadata, w.model
	f.Average, f.Update, f.Rule, f.Mutation = m.Average, m.Update.String(), input.Line(m.Rule.String()), m.Mutation
	if s.onLattice() {
		f.Edges, f.Neighbors = m.Edges.String(), m.Neighbors.String()
	}
	if s.copiesBest() {
		f.Ties = m.Ties.String()
	}
	return w, nil
}

// dropVectorKernel is for a model that has none. Any other kernel gives the same result.
func (w *spatialWorld) dropVectorKernel() {
	if w.kernel == spatial.KernelAVX2 || w.kernel == spatial.KernelAVX512 {
		warnUnused(w.rt.Monitor, "kernel", fmt.Sprintf("this model has no %v kernel", w.kernel))
		w.kernel = spatial.KernelAuto
	}
}

// findRule adds the shorthands to the rule's own parameters.
func (s *Spatial) findRule(rules *catalog.List[spatial.Rule], m experiment.Monitor) (spatial.Rule, error) {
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

// A graphRecipe is a graph yet to be built.
type graphRecipe struct {
	spatial.GraphPlan
	// seed is "" if each run's own decides the graph.
	seed string
}

func graphRecipes() (list catalog.List[graphRecipe]) {
	for i, name := range spatial.GraphRing.Names() {
		list.AddFunc(name, "", func(p *catalog.Params) (r graphRecipe) {
			r.Kind, r.Nodes, r.Degree = spatial.GraphKind(i), p.Int("nodes", 1000, 2, spatial.MaxNodes), p.Int("degree", 4, 1, spatial.MaxNodes)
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

// varies reports whether each seed gives another graph. A nil recipe does not.
func (r *graphRecipe) varies() bool { return r != nil && r.seed == "" && r.Kind != spatial.GraphRing }

func (r graphRecipe) String() string {
	text := fmt.Sprintf("%v:nodes=%d,degree=%d", r.Kind, r.Nodes, r.Degree)
	if r.Rewire != nil {
		text += ",rewire=" + num.String(r.Rewire)
	}
	if r.seed != "" {
		text += ",seed=" + r.seed
	}
	return text
}

func (s *Spatial) findGraph(ctx context.Context, w *spatialWorld) error {
	recipes := graphRecipes()
	r, err := experiment.Find("graph", &recipes, s.Graph, func(path string) (none graphRecipe, err error) {
		w.model.Graph, err = spatial.ReadGraph(ctx, path)
		return none, err
	})
	if g := w.model.Graph; g != nil {
		s.Size, w.metadata.Graph = Size{g.Nodes(), 1}, filepath.Base(s.Graph)
		w.metadata.GraphEdges, w.metadata.UnusedColumns = g.Edges(), g.UnusedColumns()
		if g.UnusedColumns() != nil {
			w.rt.Monitor.Note(fmt.Sprintf("warning: %s is read as nodes and unweighted edges, without %s", input.Line(w.metadata.Graph), w.metadata.unusedColumns()))
		}
		return nil
	}
	if err == nil && r.seed != "" {
		_, err = random.ParseSeed(r.seed)
	}
	if err == nil {
		err = r.Check()
	}
	if err != nil && recipes.Has(s.Graph) {
		return setting.Errorf("graph", "%v", err)
	}
	s.Size, w.graph, w.metadata.Graph, w.metadata.GraphEdges = Size{r.Nodes, 1}, &r, r.String(), r.Edges()
	return err
}

// settleSize records the size, and refuses one that the model cannot have.
func (w *spatialWorld) settleSize(size Size) error {
	w.metadata.Width, w.metadata.Height = size.Width, size.Height
	if err := w.model.CheckSize(size.Width, size.Height); err != nil {
		return setting.Errorf("size", "%v; lower the size", err)
	}
	return nil
}

// lanes returns the one lane of a design.
func (w *spatialWorld) lanes() []experiment.Lane {
	if w.matches == nil {
		return []experiment.Lane{{}}
	}
	return []experiment.Lane{{Entrants: w.matches.Agents}}
}

// keySettings returns a [JobGrid]'s Deciding.
func (w *spatialWorld) keySettings() map[string]string {
	d := map[string]string{"self": w.selfKey}
	maps.Copy(d, w.versions)
	if w.metadata.Sampled {
		d["independent-samples"] = fmt.Sprintf("%d of %d", independentSamples, w.metadata.Samples)
		d["samples"] = ""
	}
	return d
}

// modelFor completes the model for the run with this seed.
func (w *spatialWorld) modelFor(ctx context.Context, seed random.Seed, pairings []repeatedfamily.Pairing) (m spatial.Model, err error) {
	m = w.model
	if pairings != nil {
		var payoffs []*big.Rat
		for _, p := range pairings {
			payoffs = append(payoffs, p.Fraction)
		}
		if m.Game, err = spatial.NewGame(slices.Collect(slices.Chunk(payoffs, m.Strategies()))); err != nil {
			return m, err
		}
	}
	switch r := w.graph; {
	case r == nil:
	case r.varies():
		m.Graph, err = r.Build(ctx, seed.Derive("graph"))
	default:
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.built == nil {
			seed, _ = random.ParseSeed(r.seed) // a ring draws nothing
			w.built, err = r.Build(ctx, seed.Derive("graph"))
		}
		m.Graph = w.built
	}
	return m, err
}

// onlyNotes is the monitor of a job whose progress others count.
type onlyNotes struct {
	experiment.Silent
	to experiment.Monitor
}

func (o onlyNotes) Note(text string) { o.to.Note(text) }

// findVersions leaves out whatever is at its first version, so that its stored jobs count as they always did.
func (s *Spatial) findVersions(w *spatialWorld) (map[string]string, error) {
	versions := map[string]string{}
	if version := w.rt.Catalog.Rules.Version(cmp.Or(s.Rule, "best")); version > 1 {
		versions["rule-version"] = strconv.Itoa(version)
	}
	if w.matches == nil {
		return versions, nil
	}
	builtins := repeatedfamily.NewBuiltins(w.rt.Catalog, s.Game)
	for _, spec := range w.matches.Agents {
		version, err := builtins.Version(spec)
		if err != nil {
			return nil, err
		}
		if version > 1 {
			versions["version of "+spec] = strconv.Itoa(version)
		}
	}
	return versions, nil
}
