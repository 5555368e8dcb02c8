package report

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"strings"
)

// Stored is a report that was written earlier, by format. [Write] gives the same bytes again, with any formulas defused.
type Stored map[string][]byte

var _ Warner = Stored(nil)

// Text makes Stored a [Report].
func (s Stored) Text() []Table { return []Table{Paragraph(strings.TrimSuffix(string(s[Text]), "\n"))} }

// JSON makes Stored a [Report].
func (s Stored) JSON() (o Object) {
	for key, value := range Members(s[JSON]) {
		o = o.With(key, json.RawMessage(value))
	}
	return o
}

// CSV makes Stored a [Report].
func (s Stored) CSV() Table {
	rows, _ := csv.NewReader(bytes.NewReader(s[CSV])).ReadAll()
	if len(rows) == 0 {
		return Table{Rows: Rows()}
	}
	return Table{Columns: Numbers(rows[0]...), Rows: Rows(rows[1:]...)}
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
