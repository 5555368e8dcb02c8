package cli

import (
	"bytes"
	"context"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/family/repeated/machines"
	"github.com/agon/agon/internal/fsm/diagram"
	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

func (a *app) machineDrawCommand() *cobra.Command {
	gameSpec, format := "", "svg"
	var paths []string
	cmd := &cobra.Command{
		Use: "draw MACHINE", Short: "Draw a machine as SVG, or as DOT for Graphviz",
		Long:    "Draw a machine, once for each role that it plays. SVG needs no other program, and\nopens in a browser. DOT is for Graphviz, and JSON lists the states and arrows.",
		Example: "  agon machine draw punitive --out punitive.svg\n  agon machine draw mine.yaml --format dot | dot -Tpdf > mine.pdf",
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := machines.CompileMachine(cmd.Context(), a.machineRuntime(), args[0], gameSpec)
			if err != nil {
				return err
			}
			a.protectGameOf(c.Machine, args[0])
			d := drawing{machineReport: machineReport{c}}
			for _, t := range c.Tables {
				d.graphs = append(d.graphs, diagram.New(c.Machine.Name()+" in "+describeSide(t), t))
			}
			err = a.WriteFiles(cmd.Context(), paths, func(f *fsutil.File) error {
				picture, err := d.render(cmd.Context(), f.Path)
				f.Write(picture) // Commit reports any failure
				return err
			})
			if err != nil || savedOnly(cmd) {
				return err
			}
			picture, err := d.render(cmd.Context(), "."+format)
			if err == nil {
				_, err = a.Stdout.Write(picture)
			}
			return err
		},
	}
	a.addMachineArgument(cmd, &gameSpec)
	cmdutil.AddFlags(cmd, setting.Choice(&format, "format", []string{"svg", "dot", report.JSON}, "the form of standard output"))
	cmd.Flags().StringArrayVar(&paths, "out", nil, "write a `FILE` that ends in "+drawingExtensions+" instead; may be repeated")
	return cmd
}

const drawingExtensions = ".svg, .dot, .gv or .json"

// A drawing is a machine's diagrams, one for each role that it plays.
type drawing struct {
	machineReport
	graphs []*diagram.Graph
}

func (d drawing) JSON() report.Object {
	return report.Object{}.With("name", d.Machine.Name()).With("game", d.Game.Name()).
		With("diagrams", report.ListOf(len(d.graphs), func(i int) *diagram.Graph { return d.graphs[i] }))
}

// render returns the contents for a file of this name.
func (d drawing) render(ctx context.Context, path string) ([]byte, error) {
	switch cmdutil.Extension(path) {
	case ".svg":
		return diagram.SVG(d.graphs...)
	case ".dot", ".gv":
		return diagram.DOT(d.graphs...), nil
	case ".json":
		var b bytes.Buffer
		err := report.Write(ctx, &b, d, report.JSON)
		return b.Bytes(), err
	}
	return nil, setting.Errorf("out", "cannot write %s; end its name in %s", input.Quote(path), drawingExtensions)
}
