package classweb

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/client"
	"github.com/agon/agon/internal/web/guard"
)

const smallClass = `title: Games 101
competitions:
  - name: bos
    family: repeated
    game: bos
    rounds: 10
    house: [reluctant]
    languages: [machine, python]
    practice: {repeats: 2}
    final: {repeats: 2}
    live: {move-timeout: 1m}
`

const (
	bos         = "/api/competitions/bos"
	stubborn    = "states: {only: {play: stubborn, next: only}}"
	compromiser = "states: {only: {play: compromise, next: only}}"
	tosser      = "states: {only: {play: {mix: {stubborn: 1/2, compromise: 1/2}}, next: only}}"
)

// A testClass is a class that is being served, with no sandbox unless a test gives it one.
type testClass struct {
	*testing.T
	folder  string
	options classroom.Options
	// idle keeps it from checking and playing.
	idle bool
	// ahead is how far its clock is ahead, in nanoseconds.
	ahead atomic.Int64

	class      *classroom.Class
	url        string
	stop       func()
	instructor string
	// tokens are by member, so the first is a stranger's.
	tokens []string
}

// newTestClass has students called "Student 1" and so on.
func newTestClass(t *testing.T, file string, students int, changes ...func(*testClass)) *testClass {
	s := &testClass{T: t, folder: t.TempDir(), tokens: []string{""}}
	s.options = classroom.Options{Catalog: catalog.Builtin(), Threads: 2, Code: classroom.Nowhere, Note: func(string) {},
		Now: func() time.Time { return time.Now().Add(time.Duration(s.ahead.Load())) }}
	for _, change := range changes {
		change(s)
	}
	s.write(file)
	s.start()
	t.Cleanup(func() { s.stop() })
	s.instructor, _ = s.class.IssueInstructor()
	roster := "id,name\n"
	for i := 1; i <= students; i++ {
		roster += fmt.Sprintf("s%d,Student %d\n", i, i)
	}
	if students > 0 {
		s.enrol(roster, "")
	}
	return s
}

func (s *testClass) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *testClass) write(file string) {
	s.must(os.WriteFile(filepath.Join(s.folder, classfile.Name), []byte(file), 0o666))
}

func (s *testClass) start() {
	file, err := classfile.Load(s.Context(), filepath.Join(s.folder, classfile.Name), s.options.Catalog)
	s.must(err)
	s.class, err = classroom.Open(file, s.options)
	s.must(err)
	s.must(s.class.Refresh())
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	if !s.idle {
		running.Go(func() { s.class.Run(ctx) })
	}
	g := guard.Guard{Client: Client(s.class), Log: log.New(s.Output(), "", 0)}
	server := httptest.NewServer(g.Wrap(New(s.class, func(text string) { s.Log(text) })))
	s.url, s.stop = server.URL, sync.OnceFunc(func() {
		cancel()
		server.CloseClientConnections()
		server.Close()
		running.Wait()
		s.class.Close()
	})
}

func (s *testClass) restart(idle bool) {
	s.stop()
	s.idle = idle
	s.start()
}

func (s *testClass) send(token, method, path, kind string, body io.Reader) (status int, answer string) {
	s.Helper()
	request, err := http.NewRequestWithContext(s.Context(), method, s.url+path, body)
	s.must(err)
	request.Header.Set("Content-Type", kind)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	s.must(err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	s.must(err)
	return response.StatusCode, string(data)
}

// ask makes a request such as "GET /api/class", or "POST /api/roster BODY".
func (s *testClass) ask(token, request string) (status int, answer string) {
	s.Helper()
	words := append(strings.SplitN(request, " ", 3), "")
	return s.send(token, words[0], words[1], "", strings.NewReader(words[2]))
}

// refuses wants a status, and some words in the answer.
func (s *testClass) refuses(token, request string, status int, words string) {
	s.Helper()
	if got, answer := s.ask(token, request); got != status || !strings.Contains(answer, words) {
		s.Errorf("%s: %d %s", request, got, answer)
	}
}

func decode[T any](s *testClass, status int, answer string) (value T) {
	s.Helper()
	if status != http.StatusOK {
		s.Fatalf("%d %s", status, answer)
	}
	s.must(json.Unmarshal([]byte(answer), &value))
	return value
}

func ask[T any](s *testClass, token, request string) T {
	s.Helper()
	status, answer := s.ask(token, request)
	return decode[T](s, status, answer)
}

func (s *testClass) enrol(roster, query string) classroom.Enrolment {
	s.Helper()
	e := ask[classroom.Enrolment](s, s.instructor, "POST /api/roster"+query+" "+roster)
	for _, invitation := range e.Invitations {
		s.tokens = append(s.tokens, invitation.Token)
	}
	return e
}

// upload sends files, each a path and its content.
func (s *testClass) upload(token, competition, name string, files ...string) (status int, answer string) {
	s.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	form.WriteField("name", name)
	for i := 0; i < len(files); i += 2 {
		part, _ := form.CreateFormFile("file", files[i])
		io.WriteString(part, files[i+1])
	}
	form.Close()
	return s.send(token, "POST", "/api/competitions/"+competition+"/submissions", form.FormDataContentType(), &body)
}

// submit hands in one file to bos, and waits for its verdict unless the class is idle.
func (s *testClass) submit(member int, name, file, content string) classroom.Submission {
	s.Helper()
	status, answer := s.upload(s.tokens[member], "bos", name, file, content)
	submission := decode[classroom.Submission](s, status, answer)
	if s.idle {
		return submission
	}
	return s.verdict(submission.ID)
}

func (s *testClass) verdict(id int64) classroom.Submission {
	s.Helper()
	submission, err := client.New(s.url, s.instructor, nil).Verdict(s.Context(), id)
	s.must(err)
	return submission
}

// outcome waits for a round of bos, and gives it as the instructor sees it.
func (s *testClass) outcome(round int64) classroom.Leaderboard {
	s.Helper()
	board, err := client.New(s.url, s.instructor, nil).Outcome(s.Context(), "bos", round, func(classroom.Round) {})
	s.must(err)
	return board
}

func (s *testClass) begin(kind string) classroom.Round {
	s.Helper()
	return ask[classroom.Round](s, s.instructor, "POST "+bos+`/rounds {"kind":"`+kind+`"}`)
}

// ranking lists the members' agents, best first.
func ranking(board classroom.Leaderboard) string {
	var agents []string
	for _, line := range board.Standings {
		if !line.House {
			agents = append(agents, line.Agent)
		}
	}
	return strings.Join(agents, ", ")
}
