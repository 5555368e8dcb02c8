package classfile

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
)

const stubborn = "start: s\nstates:\n  s: {play: stubborn, next: s}\n"

func TestErrors(t *testing.T) {
	testutil.RunBadExamples(t, "testdata/errors.txt", func(data []byte) error {
		_, err := load(t, string(data))
		return err
	})
}

// with returns settings with some more, given as a name and then its value.
func with(settings map[string]string, more ...string) map[string]string {
	all := maps.Clone(settings)
	for i := 0; i < len(more); i += 2 {
		all[more[i]] = more[i+1]
	}
	return all
}

// The defaults are part of the format.
func TestDefaults(t *testing.T) {
	class := mustLoad(t, "competitions: [{name: a, game: bos}]")
	want := &Competition{
		Name: "a", Title: "a", Family: "repeated", Summary: "bos, 100 rounds; 1s a move, 10s a game and 256M of memory",
		Offer: Offer{Languages: []string{Machine, Python, Java}, States: 1000}, Automatic: true, Rules: map[Kind]Rules{},
	}
	want.Live.Grace, want.Live.Matches = 30*time.Second, 32
	common := map[string]string{"rounds": "100", "noise": "0", "start-timeout": "30s", "agent-memory": "256M"}
	hosted := with(common, "move-timeout", "1s", "game-timeout", "10s")
	for _, r := range []Rules{
		{Kind: Check, Repeats: 1, Settings: hosted},
		{Kind: Practice, Repeats: 5, Opponents: 20, Settings: hosted},
		{Kind: Trial, Repeats: 20, Opponents: 200, Settings: with(hosted, "fresh", "true")},
		{Kind: Final, Repeats: 20, Opponents: 200, Settings: with(hosted, "fresh", "true")},
		{Kind: Live, Repeats: 1, Opponents: 200, Settings: with(common, "move-timeout", "3s", "time-bank", "15s", "game-timeout", "43s")},
	} {
		r.Family, r.Game, r.House = "repeated", "bos", []string{}
		want.Rules[r.Kind] = r
	}
	equal(t, "the competition", class.Competitions[0], want)
	class.Competitions, class.Folder = nil, ""
	equal(t, "the class", class, &Class{Title: "Class competition", Public: true, Uploads: Uploads{2 << 20, 200, 30}})
}

func TestEverythingGiven(t *testing.T) {
	class := mustLoad(t, `
Title: Théorie des jeux
leaderboard: {public: no, student-names: yes}
uploads: {size: 500 KB, files: 3, per-hour: 4}
competitions:
  - name: week-1
    title: <b>Week</b> 1
    game: games/own.yaml
    rounds: 7
    noise: 1/20
    self-play: false
    house: [house\firm.yaml, bot, exponential-weights:rate=2,feedback=own]
    languages: Python, JAVA, python
    packages: [numpy, lib/math.jar]
    max-states: 5
    game-timeout: 0
    agent-memory: 1g
    deadline: 2027-03-05T23:59:00Z
    practice: {repeats: 2, automatic: false}
    final: {repeats: 3, opponents: 50}
    live: {repeats: 4, move-timeout: 5s, game-timeout: 2m, grace: 1m, matches: 8}
`, "games/own.yaml", "name: own\nactions: [stubborn, compromise]\npayoffs:\n  stubborn: [[0, 0], [2, 1]]\n  compromise: [[1, 2], [0, 0]]\n",
		"house/firm.yaml", stubborn, "bot/Bot.java", "this is never compiled", "lib/math.jar", "")
	c, in := class.Competitions[0], func(path string) string { return filepath.Join(class.Folder, path) }
	equal(t, "the class", []any{class.Title, class.Public, class.StudentNames, class.Uploads}, []any{"Théorie des jeux", false, true, Uploads{500 << 10, 3, 4}})
	equal(t, "the competition", []any{c.Title, c.Summary, c.Automatic, c.Live.Grace, c.Live.Matches, c.Deadline},
		[]any{"<b>Week</b> 1", "own, 7 rounds with noise 0.05; 1s a move and 1G of memory", false, time.Minute, 8, time.Date(2027, 3, 5, 23, 59, 0, 0, time.UTC)})
	equal(t, "the offer", c.Offer, Offer{[]string{Python, Java}, []string{"numpy"}, []string{in("lib/math.jar")}, 5})
	equal(t, "the final", c.Rules[Final], Rules{
		Kind: Final, Family: "repeated", Game: in("games/own.yaml"), Repeats: 3, Opponents: 50,
		House: []string{in("house/firm.yaml"), in("bot"), "exponential-weights:rate=2,feedback=own"},
		Settings: map[string]string{
			"rounds": "7", "noise": "0.05", "self-play": "false", "fresh": "true",
			"move-timeout": "1s", "game-timeout": "0s", "start-timeout": "30s", "agent-memory": "1G",
		},
	})
	equal(t, "the others", []any{c.Rules[Practice].Repeats, c.Rules[Live].Repeats, c.Rules[Live].Settings["move-timeout"]}, []any{2, 4, "5s"})
	equal(t, "the live game-timeout", c.Rules[Live].Settings["game-timeout"], "2m0s")
}

