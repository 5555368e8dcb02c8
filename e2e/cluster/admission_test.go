//go:build unix

package cluster_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/agon/agon"
	"github.com/agon/agon/internal/testutil"
)

// refuses runs a command in this process, and wants it to be bad input. @NAME is a file in the folder.
func (l *workDir) refuses(line, message string) {
	l.Helper()
	var out strings.Builder
	if code := agon.Run(l.Context(), testCatalog(), strings.Fields(strings.ReplaceAll(line, " @", " "+l.dir+"/")), &out, &out); code != 2 || !strings.Contains(out.String(), message) {
		l.Errorf("agon %s: exit code %d\n%s", line, code, &out)
	}
}

func TestBadFlags(t *testing.T) {
	t.Parallel()
	l := newWorkDir(t, tournament(1))
	l.write("exec.yaml", `{family: repeated, settings: {game: bos, agents: [reluctant, "exec:true"]}}`)
	l.write("blank", "\r\n")
	for line, message := range map[string]string{
		"run @e.yaml --listen 4222":                                            "write HOST:PORT",
		"run @e.yaml --listen 127.0.0.1:0 --nats 127.0.0.1:0":                  "keep one",
		"run @e.yaml --token secret":                                           "--token: this is for a run with workers",
		"run @e.yaml --listen 127.0.0.1:0 --lease 0":                           "too short",
		"run @e.yaml --listen 127.0.0.1:0 --tls-cert @e.yaml":                  "needs its private key",
		"run @e.yaml --listen 127.0.0.1:0 --tls-ca @e.yaml":                    "give both",
		"run @e.yaml --listen 127.0.0.1:0 --tls-cert @e.yaml --tls-key @blank": "not a certificate and its key",
		"run @exec.yaml --listen 127.0.0.1:0":                                  "cannot be sent to workers",
		"worker http://127.0.0.1:0 --token secret":                             "not the URL of a NATS server",
		"worker 127.0.0.1:0":                                                   "needs the token",
		"worker 127.0.0.1:0 --token-file @blank":                               "the token is empty",
		"worker 127.0.0.1:0 --token secret --tls-ca @e.yaml":                   "holds no certificate",
	} {
		l.refuses(line, message)
	}
	if files, _ := os.ReadDir(l.dir); len(files) != 3 {
		t.Error("a refused run left files:", files)
	}
}

func TestAnInterruptDoesNotWaitForASilentServer(t *testing.T) {
	t.Parallel()
	silent := testutil.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer silent.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	ended := make(chan string)
	go func() {
		var out strings.Builder
		code := agon.Run(ctx, testCatalog(), []string{"worker", silent.Addr().String(), "--token", "secret"}, &out, &out)
		ended <- fmt.Sprint(code, " ", &out)
	}()
	conn := testutil.Must(silent.Accept())
	interrupt()
	defer conn.Close()
	if said := <-ended; said != "130 agon: interrupted\n" {
		t.Error(said)
	}
	conn.SetReadDeadline(time.Now().Add(20 * time.Millisecond))
	if _, err := conn.Read(make([]byte, 1)); err == io.EOF {
		t.Error("the worker waited until its attempt had been given up")
	}
}

func (l *workDir) certify(cert, key string) {
	private := testutil.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	signed := testutil.Must(x509.CreateCertificate(rand.Reader, template, template, &private.PublicKey, private))
	secret := testutil.Must(x509.MarshalPKCS8PrivateKey(private))
	l.write(cert, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})))
	l.write(key, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret})))
}

func TestOnlyTheRightTokenCertificateAndBuildAreAdmitted(t *testing.T) {
	t.Parallel()
	l := newWorkDir(t, tournament(20))
	l.certify("cert.pem", "key.pem")
	l.certify("other.pem", "other-key.pem")
	l.write("token", "\ufeffa-token-saved-by-notepad \r\n")
	c := l.start(listen + " --tls-key key.pem --tls-cert " + l.path("cert.pem") + " --token-file " + l.path("token"))
	join := c.invitation()
	c.await("with a copy of .*token and .*cert.pem, run")
	url := strings.Fields(join)[1]
	l.refuses("worker "+url+" --tls-ca @cert.pem --token another", "refused the token")
	l.refuses("worker "+url+" --tls-ca @other.pem --token-file @token", "cannot trust")
	l.refuses("run @e.yaml --db @second.db --listen "+strings.TrimPrefix(url, "tls://"), "address already in use")
	if _, err := nats.Connect(url, nats.RootCAs(l.path("cert.pem"))); !errors.Is(err, nats.ErrAuthorization) {
		t.Error("a client with no token:", err)
	}
	c.await("Refused a connection from 127.0.0.1")

	program := testutil.Must(os.Open(l.program))
	defer program.Close()
	other := *l
	other.program = l.path("other-agon")
	syscall.ForkLock.RLock() // a child of another test's would hold the file open, and it could not be run
	copied, err := os.OpenFile(other.program, os.O_CREATE|os.O_WRONLY, 0o777)
	if err == nil {
		_, err = io.Copy(copied, io.MultiReader(program, strings.NewReader("\x00")))
		copied.Close()
	}
	syscall.ForkLock.RUnlock()
	l.must(err)
	other.start(join).exits(1, "refused: the worker is another build")
	c.await("refused worker .* another build")

	l.start("worker "+url+" --tls-ca "+l.path("cert.pem"), "AGON_TOKEN=a-token-saved-by-notepad").exits(0, "played 40 jobs")
	c.exits(0)
	if strings.Contains(c.said(), "notepad") {
		t.Error("a token from a file was printed")
	}
	l.wantLocalResults()
}

