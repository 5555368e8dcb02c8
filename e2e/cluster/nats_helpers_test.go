//go:build unix

package cluster_test

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nkeys"

	"github.com/agon/agon/internal/testutil"
)

// onlySystemUser is how NATS's own guide sets up a cluster. Clients then need no login.
const onlySystemUser = "accounts {$SYS {users: [{user: admin, password: pw}]}}"

// serveNATS makes this process a NATS server, so that a test can kill or freeze it.
func serveNATS(config string) {
	s := server.New(testutil.Must(server.ProcessConfigFile(config)))
	s.ConfigureLogger()
	s.Start()
	time.Sleep(5 * time.Minute) // so that it ends even if the test is killed
	os.Exit(1)
}

// server starts one in this process, and returns its URL.
func (l *workDir) server(config string) string {
	l.Helper()
	l.write("nats.conf", "listen: \"127.0.0.1:-1\"\n"+config)
	options := testutil.Must(server.ProcessConfigFile(l.path("nats.conf")))
	options.NoSigs = true
	s := testutil.Must(server.NewServer(options))
	s.Start()
	l.Cleanup(s.Shutdown)
	return s.ClientURL()
}

func (l *workDir) jetStreamConfig() string {
	return fmt.Sprintf("jetstream {store_dir: %q, max_mem: 1GB, max_file: 1GB}\n", l.TempDir())
}

// newKey returns a key and its public half.
func newKey(kind nkeys.PrefixByte) (nkeys.KeyPair, string) {
	key := testutil.Must(nkeys.CreatePair(kind))
	return key, testutil.Must(key.PublicKey())
}

func sign(claims jwt.Claims, key nkeys.KeyPair) string { return testutil.Must(claims.Encode(key)) }

// credentials returns the text of a .creds file for a new user.
func (l *workDir) credentials(account nkeys.KeyPair, expires int64) string {
	key, public := newKey(nkeys.PrefixByteUser)
	user := jwt.NewUserClaims(public)
	user.Expires = expires
	return string(testutil.Must(jwt.FormatUserConfig(sign(user, account), testutil.Must(key.Seed()))))
}

// tieredAccount returns the settings of a server whose account has only one tier, and writes its user.creds.
func (l *workDir) tieredAccount(tier string) string {
	operator, operatorID := newKey(nkeys.PrefixByteOperator)
	_, systemID := newKey(nkeys.PrefixByteAccount)
	key, id := newKey(nkeys.PrefixByteAccount)
	account := jwt.NewAccountClaims(id)
	account.Limits.JetStreamTieredLimits[tier] = jwt.JetStreamLimits{DiskStorage: 4 << 20, Streams: 1, Consumer: 1, MaxBytesRequired: true}
	l.write("user.creds", l.credentials(key, 0))
	return fmt.Sprintf("operator: %q\nsystem_account: %s\nresolver: MEMORY\nresolver_preload {%[2]s: %q, %s: %q}\n",
		sign(jwt.NewOperatorClaims(operatorID), operator), systemID, sign(jwt.NewAccountClaims(systemID), operator), id, sign(account, operator))
}

// client connects with user.creds, if the folder has it.
func (l *workDir) client(url string) jetstream.JetStream {
	var options []nats.Option
	if l.login() != "" {
		options = append(options, nats.UserCredentials(l.path("user.creds")))
	}
	conn, err := nats.Connect(url, options...)
	l.must(err)
	l.Cleanup(conn.Close)
	return testutil.Must(jetstream.New(conn, jetstream.WithDefaultTimeout(10*time.Second)))
}

// login returns the flag for user.creds, if the folder has it.
func (l *workDir) login() string {
	if _, err := os.Stat(l.path("user.creds")); err != nil {
		return ""
	}
	return " --nats-creds " + l.path("user.creds")
}

func (l *workDir) streams(js jetstream.JetStream) (names []string) {
	list := js.StreamNames(l.Context())
	for name := range list.Name() {
		names = append(names, name)
	}
	l.must(list.Err())
	return names
}

// A node is one server of three.
type node struct {
	*process
	name, url string
}

// portsTried keeps tests that run at once from choosing the same port.
var portsTried atomic.Int64

// freeAddress returns one whose port is below those that the system hands out, so that it stays free.
func (l *workDir) freeAddress() (address string) {
	l.until("a free port", func() bool {
		address = fmt.Sprint("127.0.0.1:", 10_000+(int64(os.Getpid())*100+portsTried.Add(1))%10_000)
		listener, err := net.Listen("tcp", address)
		return err == nil && listener.Close() == nil
	})
	return address
}

// threeNodes starts a cluster on loopback, and waits until it is ready.
// tier is the account's only one, or "" for an account with no limits.
func (l *workDir) threeNodes(tier string) (nodes []node) {
	config := onlySystemUser
	if tier != "" {
		config = l.tieredAccount(tier)
	}
	cluster, routes := rand.Text(), []string{l.freeAddress(), l.freeAddress(), l.freeAddress()}
	for i, route := range routes {
		name := fmt.Sprint("node", i)
		l.write(name, fmt.Sprintf("server_name: %s\nlisten: \"127.0.0.1:-1\"\ncluster {name: %q, listen: %q, routes: [\"nats://%s\"]}\n%s%s",
			name, cluster, route, strings.Join(routes, `", "nats://`), l.jetStreamConfig(), config))
		p := l.start("", "TEST_AS_AGON=", "TEST_AS_NATS="+l.path(name))
		address := strings.Fields(p.await(`client connections on \S+\n`))[3]
		nodes = append(nodes, node{p, name, "nats://" + address})
	}
	js := l.client(nodes[0].url)
	l.until("JetStream", func() bool {
		_, err := js.AccountInfo(l.Context())
		return err == nil
	})
	time.Sleep(2 * time.Second) // for the nodes to tell the leader how much room they have
	return nodes
}
