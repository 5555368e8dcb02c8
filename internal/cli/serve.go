package cli

import (
	"fmt"
	"log"
	"net"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/web"
	"github.com/agon/agon/internal/web/guard"
	"github.com/agon/agon/internal/web/lab"
)

const loopback = "127.0.0.1"

func (a *app) serveCommand() *cobra.Command {
	address, hosts := loopback+":8421", ""
	cmd := &cobra.Command{
		Use: "serve [FILE...]", Short: "Open the laboratory in a browser",
		Long: `Serve the web lab until Ctrl-C. Its pages can use the catalogue and the files
named here, and nothing else on this machine. A FILE is a game, a machine, a
pattern, a database or its experiment file, or an outside agent or player.`,
		Example: `  agon serve
  agon serve diplomat.yaml MyPlayer.java cooperation.db
  agon serve --addr 127.0.0.1:0`,
		RunE: func(cmd *cobra.Command, args []string) error {
			library := lab.NewLibrary(a.catalog)
			for _, path := range experiment.Expand(args) {
				if err := library.Load(path); err != nil {
					return err
				}
			}
			listener, err := net.Listen("tcp", address)
			if err != nil {
				return setting.Errorf("addr", "%v; choose another, or port 0 for any that is free", err)
			}
			defer listener.Close()
			bound := *listener.Addr().(*net.TCPAddr)
			named, _, _ := net.SplitHostPort(address)
			g := guard.Guard{Hosts: append(setting.Split(hosts), named), Public: !bound.IP.IsLoopback(), Log: log.New(a.stderr, "agon: ", 0)}
			if g.Public {
				fmt.Fprintln(a.stderr, "warning: the lab has no password, so whoever can reach this address can use it and the files that you named")
			}
			if bound.IP.IsUnspecified() {
				bound.IP = net.ParseIP(loopback)
			}
			fmt.Fprintf(a.stdout, "http://%s/\n", &bound)
			fmt.Fprintln(a.stderr, "Open that address in a browser. Ctrl-C stops the lab.")
			a.waitOnInterrupt()
			return g.Serve(cmd.Context(), listener, web.New(lab.New(library)))
		},
	}
	addFlags(cmd,
		setting.New(&address, "addr", "HOST:PORT", "where to listen; port 0 takes any that is free", parseAddress, func(a string) string { return a }),
		setting.Text(&hosts, "host", "NAME,...", "other names by which browsers may call this machine"))
	return cmd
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
