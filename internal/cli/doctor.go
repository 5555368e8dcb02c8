package cli

import (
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
	out := a.NewOutput()
	cmd := &cobra.Command{
		Use: "doctor", Short: "Report the Java, Python, Go and sandbox that agents can use", Args: cmdutil.Arity(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var d diagnosis
			for _, f := range toolchain.FindTools(cmd.Context()) {
				d = append(d, findingOf(f.Language, f.Version+" at "+f.Path, f.Problem))
			}
			s := sandbox.Probe(cmd.Context())
			box := finding{"Sandbox", s.Level != sandbox.None, s.Level.String(), s.Advice}
			if box.Found {
				box.Advice = strings.TrimSpace(strings.Join([]string{s.Stops, s.Gaps, s.Advice}, "\n"))
			}
			cache, err := toolchain.CacheDir()
			d = append(d, box, findingOf("Cache", cache, err),
				finding{"Memory", true, "a budget of " + protocol.ShowSize(protocol.DefaultBudget()) + " for agents", ""},
				finding{"agon", true, fmt.Sprintf("%s for %s/%s", sweep.Version(), runtime.GOOS, runtime.GOARCH), ""})
			return out.Show(cmd.Context(), a.Stdout, d)
		},
	}
	out.AddFlags(cmd)
	return cmd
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

// A diagnosis is the report of agon doctor.
type diagnosis []finding

func (d diagnosis) Text() []report.Table {
	var lines []string
	for _, f := range d {
		lines = append(lines, fmt.Sprintf("%-8s %s", f.Name, f.Detail))
		for line := range strings.Lines(f.Advice) {
			lines = append(lines, strings.Repeat(" ", 9)+strings.TrimSpace(line))
		}
	}
	return []report.Table{report.Paragraph(lines...)}
}

func (d diagnosis) JSON() report.Object {
	return report.Object{}.With("findings", report.ListOf(len(d), func(i int) finding { return d[i] }))
}

func (d diagnosis) CSV() report.Table {
	var rows [][]string
	for _, f := range d {
		rows = append(rows, []string{f.Name, fmt.Sprint(f.Found), f.Detail, f.Advice})
	}
	return report.Table{Columns: report.Words("name", "found", "detail", "advice"), Rows: report.Rows(rows...)}
}
