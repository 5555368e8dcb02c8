// Release builds agon's archives, one for each system, and their checksums.
// Run it in a git clone, as docs/install.md describes:
//
//	go run ./tools/release [--version v1.2.3] [--targets linux/amd64,darwin/arm64] [--out DIR]
package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"debug/buildinfo"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/version"
)

const allTargets = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"

func main() {
	r := release{clone: ".", log: os.Stderr}
	flag.StringVar(&r.version, "version", "", "the release's `name`, such as v1.2.3 (default: the commit's tag)")
	flag.StringVar(&r.targets, "targets", allTargets, "the `systems` to build for")
	flag.StringVar(&r.out, "out", "", "the new `folder` to make (default: dist/VERSION in the clone)")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := r.run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		if input.IsBad(err) {
			os.Exit(2)
		}
		os.Exit(1)
	}
}

// A target is a system and a CPU, by Go's names for them.
type target struct{ os, arch string }

func (t target) String() string { return t.os + "/" + t.arch }

func parseTargets(list string) (targets []target, err error) {
	for name := range strings.SplitSeq(list, ",") {
		if name, err = input.Choose("target", name, strings.Split(allTargets, ",")); err != nil {
			return nil, err
		}
		system, arch, _ := strings.Cut(name, "/")
		if t := (target{system, arch}); !slices.Contains(targets, t) {
			targets = append(targets, t)
		}
	}
	return targets, nil
}

const (
	mainPackage = "./cmd/agon"
	sumsFile    = "SHA256SUMS"
)

// A release is one run of this program.
type release struct {
	clone, version, targets, out string
	log                          io.Writer
}

// run makes the folder of archives, whole or not at all.
func (r release) run(ctx context.Context) error {
	targets, err := parseTargets(r.targets)
	if err != nil {
		return err
	}
	s, err := findSource(ctx, r.clone, r.version)
	if err != nil {
		return err
	}
	out := filepath.Clean(cmp.Or(r.out, filepath.Join(s.dir, "dist", s.version)))
	if _, err := os.Lstat(out); err == nil {
		return input.Errorf("%s exists; remove it, or name a new folder with --out", out)
	}
	if err := os.MkdirAll(filepath.Dir(out), 0o777); err != nil {
		return err
	}
	work, err := os.MkdirTemp(filepath.Dir(out), ".release-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	if work, err = filepath.Abs(work); err != nil {
		return err
	}
	if s, err = s.copyTo(ctx, filepath.Join(work, "source")); err != nil {
		return err
	}
	archives := filepath.Join(work, "archives")
	if err := os.Mkdir(archives, 0o777); err != nil {
		return err
	}

	var sums []byte
	var sharedID string
	for _, t := range targets {
		fmt.Fprintf(r.log, "building %s for %v\n", s.version, t)
		manual, err := readFiles(s.dir, "README.md", "LICENSE", "docs", "examples")
		if err != nil {
			return err
		}
		licences, err := s.licences(ctx, t)
		if err != nil {
			return err
		}
		program, id, err := s.build(ctx, t, work)
		if err != nil {
			return err
		}
		if sharedID = cmp.Or(sharedID, id); id != sharedID {
			return fmt.Errorf("the build id is %s for %v but %s for %v, so neither would take the other as a worker", id, t, sharedID, targets[0])
		}
		name, data, err := pack(t, s.version, s.date, slices.Concat(manual, licences, []file{program}))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(archives, name), data, 0o666); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), name)
	}
	if err := os.WriteFile(filepath.Join(archives, sumsFile), sums, 0o666); err != nil {
		return err
	}
	if err := os.Rename(archives, out); err != nil {
		return err
	}
	fmt.Fprintf(r.log, "wrote %s, with the build id %s\n", out, sharedID)
	return nil
}

// goEnv overrides the user's settings that would change what is built.
func goEnv(t target) []string {
	return []string{"GOOS=" + t.os, "GOARCH=" + t.arch, "GOAMD64=v1", "GOARM64=v8.0", "CGO_ENABLED=0", "GOWORK=off", "GOFLAGS=-mod=readonly"}
}

// build compiles the program into a folder, and returns it with its build id.
func (s source) build(ctx context.Context, t target, folder string) (program file, id string, err error) {
	program = file{name: "agon", mode: 0o755}
	if t.os == "windows" {
		program.name += ".exe"
	}
	path := filepath.Join(folder, program.name)
	if _, err := s.output(ctx, goEnv(t), "go", "build", "-trimpath", "-buildvcs=true", "-ldflags=-s -w", "-o", path, mainPackage); err != nil {
		return file{}, "", err
	}
	info, err := buildinfo.ReadFile(path)
	if err != nil {
		return file{}, "", err
	}
	if got := version.Of(info).Version; got != s.version {
		return file{}, "", input.Errorf("Go named the build %s, not %s; from v2 on, the module's path must end in the major version", got, s.version)
	}
	id, ok := version.SourceID(info)
	if !ok {
		return file{}, "", input.Errorf("the commit does not pin every module, so each system would have its own build id; take any replace out of go.mod")
	}
	program.data, err = os.ReadFile(path)
	return program, id, err
}
