//go:build unix

package cluster_test

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nkeys"

	"github.com/agon/agon/internal/testutil"
)

// limitedAccount returns the settings of a server whose clients need no login, and share an account with these settings.
func limitedAccount(settings string) string {
	return "no_auth_user: lab\naccounts {lab {users: [{user: lab, password: pw}], " + settings + "}}"
}

func (l *workDir) runThrough(url string) {
	l.Helper()
	run := l.start("run e.yaml --nats " + url + l.login())
	l.start(run.invitation()).exits(0)
	run.exits(0)
	l.wantLocalResults()
}

func TestAServerWithOnlyASystemUserNeedsNoLogin(t *testing.T) {
	t.Parallel()
	l := newWorkDir(t, tournament(5))
	l.runThrough(l.server(l.jetStreamConfig() + onlySystemUser))
}

func TestLargeFilesFitAnAccountsLimitOnMessages(t *testing.T) {
	t.Parallel()
	for _, limit := range []int{4 << 10, 64 << 10} {
		t.Run(fmt.Sprint(limit), func(t *testing.T) {
			t.Parallel()
			l := newLatticeDir(t, 400)
			l.runThrough(l.server(l.jetStreamConfig() + limitedAccount(fmt.Sprintf("jetstream: on, limits {max_payload: %d}", limit))))
			l.wantLocalFiles(2 * limit)
		})
	}
}

func TestATaskOfManySpansFitsAnAccountsLimitOnMessages(t *testing.T) {
	t.Parallel()
	testutil.Long(t)
	var agents []string
	for rate := range 101 {
		agents = append(agents, fmt.Sprintf(`"exponential-weights:rate=%d"`, rate+1))
	}
	l := newWorkDir(t, "{family: repeated, seed: 7, repeats: 1, settings: {game: bos, rounds: 1, agents: ["+strings.Join(agents, ", ")+"]}}")
	l.runThrough(l.server(l.jetStreamConfig() + limitedAccount("jetstream: on, limits {max_payload: 4096}")))
}

func TestAServerThatCannotServeARunSaysWhy(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		config  func(*workDir) string
		code    int
		message string
	}{
		{func(l *workDir) string { return "" }, 1, "JetStream is off"},
		{func(l *workDir) string { return l.jetStreamConfig() + limitedAccount("jetstream: off") }, 1, "JetStream is off"},
		{func(l *workDir) string {
			return l.jetStreamConfig() + limitedAccount("jetstream {max_mem: 1000, max_file: 1000}")
		}, 1, "of 1 MiB.*insufficient memory.*insufficient storage"},
		{func(l *workDir) string { return l.jetStreamConfig() + l.tieredAccount("R3") }, 1, "needs R1, or R3 on a cluster"},
		{func(l *workDir) string { return limitedAccount("limits {max_payload: 2000}") }, 2, "only 2000 bytes.*max_payload"},
	} {
		t.Run(c.message, func(t *testing.T) {
			t.Parallel()
			l := newWorkDir(t, tournament(1))
			url := l.server(c.config(l))
			l.start("run e.yaml --nats "+url+l.login()).exits(c.code, c.message)
		})
	}
}

func TestAWrongLoginIsNamedThoughAServerIsDown(t *testing.T) {
	t.Parallel()
	l := newWorkDir(t, tournament(1))
	urls := l.server("authorization {user: lab, password: pw}") + "," + l.freeAddress()
	for range 8 { // the servers are tried in a random order
		l.refuses("run @e.yaml --nats "+urls, "refused the token or login")
	}
}

func TestBadCredentialsAreRefusedBeforeConnecting(t *testing.T) {
	t.Parallel()
	l := newWorkDir(t, tournament(1))
	account, _ := newKey(nkeys.PrefixByteAccount)
	const seedLine = "-----BEGIN USER NKEY SEED"
	good := l.credentials(account, 0)
	head, seed, _ := strings.Cut(good, seedLine)
	otherHead, _, _ := strings.Cut(l.credentials(account, 0), seedLine)
	url := l.freeAddress()
	refuses := func(file, message string) {
		l.refuses("run @e.yaml --nats "+url+" --nats-creds @"+file, message)
		l.refuses("worker "+url+" --token secret --wait 1s --nats-creds @"+file, message)
	}
	refuses("missing.creds", "missing.creds")
	for text, message := range map[string]string{
		"":                                       "no valid NATS user JWT",
		"user: lab\n":                            "no valid NATS user JWT",
		strings.Replace(good, ".eyJ", ".eyK", 1): "no valid NATS user JWT",
		head:                                     "no valid user seed",
		strings.Replace(good, "\nSU", "\nSUA", 1): "no valid user seed",
		otherHead + seedLine + seed:               "the seed of another",
		l.credentials(account, 1e9):               "expired on 2001-09",
	} {
		l.write("bad.creds", text)
		refuses("bad.creds", message)
	}
	l.write("pasted.creds", strings.ReplaceAll(good, "\n", " \r\n  "))
	l.start("run e.yaml --nats-creds pasted.creds --nats "+url).exits(1, "nothing listens")
}

