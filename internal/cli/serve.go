package cli

import (
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/cluster"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/web"
	"github.com/agon/agon/internal/web/guard"
)

const (
	loopback         = "127.0.0.1"
	labTokenVariable = "AGON_LAB_TOKEN"
)

func (a *app) serveCommand() *cobra.Command {
	s := site{address: loopback + ":8421"}
	var tokenFile string
	cmd := &cobra.Command{
		Use: "serve [FILE...]", Short: "Open the laboratory in a browser",
		Long: `Serve the web lab until Ctrl-C. Its pages can use the catalogue and the files
named here, and nothing else on this machine. A FILE is a game, a machine, a
pattern, a database or its experiment file, or an outside agent or player.

A lab that listens beyond this machine, or has your programs or databases, asks
for a token, which is in the address that it prints.`,
		Example: `  agon serve
  agon serve diplomat.yaml MyPlayer.java cooperation.db
  agon serve --addr 127.0.0.1:0`,
		RunE: func(cmd *cobra.Command, args []string) error {
			lab, err := web.New(a.catalog, experiment.Expand(args)...)
			if err != nil {
				return err
			}
			token, err := fixedToken(tokenFile)
			if err != nil {
				return err
			}
			listener, g, err := s.listen(a.stderr)
			if err != nil {
				return err
			}
			defer listener.Close()
			if token == "" && (g.Public || lab.IsPrivate()) {
				token = guard.Token(rand.Text())
			}
			g.Client = token.Client
			// agon starts no browser, since every user of the machine could read the token in its command line.
			fmt.Fprintf(a.stdout, "http://%s/%s\n", reachedAt(listener), token.Query())
			if token == "" {
				fmt.Fprintln(a.stderr, "Open that address in a browser. Ctrl-C stops the lab.")
			} else {
				fmt.Fprintln(a.stderr, "Paste that address into a browser. Whoever has its token can use the lab and the files that you named. Ctrl-C stops the lab.")
			}
			a.waitOnInterrupt()
			return g.Serve(cmd.Context(), listener, token.Require(lab.Handler()))
		},
	}
	s.addFlags(cmd)
	addFlags(cmd, setting.Text(&tokenFile, "token-file", "FILE", "ask for the token in this file (default: $"+labTokenVariable+", or a new one if the lab needs one)"))
	return cmd
}

// fixedToken returns the token that the user chose, or "". No flag takes the token itself, since ps would show it.
func fixedToken(file string) (guard.Token, error) {
	if file != "" {
		token, err := cluster.ReadToken(file)
		return guard.Token(token), err
	}
	text := os.Getenv(labTokenVariable)
	if text == "" {
		return "", nil
	}
	token, err := cluster.ParseToken(text)
	if err != nil {
		return "", input.Place{Source: labTokenVariable}.Errorf("%v", err)
	}
	return guard.Token(token), nil
}

// A site holds the flags that say where a server is.
type site struct{ address, hosts string }

func (s *site) addFlags(cmd *cobra.Command) {
	addFlags(cmd,
		setting.New(&s.address, "addr", "HOST:PORT", "where to listen; port 0 takes any that is free", parseAddress, func(a string) string { return a }),
		setting.Text(&s.hosts, "host", "NAME,...", "other names by which browsers may call this machine"))
}

func (s *site) listen(stderr io.Writer) (net.Listener, guard.Guard, error) {
	listener, err := net.Listen("tcp", s.address)
	if err != nil {
		return nil, guard.Guard{}, setting.Errorf("addr", "%v; choose another, or port 0 for any that is free", err)
	}
	named, _, _ := net.SplitHostPort(s.address)
	public := !listener.Addr().(*net.TCPAddr).IP.IsLoopback()
	return listener, guard.Guard{Hosts: append(setting.Split(s.hosts), named), Public: public, Log: log.New(stderr, "agon: ", 0)}, nil
}

// reachedAt returns where this machine's own browser finds a listener.
func reachedAt(l net.Listener) string {
	bound := *l.Addr().(*net.TCPAddr)
	if bound.IP.IsUnspecified() {
		bound.IP = net.ParseIP(loopback)
	}
	return bound.String()
}

// parseAddress reads a missing host as this machine alone, and not as every network that it is on.
func parseAddress(text string) (string, error) {
	full := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(text), "http://"), "/")
	if !strings.Contains(full, ":") {
		full = ":" + full
	}
	host, port, err := net.SplitHostPort(full)
	if _, notPort := strconv.ParseUint(port, 10, 16); err != nil || notPort != nil {
		return "", input.Errorf("%s is not an address; write a host and a port up to 65535, as in 127.0.0.1:8421", input.Quote(text))
	}
	if host == "" {
		host = loopback
	}
	return net.JoinHostPort(host, port), nil
}
