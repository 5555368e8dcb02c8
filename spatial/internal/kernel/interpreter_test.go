//go:build amd64 || arm64

package kernel

import (
	"fmt"
	"math/big"
	"math/bits"
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unsafe"

	"github.com/agon/agon/spatial/internal/shape"
)

// This file runs the generated assembly on a CPU that may lack its features, by
// interpreting the few instructions that it uses. Unlike a CPU, it refuses to
// touch memory that a routine was not given.

// An operand is a register, a constant, or memory at base + scale*index + offset.
type operand struct {
	kind        byte // 'R' for a general register, 'V' for a vector register, '$' or 'M'
	base, index int
	scale       uint64
	offset      uint64
}

type instruction struct {
	op       string
	operands []operand // in Go's order, with the destination last
	target   string    // of a jump
}

type routine struct {
	code   []instruction
	labels map[string]int
}

// general numbers the general registers. The first is no register, and stays 0.
func general(name string) int {
	for i, known := range strings.Split(",FP,AX,BX,CX,DX,SI,DI,R8,R9,R10,R11,R12,R13,R14,R15", ",") {
		if name == known {
			return i
		}
	}
	panic("unknown register " + name)
}

// constant reads a number, or a name that go_asm.h would define.
func constant(text string) uint64 {
	if n, err := strconv.ParseInt(text, 0, 64); err == nil || text == "" {
		return uint64(n)
	}
	name, field, _ := strings.Cut(text, "_")
	t := map[string]reflect.Type{
		"brick": reflect.TypeFor[brick](), "clause": reflect.TypeFor[clause](), "grade": reflect.TypeFor[grade](), "move": reflect.TypeFor[move](),
	}[name]
	if field == "_size" {
		return uint64(t.Size())
	}
	f, ok := t.FieldByName(field)
	if !ok {
		panic("unknown field " + text)
	}
	return uint64(f.Offset)
}

// parse reads a file of assembly into its routines, by name.
func parse(file string) map[string]*routine {
	text, err := os.ReadFile(file)
	if err != nil {
		panic(err)
	}
	memory := regexp.MustCompile(`^(?:\w+\+)?([-\w]*)\((\w+)\)(?:\((\w+)\*(\d)\))?$`)
	routines := map[string]*routine{}
	for _, section := range strings.Split(string(text), "TEXT ·")[1:] {
		name, _, _ := strings.Cut(section, "(")
		r := &routine{labels: map[string]int{}}
		routines[name] = r
		for _, line := range strings.Split(section, "\n")[1:] {
			fields := strings.Fields(strings.ReplaceAll(line, ",", ""))
			if len(fields) == 0 {
				continue
			}
			if label, ok := strings.CutSuffix(fields[0], ":"); ok {
				r.labels[label] = len(r.code)
				continue
			}
			in := instruction{op: fields[0]}
			for _, field := range fields[1:] {
				switch m := memory.FindStringSubmatch(field); {
				case in.op[0] == 'J':
					in.target = field
				case m != nil:
					in.operands = append(in.operands, operand{'M', general(m[2]), general(m[3]), constant(m[4]), constant(m[1])})
				case field[0] == '$':
					in.operands = append(in.operands, operand{kind: '$', offset: constant(field[1:])})
				case field[0] == 'Y' || field[0] == 'Z':
					in.operands = append(in.operands, operand{kind: 'V', base: int(constant(field[1:]))})
				default:
					in.operands = append(in.operands, operand{kind: 'R', base: general(field)})
				}
			}
			r.code = append(r.code, in)
		}
	}
	return routines
}

// A machine is the state of one call.
type machine struct {
	lanes   int
	memory  [][]uint64
	general [16]uint64
	vectors [32]vector
}

func addressOf(words []uint64) uint64 { return uint64(uintptr(unsafe.Pointer(&words[0]))) }

// wordsOf returns the memory of n values.
func wordsOf[T any](first *T, n int) []uint64 {
	return unsafe.Slice((*uint64)(unsafe.Pointer(first)), n*int(unsafe.Sizeof(*first))/8)
}

func (m *machine) address(o operand) uint64 {
	return m.general[o.base] + o.scale*m.general[o.index] + o.offset
}

// words returns the n words that an operand stands for.
func (m *machine) words(o operand, n int) []uint64 {
	switch o.kind {
	case '$':
		return []uint64{o.offset}
	case 'R':
		return m.general[o.base:][:1]
	case 'V':
		return m.vectors[o.base][:n]
	}
	address := m.address(o)
	for _, region := range m.memory {
		if i := (address - addressOf(region)) / 8; address%8 == 0 && i+uint64(n) <= uint64(len(region)) {
			return region[i:][:n]
		}
	}
	panic(fmt.Sprintf("%+v is out of bounds", o))
}

func (m *machine) run(r *routine) {
	zero := false
	for next := 0; ; {
		in := &r.code[next]
		next++
		switch in.op {
		case "RET":
			return
		case "VZEROUPPER", "PREFETCHT0":
		case "JEQ", "JNZ":
			if zero == (in.op == "JEQ") {
				next = r.labels[in.target]
			}
		default:
			if in.op[0] == 'V' {
				m.vector(in)
			} else {
				zero = m.scalar(in)
			}
		}
	}
}

