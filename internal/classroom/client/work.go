package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"time"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/submission"
	"github.com/agon/agon/internal/parallel"
)

// outage is how long a wait goes on while the server does not answer, as when it is restarted.
const outage = time.Minute

// Submit returns when the server has stored a submission. name is "" to take the agent's own.
func (c *Client) Submit(ctx context.Context, competition, name string, files submission.Files) (classroom.Submission, error) {
	zip, err := files.Zip()
	if err != nil {
		return classroom.Submission{}, err
	}
	// Writing to a buffer cannot fail.
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	form.WriteField("name", name)
	part, _ := form.CreateFormFile("file", "agent.zip")
	part.Write(zip)
	form.Close()
	return call[classroom.Submission](ctx, c, http.MethodPost, Path("competitions", competition, "submissions"), form.FormDataContentType(), body.Bytes())
}

// Verdict waits until a submission is no longer being checked.
func (c *Client) Verdict(ctx context.Context, id int64) (classroom.Submission, error) {
	return poll(ctx, c, Path("submissions", id)+"?wait=true", func(s classroom.Submission) bool { return s.State != classroom.Checking })
}

// Outcome waits until a round is no longer under way, and tells of it meanwhile.
func (c *Client) Outcome(ctx context.Context, competition string, round int64, meanwhile func(classroom.Round)) (classroom.Leaderboard, error) {
	return poll(ctx, c, fmt.Sprint(Path("competitions", competition, "leaderboard"), "?round=", round), func(l classroom.Leaderboard) bool {
		meanwhile(l.Round)
		return l.Round.State != classdb.Waiting && l.Round.State != classdb.Playing
	})
}

// poll gets a path again and again, ever more slowly, until the answer is enough.
func poll[T any](ctx context.Context, c *Client, path string, enough func(T) bool) (T, error) {
	heard := time.Now()
	delay := 20 * time.Millisecond
	for {
		answer, err := Get[T](ctx, c, path)
		_, down := errors.AsType[Unreachable](err)
		switch {
		case err == nil && enough(answer):
			return answer, nil
		case err == nil:
			heard = time.Now()
		case !down || time.Since(heard) > outage:
			return answer, err
		}
		if parallel.Sleep(ctx, delay) != nil {
			return answer, ctx.Err()
		}
		delay = min(delay*3/2, time.Second)
	}
}
