package catalog

import "strings"

// SetVersion numbers the behaviour of an agent, a player or a rule that is in the list.
// Each starts at version 1. Raise it with any change that could alter a result: an
// experiment that resumes then sets aside the jobs of other versions, and plays them again.
// It panics if the list has no such name.
func (l *List[T]) SetVersion(name string, version int) {
	i := l.find(name)
	if i < 0 {
		panic("catalog: SetVersion of " + name + ", which has not been added")
	}
	l.items[i].version = version
}

// Version returns the version of what spec names, with or without parameters.
// It is 1 unless [List.SetVersion] has raised it.
func (l *List[T]) Version(spec string) int {
	name, _, _ := strings.Cut(spec, ":")
	i := l.find(name)
	if i < 0 {
		return 1
	}
	return max(1, l.items[i].version)
}
