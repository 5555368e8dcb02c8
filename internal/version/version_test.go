package version

import (
	"runtime/debug"
	"strings"
	"testing"

	"github.com/agon/agon/internal/testutil"
)

// release is what "go version -m" shows of a release, with spaces for tabs.
const release = `path github.com/agon/agon/cmd/agon
mod github.com/agon/agon v1.2.3
dep golang.org/x/sys v0.50.0 h1:sys
build -buildmode=exe
build -compiler=gc
build -trimpath=true
build CGO_ENABLED=0
build GOARCH=amd64
build GOOS=linux
build GOAMD64=v1
build vcs.revision=c0ffee
build vcs.time=2030-01-02T03:04:05Z
build vcs.modified=false
`

// edited returns the release's record, with each old text replaced by the new one after it.
func edited(oldNew ...string) *debug.BuildInfo {
	info := testutil.Must(debug.ParseBuildInfo(strings.ReplaceAll(strings.NewReplacer(oldNew...).Replace(release), " ", "\t")))
	info.GoVersion = "go1.26.0"
	return info
}

func TestEachWayOfBuildingHasAName(t *testing.T) {
	const main = "mod " + module + " v1.2.3\n"
	for _, c := range []struct {
		edits            []string
		version, program string
	}{
		{nil, "v1.2.3", ""},
		{[]string{"v1.2.3", "(devel)"}, Devel, ""},
		{[]string{main, ""}, Devel, ""},
		{[]string{main, "dep " + module + " (devel)\n"}, Devel, ""},
		{[]string{main, "mod example.com/mine v0.7.0\ndep " + module + " v1.2.3 h1:agon\n"}, "v1.2.3", "example.com/mine v0.7.0"},
		{[]string{main, "mod example.com/mine (devel)\ndep " + module + " v0.0.0\n=> ../agon (devel) \n"}, Devel, "example.com/mine (devel)"},
	} {
		want := Info{c.version, c.program, "c0ffee", "2030-01-02T03:04:05Z", false, "go1.26.0", "linux/amd64"}
		if got := Of(edited(c.edits...)); got != want {
			t.Errorf("%q: got %+v, want %+v", c.edits, got, want)
		}
	}
	if !Of(edited("modified=false", "modified=true")).Modified {
		t.Error("a modified clone is not marked")
	}
}

func TestTheSourceIDIsOfTheCommitAndTheCompilerAlone(t *testing.T) {
	want, _ := SourceID(edited())
	for _, edits := range [][]string{
		{"linux", "darwin", "amd64", "arm64", "GOAMD64=v1", "GOARM64=v8.0"},
		{"linux", "windows", "dep ", "dep github.com/inconshreveable/mousetrap v1.1.0 h1:trap\ndep "},
		{"build -trimpath=true\n", "", "CGO_ENABLED=0", "CGO_ENABLED=1"},
		{"v1.2.3", "v0.0.0-20300102030405-c0ffee"},
	} {
		if got, ok := SourceID(edited(edits...)); got != want || !ok {
			t.Errorf("%q changed the id from %q to %q", edits, want, got)
		}
	}
	newerGo := edited()
	newerGo.GoVersion = "go1.26.1"
	for _, info := range []*debug.BuildInfo{newerGo, edited("c0ffee", "decade"), edited("cmd/agon", "cmd/other"), edited("-compiler=gc", "-tags=purego")} {
		if got, ok := SourceID(info); got == want || !ok {
			t.Errorf("the id is %q for\n%v", got, info)
		}
	}
	for _, edits := range [][]string{{"modified=false", "modified=true"}, {"build vcs.modified=false\n", ""}, {" h1:sys", ""}, {" h1:sys", "\n=> ../sys (devel) "}} {
		if _, ok := SourceID(edited(edits...)); ok {
			t.Errorf("%q: the commit does not pin these sources", edits)
		}
	}
}
