// Package lab is what the lab's pages call. It has no sockets and no store, so that it also builds for js/wasm.
//
// A [Library] holds all that a request may name. Text from a request reaches an experiment only
// through a [Form], since an experiment takes any name that it does not know for a file or a command.
// Each page has a package below this one, and package web serves them.
package lab

import (
	"context"
	"errors"
	"io"
	"net/url"
	"time"

	"github.com/agon/agon/internal/input/jsonapi"
)

// maxRunTime is how long the answer to one request may take.
const maxRunTime = 30 * time.Second

// A Request is what a page sends to a route.
type Request struct {
	Query url.Values
	Body  io.Reader
}

// A Route answers one kind of request, with a [jsonapi.File] or with anything that encoding/json can write.
type Route func(context.Context, *Library, Request) (any, error)

// WithTimeLimit calls answer with a context that ends after maxRunTime, and explains the failure if it does.
func WithTimeLimit(ctx context.Context, answer func(context.Context) (any, error)) (any, error) {
	ctx, cancel := context.WithTimeout(ctx, maxRunTime)
	defer cancel()
	result, err := answer(ctx)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, jsonapi.Refuse(jsonapi.Unavailable, "the run is past the lab's limit of %v; ask for less, or use the command line", maxRunTime)
	}
	return result, err
}
