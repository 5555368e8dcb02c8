package cmdutil

import (
	"io"
	"log"
	"net"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/web/guard"
)

// Loopback is the address at which only this machine can reach a server.
const Loopback = "127.0.0.1"

// ListenFlags say where a server is.
type ListenFlags struct{ Address, Hosts string }

// AddFlags gives a command --addr and --host.
func (s *ListenFlags) AddFlags(cmd *cobra.Command) {
	AddFlags(cmd,
		setting.New(&s.Address, "addr", "HOST:PORT", "where to listen; port 0 takes any that is free", parseAddress, func(a string) string { return a }),
		setting.Text(&s.Hosts, "host", "NAME,...", "other names by which browsers may call this machine"))
}

// Listen opens the address, and returns a guard that knows the names of this machine.
func (s *ListenFlags) Listen(stderr io.Writer) (net.Listener, guard.Guard, error) {
	listener, err := net.Listen("tcp", s.Address)
	if err != nil {
		return nil, guard.Guard{}, setting.Errorf("addr", "%v; choose another, or port 0 for any that is free", err)
	}
	named, _, _ := net.SplitHostPort(s.Address)
	public := !listener.Addr().(*net.TCPAddr).IP.IsLoopback()
	return listener, guard.Guard{Hosts: append(setting.Split(s.Hosts), named), Public: public, Log: log.New(stderr, "agon: ", 0)}, nil
}

// ReachedAt returns where this machine's own browser finds a listener.
func ReachedAt(l net.Listener) string {
	bound := *l.Addr().(*net.TCPAddr)
	if bound.IP.IsUnspecified() {
		bound.IP = net.ParseIP(Loopback)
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
		host = Loopback
	}
	return net.JoinHostPort(host, port), nil
}
