package cli

import (
	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/experiment"
)

func (a *app) spatialCommand() *cobra.Command {
	return group("spatial", "Let cells on a lattice imitate their best neighbour", a.latticeCommand())
}

func (a *app) latticeCommand() *cobra.Command {
	return a.runs(&cobra.Command{
		Use: "run", Short: "Run the spatial Prisoner's Dilemma of Nowak and May", Args: arity(0, 0),
		Long: `Run the spatial Prisoner's Dilemma of Nowak and May. Each cell plays its 3 x 3
block, itself included, and then copies the best cell in it.

--out writes the last lattice (.txt, .png), the whole run (.gif), the number of
cooperators at each step (.csv), or the summary (.json).`,
		Example: `  agon spatial run --size 200 --steps 500 --burn-in 200 --out chaos.gif
  agon spatial run --init kaleidoscope --edges fixed --steps 217 --out carpet.png`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}, experiment.NewLattice(), func([]string) {})
}
