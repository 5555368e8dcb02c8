package report

import (
	"encoding/json"
	"slices"
)

// A Warner is a report that may have warnings. The command line prints them on
// standard error in every format, so its text need not repeat them.
type Warner interface {
	// Warnings returns sentences that read well after "warning: ".
	Warnings() []string
}

// warningsKey is where a report's JSON has its warnings, so that a stored report keeps them.
const warningsKey = "warnings"

// Warnings returns a report's warnings, if it has any.
func Warnings(r Report) []string {
	if w, ok := r.(Warner); ok {
		return w.Warnings()
	}
	return nil
}

// jsonWithWarnings adds no key to a report that has no warnings, or that lists them itself.
func jsonWithWarnings(r Report) Object {
	o, warnings := r.JSON(), Warnings(r)
	if len(warnings) == 0 || slices.ContainsFunc(o, func(f Field) bool { return f.Key == warningsKey }) {
		return o
	}
	return o.With(warningsKey, warnings)
}

// Warnings returns those that the report had when it was stored.
func (s Stored) Warnings() (warnings []string) {
	for key, value := range Members(s[JSON]) {
		if key == warningsKey {
			json.Unmarshal(value, &warnings) // anything but a list of sentences is no warning
		}
	}
	return warnings
}
