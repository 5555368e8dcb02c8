package cli

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep"
)

func (a *app) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "doctor", Short: "Report the Java, Python, Go and sandbox that agents can use", Args: cmdutil.Arity(0, 0)}
	return a.reportCommand(cmd, a.NewOutput(), func(ctx context.Context, _ []string) (report.Report, error) {
		var d []finding
		for _, f := range toolchain.FindTools(ctx) {
			d = append(d, findingOf(f.Language, f.Version+" at "+f.Path, f.Problem))
		}
		s := sandbox.Probe(ctx)
		box := finding{"Sandbox", s.Level != sandbox.None, s.Level.String(), s.Advice}
		if box.Found {
			box.Advice = strings.TrimSpace(strings.Join([]string{s.Stops, s.Gaps, s.Advice}, "\n"))
		}
		cache, err := toolchain.CacheDir()
		d = append(d, box, findingOf("Cache", cache, err),
			finding{"Memory", true, "a budget of " + protocol.ShowSize(protocol.DefaultBudget()) + " for agents", ""},
			finding{"agon", true, fmt.Sprintf("%s for %s/%s", sweep.Version(), runtime.GOOS, runtime.GOARCH), ""})
		return findingsReport(d), nil
	})
}

// A finding says whether this machine has one thing that agents need.
type finding struct {
	Name   string `json:"name"`
	Found  bool   `json:"found"`
	Detail string `json:"detail"`
	Advice string `json:"advice"`
}

func findingOf(name, detail string, problem error) finding {
	if problem != nil {
		return finding{name, false, "missing", problem.Error()}
	}
	return finding{name, true, detail, ""}
}

func findingsReport(findings []finding) report.Report {
	var lines []string
	var rows [][]string
	for _, f := range findings {
		rows = append(rows, []string{f.Name, fmt.Sprint(f.Found), f.Detail, f.Advice})
		lines = append(lines, fmt.Sprintf("%-8s %s", f.Name, f.Detail))
		for line := range strings.Lines(f.Advice) {
			lines = append(lines, strings.Repeat(" ", 9)+strings.TrimSpace(line))
		}
	}
	return cmdutil.StaticReport{
		Blocks: []report.Table{report.Paragraph(lines...)},
		Fields: report.Object{}.With("findings", report.ListOf(len(findings), func(i int) finding { return findings[i] })),
		Table:  report.Table{Columns: report.Words("name", "found", "detail", "advice"), Rows: report.Rows(rows...)},
	}
}
