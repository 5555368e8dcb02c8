package source

import (
	"regexp"
	"strings"
	"testing"
)

// The order of the layers keeps out the server and the store. These are what it would let in.
func TestTheLabNeedsNoProcessesSocketsOrDatabases(t *testing.T) {
	t.Chdir(root)
	forbidden := regexp.MustCompile(`^(net|os/exec|database/sql|` + module + `/internal/proc(/.*)?)$`)
	for folder, dependencies := range listPackages(t, `{{join .Deps " "}}`) {
		for _, path := range dependencies {
			if strings.HasPrefix(folder+"/", "internal/lab/") && forbidden.MatchString(path) {
				t.Errorf("%s depends on %s", folder, path)
			}
		}
	}
}
