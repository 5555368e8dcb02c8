package live

import (
	"testing"

	"github.com/agon/agon/internal/testutil"
)

func TestAFailureAtTheEndIsAsOffline(t *testing.T) {
	testutil.Long(t)
	testutil.NeedProgram(t, "python3")
	r := onLoopback(t, "bos")
	r.limit("1m", "5m", 4)
	r.settings, r.repeats = "rounds: 10, self-play: false", 4
	path := r.write("saver.py", `import agon

class Saver(agon.Agent):
    def act(self, match: agon.Match) -> str:
        return match.random.choice(match.my_actions)

    def end(self, match: agon.Match) -> None:
        raise ValueError("could not save")
`)
	r.join("saver", path)
	records, _ := r.play(nil, "live:saver", "random")
	r.expect(records, 8, "saver", 8, "could not save")
	r.sameAsOffline(records, path, "random")
}
