// Package jsonapi reads the requests of agon's JSON APIs, and describes their errors.
// It knows nothing of how a request arrives, so it serves HTTP, WebSockets and WebAssembly alike.
package jsonapi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/agon/agon/internal/input"
)

// These are HTTP's statuses. To take them from net/http would add megabytes to a WebAssembly build.
const (
	BadInput    = 400
	TooLarge    = 413
	Failed      = 500
	Unavailable = 503
)

// MaxJSON is the most bytes in a request's JSON.
const MaxJSON = 2 << 20

// A Problem is an error as the API gives it.
type Problem struct {
	Status  int    `json:"-"`
	Message string `json:"message"`
	// Field names the setting at fault. Line and Column, from 1, are places in its text.
	Field  string `json:"field,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

func (p *Problem) Error() string { return p.Message }

// Refuse returns an error with an HTTP status.
func Refuse(status int, format string, args ...any) error {
	return &Problem{Status: status, Message: fmt.Sprintf(format, args...)}
}

// TooMuch refuses a field, or the whole request if it is "", for being past one of the server's limits.
func TooMuch(field, format string, args ...any) error {
	return &Problem{Status: TooLarge, Field: field, Message: fmt.Sprintf(format, args...)}
}

// InField names a field as the cause of bad input that names none. It returns any other error, or nil, as it is.
func InField(field string, err error) error {
	if err == nil {
		return nil
	}
	p := *ProblemOf(err)
	if p.Field != "" || p.Status != BadInput && p.Status != TooLarge {
		return err
	}
	p.Field = field
	return &p
}

// ProblemOf describes any error.
func ProblemOf(err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	p := &Problem{Status: Failed, Message: err.Error()}
	if bad, ok := errors.AsType[*input.Error](err); ok {
		p.Status, p.Line, p.Column = BadInput, bad.Place.Line, bad.Place.Column
		if name, isSetting := strings.CutPrefix(bad.Place.Source, "--"); isSetting {
			p.Field, p.Message = name, bad.Message
		} else if p.Line > 0 && err == error(bad) {
			p.Message = bad.Message
		}
	} else if errors.Is(err, context.Canceled) {
		p.Status = Unavailable
	}
	return p
}

// A File is an answer that is not JSON. One with a Name is to be saved.
type File struct {
	Name, Type string
	Data       []byte
}

// ReadBody reads a request's body, of up to limit bytes, which is a whole number of MiB.
func ReadBody(body io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(body, int64(limit)+1))
	if err != nil {
		return nil, input.Errorf("the request broke off: %v", err)
	}
	if len(data) > limit {
		return nil, TooMuch("", "the request is past the limit of %d MiB", limit>>20)
	}
	return data, nil
}

// Decode reads a request's JSON into v, as [Unmarshal] does.
func Decode(body io.Reader, v any) error {
	data, err := ReadBody(body, MaxJSON)
	if err != nil {
		return err
	}
	return Unmarshal(data, v)
}

// Unmarshal reads one JSON object into v, and refuses keys that v lacks.
func Unmarshal(data []byte, v any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(v)
	switch wrong, isWrongType := errors.AsType[*json.UnmarshalTypeError](err); {
	case isWrongType:
		return InField(wrong.Field, input.Errorf("a JSON %s does not belong here", wrong.Value))
	case err != nil:
		return input.Errorf("the request is not the JSON that this route takes: %s", strings.TrimPrefix(err.Error(), "json: "))
	case decoder.More():
		return input.Errorf("the request goes on after its JSON; send one object")
	}
	return nil
}