func TestGather(t *testing.T) {
	all := mustLoad(t, `
competitions:
  - {name: a, n: [2, 3], boards: [5x6, 40 x 2], share-process: true}
  - {name: b, n: 4, boards: 9x9, teams: mixed, house: hunter, max-turns: 200, move-timeout: 2s, live: {n: 2, max-turns: 50}}
`).Competitions
	brief := func(r Rules) []any {
		s := r.Settings
		return []any{r.Repeats, r.PerEntrant, strings.Join(strings.Fields(s["teams"]+" "+s["n"]+" "+s["boards"]+" "+s["max-turns"]+" "+s["game-timeout"]+" "+s["share-process"]), " ")}
	}
	// The default cap on 40 x 2 is 33,000 turns, which take 165 s at 5 ms each.
	equal(t, "single final", brief(all[0].Rules[Final]), []any{50, false, "single 2,3 5x6,40x2 2m45s true"})
	equal(t, "single check", brief(all[0].Rules[Check]), []any{2, false, "single 2,3 5x6,40x2 2m45s true"})
	equal(t, "mixed final", brief(all[1].Rules[Final]), []any{50, true, "mixed 4 9x9 200 20s"})
	equal(t, "mixed check", brief(all[1].Rules[Check]), []any{2, false, "mixed 4 9x9 200 20s"})
	equal(t, "mixed live", brief(all[1].Rules[Live]), []any{1, true, "mixed 2 9x9 50 30.5s"})
	equal(t, "summary", all[1].Summary, "gather in mixed teams of 4, on 9x9, for at most 200 turns; 2s a move, 20s a game and 256M of memory")
	equal(t, "languages", all[0].Offer.Languages, []string{Python, Java})
}

func TestHouseFiles(t *testing.T) {
	for _, c := range []struct {
		house, want string
		files       []string
	}{
		{"Entrant-1.py", "are for students", []string{"Entrant-1.py", ""}},
		{"a.yaml", "are for students", []string{"a.yaml", "name: entrant-2-v1\n" + stubborn}},
		{"a.yaml", "a.yaml:3", []string{"a.yaml", strings.Replace(stubborn, "next: s", "next: t", 1)}},
		{"a.yaml", "cannot play bos-moods", []string{"a.yaml", strings.Replace(stubborn, "stubborn", "defect", 1)}},
		{"bot", "has no .java, .py or .go file", []string{"bot/notes.txt", ""}},
		{"bot", "bot can play only row", []string{"bot/bot.py", "", "bot/agon.yaml", "role: row"}},
	} {
		_, err := load(t, "competitions:\n  - name: a\n    game: bos-moods\n    house: "+c.house, c.files...)
		if !input.IsBad(err) || !strings.Contains(err.Error(), "class.yaml:4:") || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gave %v, want %q", c.house, err, c.want)
		}
	}
}

func TestTheManualsExampleLoads(t *testing.T) {
	page := testutil.Must(os.ReadFile("../../../docs/instructors/class-file.md"))
	_, example, _ := strings.Cut(string(page), "```yaml")
	example, _, _ = strings.Cut(example, "```")
	equal(t, "competitions", len(mustLoad(t, example, "house/firm.yaml", stubborn).Competitions), 2)
}

func TestALargeClassTradesRepeatsForOpponents(t *testing.T) {
	for _, c := range []struct{ students, opponents, repeats, wantOpponents, wantRepeats int }{
		{200, 20, 5, 0, 5},
		{201, 20, 5, 20, 5},
		{202, 200, 20, 200, 20},
		{1000, 200, 20, 200, 4},
		{2000, 200, 20, 200, 2},
		{5000, 200, 20, 200, 2},
		{5000, 200, 1, 200, 1},
		{900, 1000, 20, 1000, 20},
		{900, 0, 20, 0, 20}, // a round that was frozen with no sample
	} {
		opponents, repeats := Rules{Opponents: c.opponents, Repeats: c.repeats}.Sample(c.students)
		if opponents != c.wantOpponents || repeats != c.wantRepeats {
			t.Errorf("%+v: got %d opponents and %d repeats", c, opponents, repeats)
		}
	}
}

var builtin = sync.OnceValue(catalog.Builtin)

// load reads a class file from a new folder, beside files that are given as a path and then its text.
func load(t *testing.T, text string, files ...string) (*Class, error) {
	t.Helper()
	folder := t.TempDir()
	files = append(files, Name, text)
	tree := fstest.MapFS{}
	for file := range slices.Chunk(files, 2) {
		tree[file[0]] = &fstest.MapFile{Data: []byte(file[1])}
	}
	if err := os.CopyFS(folder, tree); err != nil {
		t.Fatal(err)
	}
	return Load(t.Context(), filepath.Join(folder, Name), builtin())
}

func mustLoad(t *testing.T, text string, files ...string) *Class {
	t.Helper()
	class, err := load(t, text, files...)
	if err != nil {
		t.Fatal(err)
	}
	return class
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func TestEveryPresetLoads(t *testing.T) {
	for presets, want := range map[string]string{
		"": "bos", "bos": "bos", "BOS-moods": "bos-moods", "gather-single": "gather-single", "gather-mixed": "gather-mixed",
		"gather": "gather-single gather-mixed", strings.Join(Presets(), " "): "bos bos-moods gather-single gather-mixed",
	} {
		text := string(testutil.Must(Template(strings.Fields(presets)...)))
		var names []string
		for _, c := range mustLoad(t, text).Competitions {
			names = append(names, c.Name)
			if !c.Deadline.IsZero() || len(c.Rules) != 5 {
				t.Errorf("%s has the deadline %v and %d kinds of rules", c.Name, c.Deadline, len(c.Rules))
			}
		}
		equal(t, presets, strings.Join(names, " "), want)
		for _, c := range mustLoad(t, strings.ReplaceAll(text, "# deadline:", "deadline:")).Competitions {
			equal(t, "the example of a deadline", c.Deadline.UTC(), time.Date(2030, 3, 6, 4, 59, 0, 0, time.UTC))
		}
	}
	if _, err := Template("bos-mood"); err == nil || !strings.Contains(err.Error(), `did you mean "bos-moods"`) {
		t.Errorf("a slip gave %v", err)
	}
}
