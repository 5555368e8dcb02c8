// Package classfile reads and writes class.yaml, in which an instructor describes a class's competitions.
package classfile

import (
	"path/filepath"
	"slices"
	"time"
)

// Name is the name of the file, in the class's folder.
const Name = "class.yaml"

// A Class is what a class file says.
type Class struct {
	Title string
	// Folder holds the file, and is absolute.
	Folder string
	// Public lets anyone see the leaderboards, with no token.
	Public bool
	// StudentNames shows students' names on them, beside their agents'.
	StudentNames bool
	Uploads      Uploads
	Competitions []*Competition
}

// Uploads are the limits on what one student may hand in.
type Uploads struct {
	// Size is in bytes, both as sent and as unpacked.
	Size    int64 `json:"size"`
	Files   int   `json:"files"`
	PerHour int   `json:"per_hour"`
}

// A Competition is one leaderboard, with its rules.
type Competition struct {
	// Name has only lower-case ASCII letters, digits and hyphens, so it is safe in a path or a URL.
	Name, Title, Family string
	// Summary gives the game and the limits in one line, for students.
	Summary string
	// Deadline is zero if there is none.
	Deadline time.Time
	Offer    Offer
	// Automatic plays the practice round again after each submission.
	Automatic bool
	// Rules holds the rules of every kind of round.
	Rules map[Kind]Rules
	// LeftOut holds the reason for each house agent that cannot exist with the game's payoffs, and so is in no rules.
	LeftOut []error
	Live    struct {
		// Grace is how long a laptop has to reconnect.
		Grace time.Duration
		// Matches is the most that a laptop plays at once.
		Matches int
	}
}

// The languages that can be on offer.
const (
	Machine = "machine"
	Python  = "python"
	Java    = "java"
	Go      = "go"
)

// An Offer lists the languages and packages that a competition's agents may use.
type Offer struct {
	Languages []string
	// Python names the packages, as they are imported, beside the standard library and the kit.
	Python []string
	// Jars are absolute paths.
	Jars []string
	// States is the most that a machine may have.
	States int
}

// HasCode reports whether agents may be programs.
func (o Offer) HasCode() bool {
	return slices.ContainsFunc(o.Languages, func(language string) bool { return language != Machine })
}

// JarNames returns the jars' file names.
func (o Offer) JarNames() (names []string) {
	for _, jar := range o.Jars {
		names = append(names, filepath.Base(jar))
	}
	return names
}
