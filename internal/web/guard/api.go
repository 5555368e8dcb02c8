package guard

import (
	"encoding/json"
	"mime"
	"net/http"
	"time"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/jsonapi"
)

// Fail answers with an error.
func Fail(w http.ResponseWriter, err error) {
	p := jsonapi.ProblemOf(err)
	if p.Status == http.StatusTooManyRequests || p.Status == http.StatusServiceUnavailable {
		w.Header().Set("Retry-After", "1")
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(p.Status)
	json.NewEncoder(w).Encode(map[string]*jsonapi.Problem{"error": p})
}

// Answered is the answer of an API that has dealt with the connection itself.
type Answered struct{}

// An API answers a request with a [jsonapi.File], with [Answered], or with anything that encoding/json can write.
type API func(*http.Request) (any, error)

func (api API) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A client that sends its body slowly must not hold a slot for long.
	if r.ContentLength != 0 {
		http.NewResponseController(w).SetReadDeadline(time.Now().Add(2 * time.Minute))
	}
	answer, err := api(r)
	if _, done := answer.(Answered); done && err == nil {
		return
	}
	file, isFile := answer.(jsonapi.File)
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

// NoRoute is the [API] for any path that has no other.
func NoRoute(r *http.Request) (any, error) {
	return nil, jsonapi.Refuse(http.StatusNotFound, "there is no route %s %s", r.Method, input.Quote(r.URL.Path))
}
