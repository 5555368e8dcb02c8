package kernel

import (
	"golang.org/x/sys/cpu"

	"github.com/agon/agon/spatial/internal/shape"
)

// AVX2 returns the 256-bit routines, or nil if this CPU cannot run them.
func AVX2() *Routines {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasPOPCNT {
		return nil
	}
	return &Routines{
		shape.AVX2(),
		blockRoutines{countAVX2, countUsualAVX2, outrightAVX2, guardedAVX2, orderedAVX2, settleInTwoPasses(outrightAVX2, storeAVX2)},
		crossRoutines(countCrossAVX2, guardedCrossAVX2, orderedCrossAVX2, storeAVX2),
		gradeAVX2, keepAVX2, storeAVX2, maskAVX2, moveAVX2,
	}
}

// AVX512 returns the 512-bit routines, or nil if this CPU cannot run them.
func AVX512() *Routines {
	if !cpu.X86.HasAVX512F || !cpu.X86.HasPOPCNT {
		return nil
	}
	return &Routines{
		shape.AVX512(),
		blockRoutines{countAVX512, countUsualAVX512, outrightAVX512, guardedAVX512, orderedAVX512, settleAVX512},
		crossRoutines(countCrossAVX512, guardedCrossAVX512, orderedCrossAVX512, storeAVX512),
		gradeAVX512, keepAVX512, storeAVX512, maskAVX512, moveAVX512,
	}
}

func countAVX2(b *brick)
func countUsualAVX2(b *brick)
func outrightAVX2(b *brick, clauses []clause)
func guardedAVX2(b *brick, clauses []clause)
func orderedAVX2(b *brick, clauses []clause)
func countCrossAVX2(b *brick)
func guardedCrossAVX2(b *brick, clauses []clause)
func orderedCrossAVX2(b *brick, clauses []clause)
func gradeAVX2(planes, cells []uint64, stride int, grades []grade)
func keepAVX2(b *brick)
func storeAVX2(b *brick, to []uint64, stride int)
func maskAVX2(words []uint64, n, step int, mask *vector)
func moveAVX2(m *move, to, from, other []uint64, n, step int)

func countAVX512(b *brick)
func countUsualAVX512(b *brick)
func outrightAVX512(b *brick, clauses []clause)
func guardedAVX512(b *brick, clauses []clause)
func orderedAVX512(b *brick, clauses []clause)
func countCrossAVX512(b *brick)
func guardedCrossAVX512(b *brick, clauses []clause)
func orderedCrossAVX512(b *brick, clauses []clause)
func gradeAVX512(planes, cells []uint64, stride int, grades []grade)
func keepAVX512(b *brick)
func storeAVX512(b *brick, to []uint64, stride int)
func settleAVX512(b *brick, clauses []clause)
func maskAVX512(words []uint64, n, step int, mask *vector)
func moveAVX512(m *move, to, from, other []uint64, n, step int)
