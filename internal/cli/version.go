package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/version"
)

func (a *app) versionCommand() *cobra.Command {
	out := a.NewOutput()
	cmd := &cobra.Command{
		Use: "version", Short: "Name this build: its version, commit, and the id that workers must share", Args: cmdutil.Arity(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			id, portable, err := version.ID()
			if err != nil {
				return err
			}
			return out.Show(cmd.Context(), a.Stdout, buildReport{version.This(), id, portable})
		},
	}
	out.AddFlags(cmd)
	return cmd
}

// A buildReport names this build of agon.
type buildReport struct {
	version.Info
	id       string
	portable bool
}

func (b buildReport) Text() []report.Table {
	var lines []string
	add := func(name, value string) { lines = append(lines, fmt.Sprintf("%-8s %s", name, value)) }
	add("agon", b.Version)
	if b.Program != "" {
		add("Program", b.Program)
	}
	switch {
	case b.Commit == "":
		add("Commit", "not recorded; go build and go install record it in a git clone")
	case b.Modified:
		add("Commit", b.Commit+" of "+b.Date+", modified")
	default:
		add("Commit", b.Commit+" of "+b.Date)
	}
	add("Go", b.Go+" for "+b.System)
	if b.portable {
		add("Build", b.id+", the same on every system for this commit and this Go")
	} else {
		add("Build", b.id+", of this file only")
	}
	return []report.Table{report.Paragraph(lines...)}
}

func (b buildReport) JSON() report.Object {
	return report.Object{}.With("version", b.Version).With("program", b.Program).
		With("commit", b.Commit).With("date", b.Date).With("modified", b.Modified).
		With("go", b.Go).With("system", b.System).With("build", b.id).With("portable", b.portable)
}

func (b buildReport) CSV() report.Table { return b.JSON().Row() }
