package cmdutil

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/agon/agon/internal/cluster"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
)

// TokenVariable is the environment variable that may hold the token of a run's workers.
const TokenVariable = "AGON_TOKEN"

// An Invitation tells the user how to start workers.
type Invitation struct {
	cluster.Network
	TokenFile string
	// Secret says that the token came by a way that keeps it out of sight, so it must not be printed.
	Secret bool
}

// Text gives the command that joins the server at url, whose certificate was signed by the file ca.
func (s Invitation) Text(url, ca string) string {
	line := "agon worker " + setting.ShellQuote(url)
	var needs, files []string
	flags := [][2]string{{"token-file", s.TokenFile}, {"tls-ca", ca}, {"nats-creds", s.Credentials}}
	if s.Listen == "" {
		flags = append(flags, [2]string{"tls-cert", s.Cert}, [2]string{"tls-key", s.Key})
	}
	if !s.Secret {
		line += " --token " + setting.ShellQuote(string(s.Token))
	} else if s.TokenFile == "" {
		needs = append(needs, "the same "+TokenVariable)
	}
	for _, f := range flags {
		if f[1] != "" {
			line += " --" + f[0] + " " + setting.ShellQuote(f[1])
			files = append(files, input.Line(f[1]))
		}
	}
	if len(files) > 0 {
		needs = append(needs, "a copy of "+input.List(files, "and"))
	}
	head := "Waiting for workers. On each machine, "
	if len(needs) > 0 {
		head += "with " + strings.Join(needs, " and ") + ", "
	}
	return head + "run:\n  " + line
}

// WorkerName names this process among a run's workers.
func WorkerName() string {
	host, _ := os.Hostname()
	return fmt.Sprintf("%s/%d", cmp.Or(host, "unnamed"), os.Getpid())
}
