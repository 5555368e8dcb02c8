package agents

import (
	"regexp"
	"strings"
	"testing"

	"github.com/agon/agon"
	"github.com/agon/agon/catalog"
)

func TestASandboxedRunHasASecretSeed(t *testing.T) {
	d := project{t, t.TempDir()}
	t.Chdir(d.dir)
	d.write("plain.yaml", "family: repeated\nsettings: {game: bos, agents: [random, reluctant], rounds: 1}\n")
	d.write("program.yaml", "family: repeated\nsettings: {game: bos, agents: [random, mine.py], sandbox: true}\n")
	d.write("folder.yaml", "family: repeated\nsettings: {game: bos, agents: [random, folder]}\n")
	d.write("mine.py", "pass\n")
	d.write("folder/main.py", "")
	const done, badInput = 0, 2
	expect(t, badInput, "run folder.yaml --sandbox --db folder/a.db", "could read the seed")
	out := expect(t, done, "repeated play bos random random --sandbox", "To repeat")
	if strings.HasPrefix(out, "To repeat") {
		t.Errorf("the seed is printed before the game:\n%s", out)
	}
	const secret, short = `\d{30,39}`, `\d{6}`
	for _, c := range []struct {
		code       int
		line, seed string
	}{
		{done, "repeated play bos random random --sandbox", secret},
		{done, "gather play random --n 2 --l 3 --w 3 --sandbox", secret},
		{done, "run plain.yaml --sandbox --db a.db", secret},
		{badInput, "run plain.yaml --sandbox --shard 0/2", secret},
		{badInput, "run program.yaml --shard 0/2", secret},
		{done, "repeated play bos random random --sandbox --seed 7", "7"},
		{done, "run plain.yaml --sandbox --seed 7 --db b.db", "7"},
		{done, "repeated play bos random random --sandbox=false", short},
		{done, "run plain.yaml --db c.db", short},
	} {
		out := expect(t, c.code, c.line, "seed")
		if !regexp.MustCompile(`seed:? ` + c.seed + `\b`).MatchString(out) {
			t.Errorf("agon %s has no seed like %s:\n%s", c.line, c.seed, out)
		}
	}
}

func expect(t *testing.T, code int, line, want string) string {
	t.Helper()
	var out strings.Builder
	if got := agon.Run(t.Context(), catalog.Builtin(), strings.Fields(line), &out, &out); got != code || !strings.Contains(out.String(), want) {
		t.Fatalf("agon %s ended with %d, want %d and %q:\n%s", line, got, code, want, &out)
	}
	return out.String()
}