func TestAWorkerThatCannotRunAnAgentRefuses(t *testing.T) {
	t.Parallel()
	needSandboxedPython(t)
	l := newWorkDir(t, "{family: repeated, seed: 7, settings: {game: bos, agents: [shy, reluctant], rounds: 5, self-play: false, move-timeout: 30s}, repeats: 1}")
	l.write("shy/agon.yaml", "entry: shy.py\ninterpreter: python3\n")
	l.write("shy/data", strings.Repeat("0123456789", 150_000))
	l.write("shy/shy.py", `import os
from agon import Agent, Match

class Shy(Agent):
    def act(self, match: Match) -> str:
        assert os.path.getsize(os.path.dirname(__file__) + "/data") == 1_500_000
        assert "TEST_AS_AGON" not in os.environ, "a worker did not sandbox it"
        return match.my_actions[0]
`)
	c := l.start(listen)
	join := c.invitation()
	l.start(join, "AGON_SANDBOX=none").exits(1, "no sandbox works.*--unsafe-no-sandbox")
	l.start(join+" --unsafe-no-sandbox", "PATH=").exits(1, "cannot find the interpreter")
	c.await("(?s)cannot play.*no sandbox.*cannot play.*interpreter")
	l.start(join).exits(0, "Sandbox: ")
	c.exits(0)
	l.wantLocalResults()
}

func TestExperimentsShareAnExistingClusterWithStrangers(t *testing.T) {
	t.Parallel()
	a, b := newWorkDir(t, strings.Replace(tournament(100), "{", "{title: confidential, ", 1)), newWorkDir(t, tournament(30))
	url := strings.Replace(a.server(a.jetStreamConfig()+"authorization {user: lab, password: pw}"), "//", "//lab:pw@", 1)

	// The stranger records every request and offer, and sends it again, as it was and with one bit changed.
	stranger := testutil.Must(nats.Connect(url, nats.NoEcho()))
	defer stranger.Close()
	var heard noteLog
	testutil.Must(stranger.Subscribe(">", func(m *nats.Msg) {
		heard.Write(m.Data)
		if strings.HasPrefix(m.Subject, "agon.") && len(m.Data) > 0 && !strings.HasPrefix(m.Reply, "$JS.ACK") {
			stranger.Publish(m.Subject, m.Data)
			m.Data[len(m.Data)/2] ^= 1
			stranger.Publish(m.Subject, m.Data)
		}
	}))
	a.must(stranger.Flush())

	const token = "the-first-experiment"
	early := a.start("worker "+url+" --threads 2 --token "+token, a.hold())
	a.until("its request to join", func() bool { return stranger.Stats().InMsgs > 0 })
	first, second := a.start("run e.yaml --lease 2s --nats "+url, "AGON_TOKEN="+token), b.start("run e.yaml --lease 1m --nats "+url)
	astray := b.start("worker " + url + " --token of-no-experiment --wait 200ms")
	first.await("with the same AGON_TOKEN, run")
	early.await("(?s)Waiting for a coordinator.*held")
	neighbor := b.start(second.invitation())
	a.refuses("run @e.yaml --db @twin.db --nats "+url+" --token "+token, "another agon run is using this token")
	astray.exits(1, "no coordinator with this token")
	neighbor.exits(0, "played 60 jobs")
	second.exits(0)

	// The coordinator must make its queue again, as after a restart of the server.
	js := testutil.Must(jetstream.New(stranger))
	a.until("the end of the second stream", func() bool { return len(a.streams(js)) == 1 })
	a.must(js.DeleteStream(t.Context(), a.streams(js)[0]))
	a.release()
	first.exits(0)
	early.exits(0, "play confidential")
	a.wantLocalResults()
	b.wantLocalResults()
	a.until("the end of both streams", func() bool { return len(a.streams(js)) == 0 })
	for _, secret := range []string{token, "confidential", "row_score"} {
		if heard.said() == "" || heard.count(secret) > 0 {
			t.Errorf("the stranger heard nothing, or %q", secret)
		}
	}
}
