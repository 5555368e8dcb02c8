// Package roster reads a class list as spreadsheets and course systems export it.
package roster

import "errors"

// MaxSize is the most bytes in a roster.
const MaxSize = 4 << 20

// A Student is one row. Any field but Key and Name may be empty.
type Student struct {
	// Key tells students apart, from one import to the next: the folded ID, else the address, else the name.
	Key                   string
	ID, Name, Email, Team string
}

// Parse returns the students in the file's order, and remarks on rows that it left out. source names the file in errors.
func Parse(source string, data []byte) (students []Student, notes []string, err error) {
	return nil, nil, errors.ErrUnsupported
}
