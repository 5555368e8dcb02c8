package live

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/proc"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/repeated"
)

// A testServer is a server with its laptops. An entrant's token is its name.
type testServer struct {
	testing.TB
	dir         string
	catalog     *catalog.Catalog
	competition *classfile.Competition
	// settings and repeats are the experiment's.
	settings string
	repeats  int
	delay    time.Duration
	reach    func() (net.Conn, error)

	mu  sync.Mutex
	hub *Hub
	// shut ends the hub's connections, and status is an answer for all who come, or 0.
	life   context.Context
	shut   context.CancelFunc
	status int
}

// simulate runs a test in fake time, with 30 ms of delay each way.
func simulate(t *testing.T, game string, test func(*testServer)) {
	synctest.Test(t, func(t *testing.T) {
		t.Cleanup(func() { time.Sleep(time.Minute) }) // for the last timers
		pipes := listenOnPipes()
		r := newTestServer(t, game, pipes, pipes.dial)
		r.delay = 30 * time.Millisecond
		test(r)
	})
}

// onLoopback runs in real time, so its limits are too long for a busy machine to reach.
func onLoopback(t testing.TB, game string) *testServer {
	l := testutil.Must(net.Listen("tcp", "127.0.0.1:0"))
	r := newTestServer(t, game, l, func() (net.Conn, error) { return net.Dial("tcp", l.Addr().String()) })
	r.competition.Rules[classfile.Live].Settings["game-timeout"] = "10m"
	r.competition.Live.Grace = 5 * time.Minute
	r.limit("1m", "5m", 32)
	return r
}

// newTestServer takes the game "" for gather.
func newTestServer(t testing.TB, game string, l net.Listener, reach func() (net.Conn, error)) *testServer {
	r := &testServer{TB: t, dir: t.TempDir(), catalog: catalog.Builtin(), competition: &classfile.Competition{Family: "repeated"}, settings: "rounds: 20", repeats: 1, reach: reach}
	if game == "" {
		r.competition.Family = "gather"
	}
	r.competition.Rules = map[classfile.Kind]classfile.Rules{classfile.Live: {Family: r.competition.Family, Game: game, Settings: map[string]string{"move-timeout": "3s", "time-bank": "15s", "game-timeout": "43s"}}}
	r.competition.Live.Grace, r.competition.Live.Matches = 30*time.Second, 32
	r.restart()
	server := &http.Server{Handler: r}
	go server.Serve(l)
	t.Cleanup(func() { r.shut(); server.Close() })
	return r
}

func (r *testServer) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	hub, life, status := r.hub, r.life, r.status
	r.mu.Unlock()
	if status != 0 {
		w.WriteHeader(status)
		fmt.Fprint(w, `{"error": {"message": "not you"}}`)
	} else if err := hub.Serve(w, request.WithContext(life), strings.TrimPrefix(request.Header.Get("Authorization"), "Bearer ")); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}

func (r *testServer) answerAll(status int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.status = status
}

// restart begins a new hub, with the competition as it now is.
func (r *testServer) restart() {
	hub := testutil.Must(NewHub(r.catalog, r.competition))
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.shut != nil {
		r.shut()
	}
	r.hub = hub
	r.life, r.shut = context.WithCancel(context.Background())
}

func (r *testServer) limit(moveTimeout, timeBank string, matches int) {
	settings := r.competition.Rules[classfile.Live].Settings
	settings["move-timeout"], settings["time-bank"], r.competition.Live.Matches = moveTimeout, timeBank, matches
	r.restart()
}

func (r *testServer) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *testServer) write(name, text string) string {
	path := filepath.Join(r.dir, name)
	r.must(os.MkdirAll(filepath.Dir(path), 0o777))
	r.must(os.WriteFile(path, []byte(text), 0o666))
	return path
}

// addAgent adds one that calls a function before each move, and then plays at random.
func (r *testServer) addAgent(name string, think func(*repeated.View)) {
	r.catalog.Agents.Add(name, "", repeated.StrategyFunc(func(game.Side) repeated.Agent {
		return repeated.AgentFunc(func(v *repeated.View) int {
			think(v)
			return v.Random().IntN(v.NumActions())
		})
	}))
}

// A testLaptop is a laptop that is playing.
type testLaptop struct {
	*network
	quit  context.CancelFunc
	ended chan struct{}
	err   error

	mu    sync.Mutex
	notes string
}

func (r *testServer) httpClient() (*network, *http.Client) {
	w := &network{reach: r.reach, delay: r.delay}
	return w, &http.Client{Transport: &http.Transport{DialContext: w.dial}}
}

func (r *testServer) arrive(entrant, agent string) *testLaptop {
	w, client := r.httpClient()
	ctx, quit := context.WithCancel(context.Background())
	s := &testLaptop{network: w, quit: quit, ended: make(chan struct{})}
	laptop := &Laptop{URL: "http://class.test/join", Token: entrant, Client: client, Catalog: r.catalog, Agent: agent, Note: func(text string) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.notes += text + "\n"
	}}
	go func() {
		defer close(s.ended)
		s.err = laptop.Play(ctx)
	}()
	r.Cleanup(func() { quit(); <-s.ended; w.fail(false) })
	return s
}

