// Package classweb serves a class: a thin front end over package classroom.
// docs/instructors/api-class.md has the routes, and the pages are in ../static.
package classweb

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/submission"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/web/guard"
	"github.com/agon/agon/internal/web/static"
)

// An access says who may call a route. Whose data they then get is the class's to decide.
type access int

const (
	instructorOnly access = iota
	studentsOnly
	signedIn
	// spectators are anyone if the leaderboards are public, and else those who are signed in.
	spectators
	anyone
)

// A call is a request whose caller may make it.
type call struct {
	*http.Request
	w     http.ResponseWriter
	class *classroom.Class
	who   classroom.Caller
	// competition is the one that the path names, if any.
	competition *classroom.HostedCompetition
}

// A route answers as a [guard.API] does, or with [guard.Answered].
type route struct {
	pattern string
	access  access
	answer  func(call) (any, error)
}

// isExpensive reports whether a route reads a round's games or a submission's files.
func (r route) isExpensive() bool {
	return strings.Contains(r.pattern, "/games") || strings.HasSuffix(r.pattern, "/files")
}

// New returns a class's pages and API, to be served behind a guard. note hears of the server's own failures.
func New(class *classroom.Class, note func(string)) http.Handler {
	mux, limiter := http.NewServeMux(), new(requestLimiter)
	for _, r := range routes() {
		mux.HandleFunc(r.pattern, func(w http.ResponseWriter, request *http.Request) {
			r.serve(call{Request: request, w: w, class: class}, limiter, note)
		})
	}
	mux.Handle("/api/", guard.API(guard.NoRoute))
	// The pages hold nothing but the title, and ask the API for the rest.
	site := static.Site{Name: class.Title(), Links: []static.Link{
		{Name: "leaderboard", Title: "Leaderboard"}, {Name: "student", Title: "Student"}, {Name: "instructor", Title: "Instructor"},
	}}
	for _, page := range site.Links {
		mux.Handle("GET /"+page.Name, site.Page(page))
	}
	mux.Handle("GET /{$}", site.Page(site.Links[0]))
	mux.Handle("GET /static/", static.Files())
	return mux
}

// Announce tells the student's page the fingerprint of the server's own certificate, if it has one, for the commands that it shows.
func Announce(fingerprint string, next http.Handler) http.Handler {
	if fingerprint == "" {
		return next
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Agon-Fingerprint", fingerprint)
		next.ServeHTTP(w, r)
	})
}

// Client is for [guard.Guard]. It counts requests by token, since a lecture hall may share one address.
func Client(class *classroom.Class) func(*http.Request) string {
	return func(r *http.Request) string {
		if who, err := identify(class, r); err == nil && who.Role != classroom.RoleStranger {
			return fmt.Sprint(who)
		}
		return ""
	}
}

func identify(class *classroom.Class, r *http.Request) (classroom.Caller, error) {
	header := r.Header.Get("Authorization")
	if header == "" {
		return classroom.Caller{Role: classroom.RoleStranger}, nil
	}
	scheme, token, _ := strings.Cut(header, " ")
	if who, known := class.Identify(token); known && strings.EqualFold(scheme, "Bearer") {
		return who, nil
	}
	return classroom.Caller{}, jsonapi.Refuse(http.StatusUnauthorized, "this class does not know that token; check it, or ask your instructor for a new one")
}

func (a access) admits(who classroom.Caller, public bool) error {
	switch {
	case a == anyone, a == spectators && public:
	case who.Role == classroom.RoleStranger:
		return jsonapi.Refuse(http.StatusUnauthorized, "this needs a token; give the one that you have from your instructor")
	case a == instructorOnly && who.Role != classroom.RoleInstructor:
		return jsonapi.Refuse(http.StatusForbidden, "this is for the instructor, and the token is a student's")
	case a == studentsOnly && who.Role != classroom.RoleStudent:
		return jsonapi.Refuse(http.StatusForbidden, "this is for students, and the token is the instructor's; to try it, put yourself on the roster")
	}
	return nil
}

func (r route) serve(c call, limiter *requestLimiter, note func(string)) {
	var err error
	if c.who, err = identify(c.class, c.Request); err == nil {
		err = r.access.admits(c.who, c.class.Public())
	}
	if err == nil && c.who.Role == classroom.RoleStudent {
		var release func()
		if release, err = limiter.take(c.Context(), c.who.Student, r.isExpensive()); err == nil {
			defer release()
		}
	}
	if name := c.PathValue("competition"); err == nil && name != "" {
		c.competition, err = c.class.Competition(name)
	}
	guard.API(func(*http.Request) (answer any, _ error) {
		if err == nil {
			answer, err = r.answer(c)
		}
		return answer, c.explain(err, note)
	}).ServeHTTP(c.w, c.Request)
}

// explain gives an error its status, and keeps the server's own troubles from all but the instructor.
func (c call) explain(err error, note func(string)) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	switch p := jsonapi.ProblemOf(err); {
	case submission.IsTooLarge(err):
		return jsonapi.TooMuch("", "%v", err)
	case p.Status == http.StatusUnauthorized:
		c.w.Header().Set("WWW-Authenticate", "Bearer")
	case p.Status == http.StatusBadRequest && p.Field == "":
		return jsonapi.Refuse(p.Status, "%v", err) // with its file and line
	case p.Status == http.StatusInternalServerError && c.who.Role != classroom.RoleInstructor:
		note(fmt.Sprintf("warning: %s %s failed: %v", c.Method, input.Quote(c.URL.Path), err))
		return errors.New("the server could not do that; try again, and tell your instructor if it goes on")
	}
	return err
}

// mostOpen is how many requests one student may have under way.
const mostOpen = 64

// A requestLimiter keeps each student to a share of the server, which a limit on the rate alone does not:
// a replay can take tens of megabytes, and is held for as long as its reader is slow.
type requestLimiter struct{ students sync.Map }

// A quota holds a place for each of one student's requests that are under way.
type quota struct{ open, expensive chan struct{} }

// take admits a request. An expensive one first waits for the student's other expensive ones.
func (l *requestLimiter) take(ctx context.Context, student int64, expensive bool) (release func(), err error) {
	stored, _ := l.students.LoadOrStore(student, quota{make(chan struct{}, mostOpen), make(chan struct{}, 1)})
	s := stored.(quota)
	select {
	case s.open <- struct{}{}:
	default:
		return nil, jsonapi.Refuse(http.StatusTooManyRequests, "your token is at the limit of %d requests at once; let some finish", mostOpen)
	}
	if !expensive {
		return func() { <-s.open }, nil
	}
	select {
	case s.expensive <- struct{}{}:
		return func() { <-s.expensive; <-s.open }, nil
	case <-ctx.Done():
		<-s.open
		return nil, ctx.Err()
	}
}
