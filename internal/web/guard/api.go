package guard

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/agon/agon/internal/input"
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
	return &Problem{Status: http.StatusRequestEntityTooLarge, Field: field, Message: fmt.Sprintf(format, args...)}
}

// InField blames a field for bad input that names none. It returns any other error, or nil, as it is.
func InField(field string, err error) error {
	if err == nil {
		return nil
	}
	p := *ProblemOf(err)
	if p.Field != "" || p.Status != http.StatusBadRequest && p.Status != http.StatusRequestEntityTooLarge {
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
	p := &Problem{Status: http.StatusInternalServerError, Message: err.Error()}
	if bad, ok := errors.AsType[*input.Error](err); ok {
		p.Status, p.Line, p.Column = http.StatusBadRequest, bad.Place.Line, bad.Place.Column
		if name, isSetting := strings.CutPrefix(bad.Place.Source, "--"); isSetting {
			p.Field, p.Message = name, bad.Message
		} else if p.Line > 0 && err == error(bad) {
			p.Message = bad.Message
		}
	} else if errors.Is(err, context.Canceled) {
		p.Status = http.StatusServiceUnavailable
	}
	return p
}

// Fail answers with an error.
func Fail(w http.ResponseWriter, err error) {
	p := ProblemOf(err)
	if p.Status == http.StatusTooManyRequests || p.Status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(p.Status)
	json.NewEncoder(w).Encode(map[string]*Problem{"error": p})
}

// A File is an answer that is not JSON. One with a Name is to be saved.
type File struct {
	Name, Type string
	Data       []byte
}

// Answered is the answer of an API that has dealt with the connection itself.
type Answered struct{}

// An API answers a request with a [File], with [Answered], or with anything that encoding/json can write.
type API func(*http.Request) (any, error)

func (api API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A client that sends its body slowly must not hold a slot for long.
	if r.ContentLength != 0 {
		control := http.NewResponseController(w)
		control.SetReadDeadline(time.Now().Add(2 * time.Minute))
	}
	answer, err := api(r)
	if _, done := answer.(Answered); done && err == nil {
		return
	}
	file, isFile := answer.(File)
	if err == nil && !isFile {
		file.Type = "application/json"
		file.Data, err = json.Marshal(answer)
	}
	if err != nil {
		Fail(w, err)
		return
	}
	w.Header().Set("Content-Type", file.Type)
	if file.Name != "" {
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
	}
	w.Write(file.Data)
}

// Body reads a request's body, of up to limit bytes, which is a whole number of MiB.
func Body(r *http.Request, limit int) (data []byte, err error) {
	if r.ContentLength <= int64(limit) {
		if data, err = io.ReadAll(io.LimitReader(r.Body, int64(limit)+1)); err != nil {
			return nil, input.Errorf("the request broke off: %v", err)
		}
	}
	if r.ContentLength > int64(limit) || len(data) > limit {
		return nil, TooMuch("", "the request is past the limit of %d MiB", limit>>20)
	}
	return data, nil
}

// Decode reads a request's JSON into v, as [Unmarshal] does.
func Decode(r *http.Request, v any) error {
	data, err := Body(r, MaxJSON)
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
