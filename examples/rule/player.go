package main

import "github.com/agon/agon/gather"

// A drifter walks in long straight lines, and meets whoever it sees.
type drifter struct {
	heading gather.Move
	// shyUntil is the turn until which it walks on, so that those who have met can part.
	shyUntil int
}

func newDrifter(gather.Board) gather.Player { return &drifter{} }

func (d *drifter) Move(v *gather.View) gather.Move {
	for id, place := range v.Others() {
		if place != gather.Stay && v.Turn() >= d.shyUntil {
			d.shyUntil = v.Turn() + 5
			if v.ID() < id { // if both stepped they would only swap cells
				return gather.Stay
			}
			return place
		}
	}
	if d.heading == gather.Stay || v.Random().IntN(8) == 0 {
		d.heading = gather.Move(v.Random().IntN(int(gather.NumMoves)))
	}
	return d.heading
}