// scalar reports whether the result is 0. Every jump directly follows the
// instruction that it tests.
func (m *machine) scalar(in *instruction) (zero bool) {
	word := func(i int) *uint64 { return &m.words(in.operands[i], 1)[0] }
	to := word(len(in.operands) - 1)
	switch in.op {
	case "MOVQ":
		*to = *word(0)
	case "LEAQ":
		*to = m.address(in.operands[0])
	case "ADDQ":
		*to += *word(0)
	case "SUBQ":
		*to -= *word(0)
	case "DECQ":
		*to--
	case "SHLQ":
		*to <<= *word(0)
	case "XORL":
		*to = uint64(uint32(*to ^ *word(0)))
	case "IMUL3Q":
		*to = *word(0) * *word(1)
	case "POPCNTQ":
		*to = uint64(bits.OnesCount64(*word(0)))
	case "CMPB":
		return byte(*word(0)) == byte(*to)
	default:
		panic("unknown instruction " + in.op)
	}
	return *to == 0
}

func (m *machine) vector(in *instruction) {
	last := len(in.operands) - 1
	to := m.words(in.operands[last], m.lanes)
	// As Intel numbers them: the destination, the first source and the second.
	a, b := m.words(in.operands[last-1], m.lanes), m.words(in.operands[max(last-2, 0)], m.lanes)
	var out vector
	for i := range to {
		switch in.op {
		case "VMOVDQU", "VMOVDQU64":
			out[i] = a[i]
		case "VPAND", "VPANDQ":
			out[i] = a[i] & b[i]
		case "VPANDN", "VPANDNQ":
			out[i] = ^a[i] & b[i]
		case "VPOR", "VPORQ":
			out[i] = a[i] | b[i]
		case "VPXOR", "VPXORQ":
			out[i] = a[i] ^ b[i]
		case "VPSLLVQ":
			out[i] = a[i] << b[i]
		case "VPSRLVQ":
			out[i] = a[i] >> b[i]
		case "VPERMD":
			for half := range 2 {
				from := a[i] >> (32 * half) % uint64(2*m.lanes)
				out[i] |= uint64(uint32(b[from/2]>>(32*(from%2)))) << (32 * half)
			}
		case "VPTERNLOGQ":
			for table := in.operands[0].offset; table != 0; table &= table - 1 {
				row := uint64(bits.TrailingZeros64(table))
				out[i] |= (to[i] ^ (row>>2 - 1)) & (a[i] ^ (row>>1&1 - 1)) & (b[i] ^ (row&1 - 1))
			}
		default:
			panic("unknown instruction " + in.op)
		}
	}
	copy(to, out[:])
}

// interpret sets a function variable to one that interprets the routine.
func interpret(function any, r *routine, lanes int) {
	f := reflect.ValueOf(function).Elem()
	f.Set(reflect.MakeFunc(f.Type(), func(arguments []reflect.Value) []reflect.Value {
		m := &machine{lanes: lanes}
		var frame []uint64
		pointer := func(words []uint64) { m.memory, frame = append(m.memory, words), append(frame, addressOf(words)) }
		for _, argument := range arguments {
			switch v := argument.Interface().(type) {
			case int:
				frame = append(frame, uint64(v))
			case *brick:
				m.memory = append(m.memory, v.scratch, v.cells, v.next)
				pointer(wordsOf(v, 1))
			case *move:
				pointer(wordsOf(v, 1))
			case *vector:
				pointer(v[:])
			case []uint64:
				pointer(v)
			case []clause:
				pointer(wordsOf(&v[0], len(v)))
			case []grade:
				pointer(wordsOf(&v[0], len(v)))
			}
			if argument.Kind() == reflect.Slice {
				frame = append(frame, uint64(argument.Len()), uint64(argument.Cap()))
			}
		}
		// A routine may assume nothing of the registers.
		for i := range m.vectors {
			m.general[1+i%15] = 0xbad
			for lane := range lanes {
				m.vectors[i][lane] = 0x9e3779b97f4a7c15 * uint64(8*i+lane+1)
			}
		}
		m.memory, m.general[general("FP")] = append(m.memory, frame), addressOf(frame)
		m.run(r)
		return nil
	}))
}

// interpreted returns the routines of an instruction set, AVX2 or AVX512.
func interpreted(set string, s shape.Shape) *Routines {
	code, do := parse(strings.ToLower(set)+"_amd64.s"), &Routines{shape: s}
	for name, function := range map[string]any{
		"count": &do.moore.count, "countUsual": &do.moore.countUsual, "outright": &do.moore.outright,
		"guarded": &do.moore.guarded, "ordered": &do.moore.ordered, "settle": &do.moore.settle,
		"countCross": &do.cross.count, "guardedCross": &do.cross.guarded, "orderedCross": &do.cross.ordered,
		"grade": &do.grade, "keep": &do.keep, "store": &do.store, "mask": &do.mask, "move": &do.move,
	} {
		interpret(function, code[name+set], s.Lanes)
	}
	if code["settle"+set] == nil {
		do.moore.settle = settleInTwoPasses(do.moore.outright, do.store)
	}
	do.cross = crossRoutines(do.cross.count, do.cross.guarded, do.cross.ordered, do.store)
	return do
}

// Interpreting AVX2, which most CPUs also run, checks the interpreter.
func TestInterpretedAssemblyAgrees(t *testing.T) {
	kernels := []*Routines{interpreted("AVX2", shape.AVX2()), interpreted("AVX512", shape.AVX512())}
	rules := append(variants(),
		Rule{Payoffs: classic(big.NewRat(37, 20)), Wrap: true},
		Rule{Payoffs: classic(big.NewRat(3, 2))},
		Rule{Payoffs: classic(big.NewRat(1, 1)), VonNeumann: true, Wrap: true},
	)
	for i, rule := range rules {
		// At 512 tiles, only the first has whole bricks.
		for _, size := range [][2]int{{160, 128}, {77, 90}, {3 + i, 2 + 5*i}} {
			agreeOn(t, kernels, scatter(size[0], size[1], uint64(i)), rule, 1, 2)
		}
	}
}
