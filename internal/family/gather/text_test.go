package gather

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/experiment/experimenttest"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/testutil"
)

func TestWhatAReportOnTeamsSays(t *testing.T) {
	const mixed = " --teams mixed --l 4 --w 4 --worst 0"
	for _, c := range []struct{ line, has, lacks string }{
		{"hunter random --n 2,3 --l 4 --w 4 --games 3", `(?s)Turns for 3 players.*The worst games.*\nOverall`, "no rank"},
		{"hunter --teams mixed --n 3 --l 4 --w 4 --games 1", `agon gather play hunter --n 3 `, "An effect"},
		{"hunter random --teams mixed --n 3 --l 6 --w 6 --worst 1", `1  hunter .* -\d+\.\d\d  -\d+\.\d\d to -\d(?s:.*)command\n(.*agon gather play \w+( \w+ \w+)? --n 3 --l 6 --w 6 --seed \d+\n){2}\{`, "minus"},
		{"hunter random --teams single --l 6 --w 6 --games 50", `\nhunter is better than random\.\n`, "luck"},
		{"hunter random --teams single --n 2,3 --boards 4x4,9x1 --games 5", `verdict,.*(\nhunter,random,.*,too-few-games,.*){5}\n$`, "is better than"},
		{"hunter random --teams mixed --n 1 --games 1", `(?s)\n +- +\w+ +- .*"rank":null,"mean":null.*"warnings": .*no rank.*under 10 games`, "no effect is"},
		{"random hunter --n 2 --games 70" + mixed, "An effect is", "warnings"},
	} {
		e := teamsOf(t, c.line)
		e.paired = strings.Contains(c.line, "--teams single")
		if text := experimenttest.EveryFormat(t, testutil.Must(e.Run(t.Context(), teamsRuntime()))); !regexp.MustCompile(c.has).MatchString(text) || strings.Contains(text, c.lacks) {
			t.Errorf("%s: want %q and not %q in\n%s", c.line, c.has, c.lacks, text)
		}
	}
}

func TestThreadsDoNotChangeMixedTeams(t *testing.T) {
	var reports []string
	for _, threads := range []int{1, 4} {
		rt := teamsRuntime()
		rt.Threads = threads
		e := teamsOf(t, "random waiter handshake sweeper hunter --teams mixed --n 3 --l 9 --w 8 --games 120")
		reports = append(reports, experimenttest.EveryFormat(t, testutil.Must(e.Run(t.Context(), rt))))
	}
	if reports[0] != reports[1] {
		t.Errorf("one thread gives\n%s\nand four\n%s", reports[0], reports[1])
	}
}

func TestGatherRefusesBadSettings(t *testing.T) {
	const ten = "1,2,3,4,5,6,7,8,9,10"
	for line, want := range map[string]string{
		"tournament --boards 4x4 --w 3":                            "--w: --boards already",
		"tournament --boards 44":                                   "as in 15x22",
		"tournament --n 2,,3":                                      "whole number",
		"tournament --among ,":                                     "a name is missing",
		"tournament --among random --teams mixed":                  "--among: .*--teams among",
		"tournament --among random --n 2 --seats 3":                "--seats: 3 is more",
		"tournament --among randm":                                 `--among.*did you mean "random"`,
		"tournament --n 11," + ten + " --l " + ten + " --w " + ten: "limit of 1000",
		"compare hunter random --teams mixed":                      "single or among",
		"play random --start 0,0;20,1":                             "--start",
		"play random --start 0,0,1,1":                              "semicolons",
		"play random hunter waiter --n 2":                          "--n: 3 players",
		"play random --n 100000":                                   "limit of 1024",
		"play random --l 10000 --w 10000":                          "limit",
		"replay missing.replay":                                    "missing.replay: cannot read",
		"play huntr":                                               `did you mean "hunter"`,
	} {
		words := strings.Fields(line)
		flags := slices.IndexFunc(append(words, "--"), func(word string) bool { return strings.HasPrefix(word, "--") })
		game, teams, pair := NewGame(), NewTeamTournament(), NewTeamComparison()
		game.Players, pair.Players = words[1:flags], words[1:flags]
		e := map[string]experiment.Experiment{"play": game, "tournament": teams, "compare": pair, "replay": &Replaying{words[1]}}[words[0]]
		var err error
		settings := e.Settings()
		for flag := range slices.Chunk(words[flags:], 2) {
			i := slices.IndexFunc(settings, func(s *setting.Setting) bool { return "--"+s.Name == flag[0] })
			err = cmp.Or(err, settings[i].Set(flag[1]))
		}
		if err == nil {
			_, err = e.Run(t.Context(), teamsRuntime())
		}
		if _, bad := errors.AsType[*input.Error](err); !bad || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%s: got %v, want bad input with %q", line, err, want)
		}
	}
}
