package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/version"
)

func (a *app) versionCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "version", Short: "Name this build: its version, commit, and the id that workers must share", Args: cmdutil.Arity(0, 0)}
	return a.reportCommand(cmd, a.NewOutput(), describeBuild)
}

func describeBuild(context.Context, []string) (report.Report, error) {
	id, portable, err := version.ID()
	if err != nil {
		return nil, err
	}
	b := version.This()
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
	if portable {
		add("Build", id+", the same on every system for this commit and this Go")
	} else {
		add("Build", id+", of this file only")
	}
	fields := report.Object{}.With("version", b.Version).With("program", b.Program).
		With("commit", b.Commit).With("date", b.Date).With("modified", b.Modified).
		With("go", b.Go).With("system", b.System).With("build", id).With("portable", portable)
	return cmdutil.StaticReport{Blocks: []report.Table{report.Paragraph(lines...)}, Fields: fields, Table: fields.Row()}, nil
}