// join returns when the laptop has been welcomed.
func (r *testServer) join(entrant, agent string) *testLaptop {
	r.Helper()
	s := r.arrive(entrant, agent)
	for !strings.Contains(s.heard(), "Joined as") {
		select {
		case <-s.ended:
			r.Fatalf("%s did not join: %v", agent, s.err)
		case <-time.After(2 * time.Millisecond):
		}
	}
	return s
}

func (s *testLaptop) heard() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.notes
}

// awaitHeard waits until a laptop has shown some text so many times. What a program prints arrives apart from its answers.
func (r *testServer) awaitHeard(s *testLaptop, text string, times int) {
	r.Helper()
	deadline := time.Now().Add(time.Minute)
	for strings.Count(s.heard(), text) < times {
		if time.Now().After(deadline) {
			r.Fatalf("%q is not %d times in:\n%s", text, times, s.heard())
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// refused waits for a laptop to give up.
func (r *testServer) refused(s *testLaptop, reason string) {
	r.Helper()
	select {
	case <-s.ended:
		r.contains(fmt.Sprint(s.err), reason)
	case <-time.After(time.Minute):
		r.Fatalf("the laptop still tries, and should have heard %q", reason)
	}
}

func (r *testServer) contains(text string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func (r *testServer) begin(db string, agents ...string) *sweep.Run {
	r.Helper()
	rules := r.competition.Rules[classfile.Live]
	entrants, count := "game: "+rules.Game+"\nagents", "repeats"
	if rules.Game == "" {
		entrants, count = "players", "games"
	}
	text := fmt.Sprintf("family: %s\nseed: 7\n%s: ['%s']\nsettings: {%s, %s: %d, move-timeout: %s, time-bank: %s, game-timeout: %s}\n",
		r.competition.Family, entrants, strings.Join(agents, "', '"), r.settings, count, r.repeats, rules.Settings["move-timeout"], rules.Settings["time-bank"], rules.Settings["game-timeout"])
	s := testutil.Must(sweep.Parse(filepath.Join(r.dir, "round.yaml"), []byte(text), r.catalog))
	run, err := sweep.Begin(r.Context(), s, filepath.Join(r.dir, db), sweep.Shard{}, experiment.Runtime{Catalog: r.catalog, System: proc.System{}, Threads: 2, Monitor: experiment.Silent{}})
	r.must(err)
	return run
}

// A record is one stored game, by column.
type record = map[string]string

func (r *testServer) records(db string) (all []record) {
	results := testutil.Must(sweep.OpenResults(r.Context(), filepath.Join(r.dir, db)))
	defer results.Close()
	var text bytes.Buffer
	r.must(report.Write(r.Context(), &text, results.Raw(r.Context()), report.CSV))
	rows := testutil.Must(csv.NewReader(&text).ReadAll())
	for _, row := range rows[min(1, len(rows)):] {
		one := record{}
		for i, cell := range row {
			if cell != "" {
				one[rows[0][i]] = cell
			}
		}
		all = append(all, one)
	}
	return all
}

// play plays a live round, and meanwhile some events.
func (r *testServer) play(events func(), agents ...string) (_ []record, took time.Duration) {
	r.Helper()
	run := r.begin("live.db", agents...)
	var meanwhile sync.WaitGroup
	if events != nil {
		meanwhile.Go(events)
	}
	began := time.Now()
	err := r.hub.Play(r.Context(), run)
	took = time.Since(began)
	meanwhile.Wait()
	r.must(run.Close())
	r.must(err)
	return r.records("live.db"), took
}

// sameAsOffline compares a round with the tournament of the agents that its entrants are named after.
func (r *testServer) sameAsOffline(live []record, agents ...string) {
	r.Helper()
	run := r.begin("offline.db", agents...)
	r.must(run.PlayHere(r.Context(), sweep.ExecutorOptions{}))
	r.must(run.Close())
	offline := r.records("offline.db")
	if len(live) != len(offline) || len(live) == 0 {
		r.Fatalf("%d games live, and %d offline", len(live), len(offline))
	}
	for i := range live {
		if fmt.Sprint(live[i]) != fmt.Sprint(offline[i]) {
			r.Fatalf("live:    %v\noffline: %v", live[i], offline[i])
		}
	}
}

// faultsOf lists an entrant's faults in matches, each as "kind: detail".
func faultsOf(entrant string, records []record) (faults []string) {
	for _, one := range records {
		for _, role := range []string{"row", "column"} {
			if one[role] == entrant && one[role+"_fault_kind"] != "" {
				faults = append(faults, one[role+"_fault_kind"]+": "+one[role+"_fault_detail"])
			}
		}
	}
	return faults
}

// expect checks the number of games, and that only one entrant has faults: so many, all with some words.
func (r *testServer) expect(records []record, games int, entrant string, faults int, words string) {
	r.Helper()
	if len(records) != games {
		r.Errorf("%d games were played, not %d", len(records), games)
	}
	got := faultsOf(entrant, records)
	if len(got) != faults || slices.ContainsFunc(got, func(f string) bool { return !strings.Contains(f, words) }) {
		r.Errorf("%s should have %d faults with %q, and has %q", entrant, faults, words, got)
	}
	for _, one := range records {
		if other := faultsOf(one["row"], records); one["row"] != entrant && other != nil {
			r.Fatalf("%s has the faults %q", one["row"], other)
		}
	}
}