func TestTheStreamOfALiveRunIsNeverDeleted(t *testing.T) {
	t.Parallel()
	l := newWorkDir(t, tournament(5))
	url := l.server(l.jetStreamConfig() + l.tieredAccount("R1"))
	first := l.start("run e.yaml --nats " + url + l.login())
	join := first.invitation()
	js := l.client(url)
	before := l.streams(js)
	first.signal(syscall.SIGSTOP)
	l.start("run e.yaml --db second.db --nats "+url+l.login()).exits(1, "maximum number of streams")
	if after := l.streams(js); !slices.Equal(before, after) {
		t.Errorf("the streams were %v, and are now %v", before, after)
	}
	first.signal(syscall.SIGCONT)
	l.start(join).exits(0)
	first.exits(0)
}

func TestTheStreamOfARunThatIsAwayForAMomentIsNotDeleted(t *testing.T) {
	t.Parallel()
	testutil.Long(t)
	l := newWorkDir(t, tournament(5))
	line := "run e.yaml --nats " + l.server(l.jetStreamConfig()+l.tieredAccount("R1")) + l.login()
	first := l.start(line)
	first.invitation()
	first.kill()
	second := l.start(line + " --db second.db")
	second.await("10 jobs")
	time.Sleep(2 * time.Second)
	l.start(line).invitation()
	second.exits(1, "maximum number of streams")
	if strings.Contains(second.said(), "Deleted") {
		t.Error("the stream was deleted")
	}
}

func TestAKilledRunsStreamMakesWayForTheNext(t *testing.T) {
	t.Parallel()
	testutil.Long(t)
	l := newWorkDir(t, tournament(5))
	url := l.server(l.jetStreamConfig() + limitedAccount("jetstream {max_mem: 0, max_file: 1500000}"))
	js := l.client(url)
	_, err := js.CreateStream(t.Context(), jetstream.StreamConfig{Name: "agon-notes", Subjects: []string{"agon.notes.*"}})
	l.must(err)
	killed := l.start("run e.yaml --db killed.db --nats " + url)
	waiting := l.start(killed.invitation(), l.hold())
	waiting.await("held")
	killed.kill()
	l.runThrough(url)
	if left := l.streams(js); !slices.Equal(left, []string{"agon-notes"}) {
		t.Error("the streams that are left:", left)
	}
}

func TestASlowRunKeepsItsToken(t *testing.T) {
	t.Parallel()
	l := newWorkDir(t, tournament(1))
	line := "run e.yaml --token one-for-two-experiments --nats " + l.server(l.jetStreamConfig())
	first := l.start(line)
	first.invitation()
	first.signal(syscall.SIGSTOP)
	second := l.start(line + " --db second.db")
	second.await("2 jobs")
	time.Sleep(2 * time.Second)
	first.signal(syscall.SIGCONT)
	second.exits(2, "another agon run is using this token")
}

func TestASlowWorkerLearnsThatTheExperimentIsFinished(t *testing.T) {
	t.Parallel()
	l := newWorkDir(t, tournament(200))
	run := l.start("run e.yaml --lease 2s --nats " + l.server(l.jetStreamConfig()))
	slow := l.start(run.invitation(), l.hold())
	slow.await("held")
	slow.signal(syscall.SIGSTOP)
	l.start(run.invitation()).exits(0)
	run.exits(0)
	l.release()
	slow.signal(syscall.SIGCONT)
	slow.exits(0, "finished")
}

func TestAKilledRunIsResumedWithWhateverStreamItLeft(t *testing.T) {
	t.Parallel()
	for _, ofAnotherVersion := range []bool{false, true} {
		l := newWorkDir(t, tournament(5))
		url := l.server(l.jetStreamConfig() + l.tieredAccount("R1")) // which allows one stream and one consumer
		killed := l.start("run e.yaml --nats " + url + l.login())
		killed.invitation()
		killed.kill()
		if ofAnotherVersion {
			js := l.client(url)
			name := l.streams(js)[0]
			l.must(js.DeleteStream(t.Context(), name))
			_, err := js.CreateStream(t.Context(), jetstream.StreamConfig{Name: name, Subjects: []string{"agon.other.offer"}, MaxBytes: 1 << 20})
			l.must(err)
		}
		l.runThrough(url)
	}
}
