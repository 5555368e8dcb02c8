package cli

import (
	"crypto/rand"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/cluster"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/web"
	"github.com/agon/agon/internal/web/guard"
)

const labTokenVariable = "AGON_LAB_TOKEN"

func (a *app) serveCommand() *cobra.Command {
	s := cmdutil.ListenFlags{Address: cmdutil.Loopback + ":8421"}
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
			lab, err := web.New(a.Catalog, experiment.Expand(args)...)
			if err != nil {
				return err
			}
			// No flag takes the token itself, since ps would show it.
			var chosen cluster.Token
			if err := readToken(&chosen, tokenFile, labTokenVariable); err != nil {
				return err
			}
			token := guard.Token(chosen)
			listener, g, err := s.Listen(a.Stderr)
			if err != nil {
				return err
			}
			defer listener.Close()
			if token == "" && (g.Public || lab.Private) {
				token = guard.Token(rand.Text())
			}
			g.Client = token.Client
			// agon starts no browser, since every user of the machine could read the token in its command line.
			fmt.Fprintf(a.Stdout, "http://%s/%s\n", cmdutil.ReachedAt(listener), token.Query())
			if token == "" {
				fmt.Fprintln(a.Stderr, "Open that address in a browser. Ctrl-C stops the lab.")
			} else {
				fmt.Fprintln(a.Stderr, "Paste that address into a browser. Whoever has its token can use the lab and the files that you named. Ctrl-C stops the lab.")
			}
			a.WaitOnInterrupt()
			return g.Serve(cmd.Context(), listener, token.Require(lab.Handler()))
		},
	}
	s.AddFlags(cmd)
	cmdutil.AddFlags(cmd, setting.Text(&tokenFile, "token-file", "FILE", "ask for the token in this file (default: $"+labTokenVariable+", or a new one if the lab needs one)"))
	return cmd
}
