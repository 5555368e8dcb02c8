// Package spatial plays evolutionary games on lattices and graphs. Its default is
// the spatial prisoner's dilemma of Nowak and May (1992).
//
// A [Lattice] is a start: see [Random], [Mixed], [Center], [NewLattice], [Patterns]
// and [ReadPattern]. A [Simulation] steps it under a [Model], which names a [Game],
// a [Neighborhood] or [Graph], and a [Rule]. The result depends on the start, the
// model and the seed, and never on the threads, the [Kernel] or a stop to [Resume].
// [Fixation] follows many single mutants.
//
// Coordinates count from 0 at the top left. Errors about sizes, settings and
// files are worded for the person who chose them.
package spatial
