package source

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/agon/agon"

// layers lists folders from the lowest up, as docs/contributors/architecture.md does. A package belongs to
// the longest folder that holds it. It may import packages of its own layer, and of any lower one.
var layers = []string{
	"kit",
	"internal/input internal/num internal/report internal/setting internal/stats internal/fsutil internal/parallel internal/connlimit internal/version internal/testutil random fault",
	"engine",
	"game equilibrium spatial gather repeated internal/matchrand internal/fsm",
	"catalog",
	"internal/protocol",
	"internal/chart",
	"internal/experiment",
	"internal/tournament",
	"internal/family",
	"internal/lab",
	"internal/proc",
	"internal/sweep",
	"internal/cluster",
	"internal/classroom",
	"internal/web",
	"internal/cli",
	". cmd tools e2e",
}

// layerOf returns -1 for a package that is in no layer.
func layerOf(folder string) int {
	found, longest := -1, 0
	for layer, line := range layers {
		for _, name := range strings.Fields(line) {
			if strings.HasPrefix(folder+"/", name+"/") && len(name) > longest {
				found, longest = layer, len(name)
			}
		}
	}
	return found
}

// listPackages returns what a template of "go list" gives for each of the module's packages, by folder.
func listPackages(t *testing.T, template string) map[string][]string {
	out, err := exec.Command("go", "list", "-f", "{{.ImportPath}} "+template, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		words := strings.Fields(line)
		packages[folderOf(words[0])] = words[1:]
	}
	return packages
}

func folderOf(path string) string {
	if path == module {
		return "."
	}
	return strings.TrimPrefix(path, module+"/")
}

func TestPackagesImportOnlyLowerLayers(t *testing.T) {
	t.Chdir(root)
	for folder, imports := range listPackages(t, `{{join .Imports " "}}`) {
		if layerOf(folder) < 0 {
			t.Errorf("%s is in no layer; add it to the list", folder)
		}
		for _, path := range slices.DeleteFunc(imports, func(path string) bool { return !strings.HasPrefix(path, module) }) {
			if layerOf(folderOf(path)) > layerOf(folder) {
				t.Errorf("%s imports %s, which is in a higher layer", folder, folderOf(path))
			}
		}
	}
}
