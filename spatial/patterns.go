package spatial

// A Pattern is a start with a name.
type Pattern struct {
	Name        string
	Description string // one line
	Lattice     *Lattice
}

// Patterns returns the built-in patterns, in order of name.
func Patterns() []Pattern {
	return []Pattern{
		{
			Name:        "kaleidoscope",
			Description: "one defector amid 99 x 99 cooperators; at b = 1.85 it unfolds into symmetric carpets",
			Lattice:     builtIn(Center(99, 99)),
		},
		{
			Name:        "tumbler",
			Description: "four defectors on 9 x 8; at b = 3/2 ties make it grow toward the lower right",
			Lattice: builtIn(ParsePattern("tumbler", []byte(`
				CCCCCCCCC
				CCCCCCCCC
				CCCCCCCCC
				CCCDDCCCC
				CCCCDDCCC
				CCCCCCCCC
				CCCCCCCCC
				CCCCCCCCC`))),
		},
	}
}

func builtIn(l *Lattice, err error) *Lattice {
	if err != nil {
		panic(err)
	}
	return l
}
