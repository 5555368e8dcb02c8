package protocol

import (
	"bytes"
	"encoding/json"
)

// An answer is any line from a program.
type answer struct {
	Type     string          `json:"type"`
	Protocol json.Number     `json:"protocol"`
	Family   string          `json:"family"`
	Confirms bool            `json:"confirms_end"`
	Message  string          `json:"message"`
	Game     json.Number     `json:"game"`
	Action   json.RawMessage `json:"action"`
	Move     json.RawMessage `json:"move"`
	State    json.RawMessage `json:"state"`
	line     []byte
}

// parse reads the line, and reports whether it is an object in JSON.
func (a *answer) parse() bool { return a.parseUsual() || a.parseAny() }

// parseAny is the plain twin of parseUsual, and reads every other line.
func (a *answer) parseAny() bool {
	return bytes.HasPrefix(a.line, []byte("{")) && json.Unmarshal(a.line, a) == nil
}

// parseUsual reads the one line that a kit sends most: {"game":12,"action":"word"}.
// BenchmarkMove, in package proc, measures what that saves.
func (a *answer) parseUsual() bool {
	rest, opens := bytes.CutPrefix(a.line, []byte(`{"game":`))
	rest, closes := bytes.CutSuffix(rest, []byte(`"}`))
	game, word, _ := bytes.Cut(rest, []byte(`,"action":"`))
	if !opens || !closes || len(game) == 0 || len(word) == 0 || game[0] == '0' ||
		bytes.ContainsFunc(game, func(r rune) bool { return r < '0' || r > '9' }) ||
		bytes.ContainsFunc(word, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		return false
	}
	a.Game, a.Action = json.Number(game), a.line[len(a.line)-len(word)-3:len(a.line)-1]
	return true
}
