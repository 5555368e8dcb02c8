// Package genetic is an evolutionary search for a machine of a few states.
//
// Each generation adds as many offspring as there are survivors, and keeps the
// best that behave differently. An offspring displaces a parent that is no
// better, so the search drifts across plateaus.
package genetic

import (
	"cmp"
	"context"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/random"
)

// maxRemembered bounds the memory of fitnesses, in bytes.
const maxRemembered = 64 << 20

// A Search is one population. Set its fields, and call Step.
type Search struct {
	Side game.Side
	// Noisy lets machines look at their own action, which otherwise tells them nothing.
	Noisy        bool
	States, Size int
	Stream       *random.Stream
	// Founders join the first generation, if they are small enough.
	Founders []*fsm.Table
	// Fitness judges machines. It must give the same machine the same number.
	Fitness func(context.Context, []*fsm.Table) ([]float64, error)

	sight      fsm.Sight
	population []*genome // best first
	known      map[string]float64
	remembered int
}

// Best returns the best machine so far and its fitness, or nil before the first step.
func (s *Search) Best() (*fsm.Table, float64) {
	if len(s.population) == 0 {
		return nil, 0
	}
	return s.population[0].table, s.population[0].fitness
}

// Step runs one generation. After an error the population is as it was.
func (s *Search) Step(ctx context.Context) error {
	var offspring []*genome
	if s.population == nil {
		s.sight = Sight(s.Side, s.Noisy)
		for _, t := range s.Founders {
			if len(t.States) <= s.States && len(t.Mixes) == 0 {
				offspring = append(offspring, s.genomeOf(t))
			}
		}
	}
	for len(offspring) < s.Size {
		offspring = append(offspring, s.newOffspring())
	}
	if err := s.evaluate(ctx, offspring); err != nil {
		return err
	}
	all, seen := append(offspring, s.population...), map[string]bool{}
	slices.SortStableFunc(all, func(a, b *genome) int { return cmp.Compare(b.fitness, a.fitness) })
	// The smallest of the best leads, and the rest keep their order, the newest first.
	leader := 0
	for i, g := range all {
		if g.fitness == all[0].fitness && len(g.table.States) < len(all[leader].table.States) {
			leader = i
		}
	}
	all[0], all[leader] = all[leader], all[0]
	// Machines that differ only where no opponent leads them would soon fill the population.
	alike := map[float64]int{}
	all = slices.DeleteFunc(all, func(g *genome) bool {
		if seen[g.key] || alike[g.fitness] > s.Size/8 {
			return true
		}
		seen[g.key] = true
		alike[g.fitness]++
		return false
	})
	s.population = all[:min(len(all), s.Size)]
	return nil
}

// Sight returns what the machines of a search look at.
func Sight(side game.Side, noisy bool) fsm.Sight {
	return fsm.NewSight(side, [fsm.Parts]bool{noisy, true, side.NumTypes() > 1, side.NumOpponentTypes() > 1})
}

// evaluate gives each genome its fitness, and asks only about machines that are new.
func (s *Search) evaluate(ctx context.Context, genomes []*genome) error {
	if s.known == nil || s.remembered > maxRemembered {
		s.known, s.remembered = map[string]float64{}, 0
	}
	var keys []string
	var tables []*fsm.Table
	asked := map[string]bool{}
	for _, g := range genomes {
		s.decode(g)
		if _, known := s.known[g.key]; !known && !asked[g.key] {
			keys = append(keys, g.key)
			tables = append(tables, g.table)
			asked[g.key] = true
		}
	}
	fitnesses, err := s.Fitness(ctx, tables)
	if err != nil {
		return err
	}
	for i, key := range keys {
		s.known[key], s.remembered = fitnesses[i], s.remembered+len(key)+64
	}
	for _, g := range genomes {
		g.fitness = s.known[g.key]
	}
	return nil
}
