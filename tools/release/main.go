// Release builds agon's archives, one for each system, and their checksums.
// Run it in a git clone, as docs/install.md describes:
//
//	go run ./tools/release [--version v1.2.3] [--targets linux/amd64,darwin/arm64] [--out DIR]
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/agon/agon/internal/input"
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
