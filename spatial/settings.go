package spatial

import (
	"fmt"
	"runtime"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial/internal/kernel"
)

// Options says how to run a model. The zero value is ready to use.
type Options struct {
	Seed    random.Seed // decides every draw
	Threads int         // the most to use; 0 means one for each CPU
	Kernel  Kernel
}

// Edges says what lies beyond the edge of a lattice.
type Edges int

const (
	EdgesWrap  Edges = iota // the opposite edge: the lattice is a torus
	EdgesFixed              // nothing to play or to copy
)

// Ties says whom a cell copies when the best cells of its block disagree.
type Ties int

const (
	TiesFirst  Ties = iota // itself if it is one of them, else the first in reading order
	TiesStay               // nobody
	TiesRandom             // one of them, each with the same chance
)

// A Neighborhood says which cells of a lattice are neighbours.
type Neighborhood int

const (
	NeighborsMoore      Neighborhood = iota // the eight around a cell
	NeighborsVonNeumann                     // the four that share a side
	// NeighborsHex is those four, the upper right and the lower left. With each
	// row drawn half a cell to the right of the one above, they are the six that touch.
	NeighborsHex
)

// Update says when cells change.
type Update int

const (
	UpdateSync  Update = iota // all at once
	UpdateAsync               // one at a time, at random; a step is as many updates as there are cells
)

// A Kernel is a way to compute steps. All give the same result. The vector
// kernels serve only some models: see [Model.CheckWith].
type Kernel int

const (
	KernelAuto     Kernel = iota // the fastest that this CPU has
	KernelLiteral                // a cell at a time, on one thread
	KernelPortable               // 64 cells at a time, or by tables, on any CPU
	KernelAVX2                   // 256 at a time
	KernelAVX512                 // 512 at a time
)

// Names returns the name of every value, in order.
func (Edges) Names() []string { return []string{"wrap", "fixed"} }

// Names returns the name of every value, in order.
func (Ties) Names() []string { return []string{"first", "stay", "random"} }

// Names returns the name of every value, in order.
func (Kernel) Names() []string { return []string{"auto", "literal", "portable", "avx2", "avx512"} }

// Names returns the name of every value, in order.
func (Neighborhood) Names() []string { return []string{"moore", "von-neumann", "hex"} }

// Names returns the name of every value, in order.
func (Update) Names() []string { return []string{"sync", "async"} }

func (n Neighborhood) String() string { return nameOf(n) }
func (u Update) String() string       { return nameOf(u) }
func (e Edges) String() string        { return nameOf(e) }
func (t Ties) String() string         { return nameOf(t) }
func (k Kernel) String() string       { return nameOf(k) }

// MarshalText returns the value's name.
func (e Edges) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// MarshalText returns the value's name.
func (t Ties) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// MarshalText returns the value's name.
func (k Kernel) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// MarshalText returns the value's name.
func (n Neighborhood) MarshalText() ([]byte, error) { return []byte(n.String()), nil }

// MarshalText returns the value's name.
func (u Update) MarshalText() ([]byte, error) { return []byte(u.String()), nil }

// UnmarshalText reads a name, in any letter case.
func (n *Neighborhood) UnmarshalText(text []byte) error { return parseName(n, "neighbourhood", text) }

// UnmarshalText reads a name, in any letter case.
func (u *Update) UnmarshalText(text []byte) error { return parseName(u, "kind of update", text) }

// UnmarshalText reads a name, in any letter case.
func (e *Edges) UnmarshalText(text []byte) error { return parseName(e, "kind of edge", text) }

// UnmarshalText reads a name, in any letter case.
func (t *Ties) UnmarshalText(text []byte) error { return parseName(t, "tie rule", text) }

// UnmarshalText reads a name, in any letter case.
func (k *Kernel) UnmarshalText(text []byte) error { return parseName(k, "kernel", text) }

// A named is an enumeration whose values have names.
type named interface {
	~int
	Names() []string
}

func nameOf[T named](value T) string {
	if value < 0 || int(value) >= len(value.Names()) {
		return fmt.Sprintf("%T(%d)", value, int(value))
	}
	return value.Names()[value]
}

func parseName[T named](value *T, what string, text []byte) error {
	names := (*value).Names()
	i := input.Find(names, string(text))
	if i < 0 {
		return input.Errorf("%s", input.Unknown(what, string(text), names))
	}
	*value = T(i)
	return nil
}

// checkNamed refuses a value that is not one of its type's constants.
func checkNamed[T named](value T, what string) error {
	return parseName(&value, what, []byte(nameOf(value)))
}

// Check refuses options that cannot be used on this machine.
func (o Options) Check() error {
	if o.Threads < 0 {
		return input.Errorf("the number of threads is negative; write 1 or more, or 0 for one on each CPU")
	}
	if err := checkNamed(o.Kernel, "kernel"); err != nil {
		return err
	}
	if !o.Kernel.Available() {
		return input.Errorf("this CPU cannot run the %s kernel; use auto, which here is %s and gives the same result",
			o.Kernel, KernelAuto.resolve())
	}
	return nil
}

// threads returns how many to use. Any beyond the CPUs would only get in each other's way.
func (o Options) threads() int {
	if o.Threads > 0 {
		return min(runtime.GOMAXPROCS(0), o.Threads)
	}
	return runtime.GOMAXPROCS(0)
}

// Available reports whether this CPU can run the kernel.
func (k Kernel) Available() bool { return k == KernelAuto || k == KernelLiteral || k.routines() != nil }

func (k Kernel) resolve() Kernel {
	switch {
	case k != KernelAuto:
		return k
	case KernelAVX512.Available():
		return KernelAVX512
	case KernelAVX2.Available():
		return KernelAVX2
	}
	return KernelPortable
}

// routines returns nil unless the kernel is bit-sliced and this CPU can run it.
func (k Kernel) routines() *kernel.Routines {
	switch k {
	case KernelPortable:
		return kernel.Portable()
	case KernelAVX2:
		return kernel.AVX2()
	case KernelAVX512:
		return kernel.AVX512()
	}
	return nil
}
