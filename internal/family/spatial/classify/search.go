package classify

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agon/agon/internal/family/spatial/pattern"
	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"

	"github.com/agon/agon/internal/experiment"
	spatialfamily "github.com/agon/agon/internal/family/spatial"
)

const bothBackgrounds = "both"

// A Search looks for the walkers and oscillators that arise from small starts.
type Search struct {
	Background  string
	Box, Starts int
	Limits      pattern.Limits
	Seed        random.Seed
	// Show is how many of each kind the text draws.
	Show int
	// Folder, unless it is empty, gets a file for each find.
	Folder string
	// Name writes the words that follow "agon spatial run" as a line for a shell.
	Command func(words []string) string

	run  *spatialfamily.Lattice // holds the rule
	seed *setting.Setting
}

// NewSearch returns a search with the default settings.
func NewSearch() *Search {
	return &Search{Background: bothBackgrounds, Box: 4, Starts: 100_000, Limits: pattern.Limits{Steps: 256, Spread: 40}, Show: 4, run: spatialfamily.NewLattice()}
}

// Settings makes Search an [Experiment].
func (s *Search) Settings() []*setting.Setting {
	s.seed = setting.Seed(&s.Seed)
	return append(ruleSettings(s.run),
		setting.Choice(&s.Background, "background", append([]string{bothBackgrounds}, backgrounds()...), "what surrounds the starts").AsMinor(),
		setting.Int(&s.Box, "box", 1, pattern.MaxBox, "the side of the square that holds a start"),
		setting.Int(&s.Starts, "starts", 1, 2_000_000_000, "the most starts on each background; if the square has more, they are drawn at random"),
		s.seed,
		setting.Int(&s.Limits.Steps, "steps", 1, 10_000, "the most steps to follow a start for").AsMinor(),
		setting.Int(&s.Limits.Spread, "spread", 1, 200, "the cells by which a start may widen before its debris is sorted").AsMinor(),
		setting.Int(&s.Show, "show", 0, 1_000_000, "how many of each kind the table draws").AsMinor())
}

// Arguments makes Search an [Experiment].
func (*Search) Arguments() []string { return nil }

// A specimen is a find with its name, and its file if it was saved.
type specimen struct {
	pattern.Find
	background          spatial.Strategy
	name, file, command string
}

// Run searches, and saves what it finds.
func (s *Search) Run(ctx context.Context, rt experiment.Runtime) (report.Report, error) {
	rule, err := figureRule(s.run)
	if err != nil {
		return nil, err
	}
	if err := s.makeFolder(); err != nil {
		return nil, err
	}
	r := &searchReport{Search: s, starts: pattern.Starts{Box: s.Box, Most: int64(s.Starts), Seed: s.Seed}}
	if s.seed != nil && r.starts.Exhaustive() {
		s.seed.AsIncidental()
	}
	for background, name := range backgrounds() {
		if s.Background == name || s.Background == bothBackgrounds {
			r.backgrounds = append(r.backgrounds, spatial.Strategy(background))
		}
	}
	total := r.starts.Count() * int64(len(r.backgrounds))
	rt.Monitor.Begin(total, "starts")
	for _, rule.Background = range r.backgrounds {
		finds, err := pattern.Search(ctx, rule, r.starts, s.Limits, rt.Threads, rt.Monitor.Advance)
		if err != nil {
			return nil, err
		}
		for _, find := range finds {
			r.specimens = append(r.specimens, specimen{Find: find, background: rule.Background, name: nameFind(find, rule.Background)})
		}
	}
	rt.Monitor.End(float64(total), "starts")
	for i := 0; i < len(r.specimens) && s.Folder != ""; i++ {
		if err := cmp.Or(s.save(&r.specimens[i]), ctx.Err()); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// makeFolder finds a bad path before any time is spent.
func (s *Search) makeFolder() error {
	if s.Folder == "" {
		return nil
	}
	if err := os.MkdirAll(s.Folder, 0o777); err != nil {
		return setting.Errorf("out", "cannot make the folder %s: %v", input.Quote(s.Folder), err)
	}
	probe, err := fsutil.Create(filepath.Join(s.Folder, "walker.txt"))
	if err == nil {
		probe.Discard()
	}
	return err
}

func kindOf(fate pattern.Fate) string {
	if fate == pattern.Walks {
		return "walker"
	}
	return "oscillator"
}

// nameFind names a find after its shape and motion, so that searches can share a folder.
func nameFind(f pattern.Find, background spatial.Strategy) string {
	sum := sha256.Sum256(fmt.Append(nil, figureRows(f.Phases[0], background, pattern.Point{}), f.Period(), f.Shift, f.Interval))
	return fmt.Sprintf("%s-%d%c-%x", kindOf(f.Fate()), f.Phases[0].Cells(), "dc"[background], sum[:4])
}

// save writes a pattern with margins so wide that, even on a torus of its own
// size, no phase meets itself.
func (s *Search) save(sp *specimen) error {
	first, width, height := sp.Phases[0], 0, 0
	for _, f := range sp.Phases {
		width, height = max(width, f.Width), max(height, f.Height)
	}
	rows := figureRows(first, sp.background, pattern.Point{X: 2 + (width-first.Width+1)/2, Y: 2 + (height-first.Height+1)/2})
	// The run ends as it began, so that its animation loops.
	side := (max(len(rows), len(rows[0]), 30) + 9) / 10 * 10
	turns := (side + sp.Period() - 1) / sp.Period()
	if sp.Fate() == pattern.Walks {
		for turns = 1; turns*sp.Shift.X%side != 0 || turns*sp.Shift.Y%side != 0; turns++ {
		}
	}
	stem := filepath.Join(s.Folder, sp.name)
	sp.file = stem + ".txt"
	sp.command = s.Command(slices.Concat([]string{"--init", sp.file}, ruleFlags(s.run),
		[]string{"--size", report.Int(side), "--steps", report.Int(turns * sp.Period()), "--out", stem + ".gif"}))
	f, err := fsutil.Create(sp.file)
	if err != nil {
		return err
	}
	fmt.Fprintf(f, "# %s. It %s for %v (%s).\n# %s\n# background: %c\n%s\n", among(first.Cells(), sp.background),
		motion(sp.Period(), sp.Shift), sp.Interval, ruleWords(s.run), strings.NewReplacer("\n", " ", "\r", " ").Replace(sp.command), "CD"[sp.background], strings.Join(rows, "\n"))
	return f.Commit()
}
