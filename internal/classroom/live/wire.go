package live

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"

	"github.com/agon/agon/fault"
)

// version is that of docs/instructors/live.md.
const version = 1

const (
	pingEvery = 500 * time.Millisecond
	// A silence longer than outageAfter is an outage, and one longer than disconnectAfter ends the connection.
	outageAfter     = 3 * pingEvery
	disconnectAfter = 6 * time.Second
	// handshakeTime is for each end's part in joining, and closeTime for a bye to arrive.
	handshakeTime = 20 * time.Second
	closeTime     = time.Second

	// A frame is filled up to frameSize, and a laptop's may have maxFrame.
	frameSize = 64 << 10
	maxFrame  = 256 << 10
	maxLine   = 64 << 10
	// maxKept bounds the lines that a laptop has not acknowledged.
	maxKept = 16 << 20
)

// A message has the keys of every line that either end reads for itself.
type message struct {
	Type     string `json:"type"`
	Protocol int    `json:"protocol,omitempty"`
	Live     int    `json:"live,omitempty"`
	helloRules
	Name        string       `json:"name,omitempty"`
	ConfirmsEnd bool         `json:"confirms_end,omitempty"`
	Confirm     bool         `json:"confirm,omitempty"`
	Session     string       `json:"session,omitempty"`
	Received    *int64       `json:"received,omitempty"`
	Game        int          `json:"game,omitempty"`
	Kind        fault.Kind   `json:"kind,omitempty"`
	Message     string       `json:"message,omitempty"`
	Fault       *fault.Error `json:"fault,omitempty"`
}

// helloRules are what a hello says of the competition. The times are in seconds.
type helloRules struct {
	Family      string  `json:"family,omitempty"`
	GameFile    string  `json:"game_file,omitempty"`
	MoveTimeout float64 `json:"move_timeout,omitempty"`
	TimeBank    float64 `json:"time_bank,omitempty"`
	GameTimeout float64 `json:"game_timeout,omitempty"`
	Grace       float64 `json:"grace,omitempty"`
	Matches     int     `json:"matches,omitempty"`
}

func (m message) line() []byte {
	text, _ := json.Marshal(m)
	return append(text, '\n')
}

func (m message) received() int64 {
	if m.Received == nil {
		return 0
	}
	return *m.Received
}

func bye(format string, args ...any) []byte {
	return message{Type: "bye", Message: fmt.Sprintf(format, args...)}.line()
}

// gameAfter reads the game's number from a line that opens in a known way, as nearly all do. It is 0 for any other.
func gameAfter(opening string, line []byte) (game int) {
	rest, ok := bytes.CutPrefix(line, []byte(opening))
	for i := 0; ok && i < min(len(rest), 10); i++ {
		if rest[i] == ',' {
			return game
		}
		game, ok = 10*game+int(rest[i]-'0'), '0' <= rest[i] && rest[i] <= '9'
	}
	return 0
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
