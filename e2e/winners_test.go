package e2e

import (
	"io"
	"strings"
	"testing"

	"github.com/agon/agon"
	"github.com/agon/agon/catalog"
)

func TestTheExampleWinnersScoreAsTheySay(t *testing.T) {
	for name, scores := range map[string]string{
		"reluctant-most": "[300,700]", "reluctant-lead": "[175,75]", "punitive-most": "[302,678]", "punitive-lead": "[14,6]",
	} {
		var stdout strings.Builder
		opponent, _, _ := strings.Cut(name, "-")
		agon.Run(t.Context(), catalog.Builtin(), []string{"repeated", "play", "bos", "../examples/machines/" + name + ".yaml", opponent, "--format", "json"}, &stdout, io.Discard)
		if !strings.Contains(stdout.String(), `"scores": `+scores) {
			t.Errorf("%s does not score %s", name, scores)
		}
	}
}
