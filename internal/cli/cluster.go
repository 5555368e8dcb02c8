package cli

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/cluster"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/sweep"
)

// networkFlags holds the flags that a coordinator and its workers share.
type networkFlags struct {
	cluster.Network
	tokenFile string
}

func (n *networkFlags) settings(tokenHelp string) []*setting.Setting {
	return []*setting.Setting{
		setting.New(&n.Token, "token", "WORD", tokenHelp, cluster.ParseToken, func(cluster.Token) string { return "" }),
		setting.Text(&n.tokenFile, "token-file", "FILE", "read the token from a file, which keeps it out of ps"),
		setting.Text(&n.Cert, "tls-cert", "FILE", "this machine's TLS certificate, as PEM"),
		setting.Text(&n.Key, "tls-key", "FILE", "that certificate's private key"),
		setting.Text(&n.CA, "tls-ca", "FILE", "the certificate that signed the server's (default: the system's authorities)"),
		setting.Text(&n.Credentials, "nats-creds", "FILE", "the credentials for an existing NATS cluster"),
	}
}

// load checks the files, and takes the token from a file or the environment unless a flag gave it. There may be none.
func (n *networkFlags) load() error {
	if n.Token != "" && n.tokenFile != "" {
		return input.Errorf("--token and --token-file both give the token; keep one")
	}
	return cmp.Or(readToken(&n.Token, n.tokenFile, cmdutil.TokenVariable), n.Check())
}

// readToken takes a token from a file if one is named, and else from an environment variable unless it is set already.
func readToken(token *cluster.Token, file, variable string) (err error) {
	if file == "" {
		return cmdutil.FromEnvironment(token, variable, cluster.ParseToken)
	}
	*token, err = cluster.ReadToken(file)
	return err
}

// coordinatorFlags holds the flags by which agon run has workers.
type coordinatorFlags struct {
	networkFlags
	lease time.Duration
	here  bool
	// secret says that the token came by a way that keeps it out of sight.
	secret bool
	// dependent lists the flags that mean nothing without --listen or --nats.
	dependent []*setting.Setting
}

func (s *coordinatorFlags) addFlags(cmd *cobra.Command) {
	s.lease = cluster.DefaultLease
	same := func(text string) string { return text }
	s.dependent = append(s.settings("the secret that workers need (default: $"+cmdutil.TokenVariable+", or a new one, kept beside the database)"),
		setting.Bool(&s.here, "play-here", "play on this machine too, beside the workers"),
		setting.Time(&s.lease, "lease", 100*time.Millisecond, setting.Forever, "how long a worker may be silent before its jobs go to others"))
	cmdutil.AddFlags(cmd,
		setting.New(&s.Listen, "listen", "ADDR", "give the jobs to workers, which join at this address, as in :4222", cluster.ParseAddress, same),
		setting.New(&s.URL, "nats", "URL", "give the jobs to workers through an existing NATS cluster", cluster.ParseURL, same))
	cmdutil.AddFlags(cmd, s.dependent...)
}

func (s *coordinatorFlags) wanted() bool { return s.Listen != "" || s.URL != "" }

func (s *coordinatorFlags) check(definition *sweep.Definition) error {
	switch {
	case !s.wanted():
		for _, one := range s.dependent {
			if one.Given {
				return setting.Errorf(one.Name, "this is for a run with workers; add --listen ADDR or --nats URL, or leave it out")
			}
		}
		return nil
	case s.Listen != "" && s.URL != "":
		return input.Errorf("--listen starts a server and --nats uses another; keep one")
	case s.Listen != "" && s.Credentials != "":
		return setting.Errorf("nats-creds", "this is for an existing cluster, with --nats; the server of --listen needs only the token")
	}
	byFlag := s.Token != ""
	err := cmp.Or(s.load(), definition.Portable())
	s.secret = s.Token != "" && !byFlag
	return err
}

// coordinate has workers play a run.
func (r *sweepRun) coordinate(ctx context.Context, run *sweep.Run, rt experiment.Runtime) (err error) {
	s := &r.workers
	note := rt.Monitor.Note
	if s.Token == "" {
		if s.Token, err = cluster.KeepToken(r.database + ".token"); err != nil {
			return err
		}
	}
	if s.Token.Guessable() {
		note("warning: a token of under 16 characters could be guessed; give none, and agon makes a good one")
	}
	invitation := cmdutil.Invitation{Network: s.Network, TokenFile: s.tokenFile, Secret: s.secret}
	c := cluster.Coordinator{Network: s.Network, Lease: s.lease, CheckpointEvery: r.executor.CheckpointEvery, Note: note}
	if s.here {
		c.Here = &cluster.Worker{Name: cmdutil.WorkerName(), Runtime: rt, Sandbox: r.sandbox}
	}
	return c.PlayOnly(ctx, run, func(url, ca string) { note(invitation.Text(url, ca)) })
}

func (a *app) workerCommand() *cobra.Command {
	var n networkFlags
	var threads int
	var unsafe bool
	wait := 10 * time.Minute
	cmd := &cobra.Command{
		Use: "worker URL", Short: "Play the jobs of an experiment or a class that runs on another machine", Args: cmdutil.Arity(1, 1),
		Long: `Play the jobs of an agon run that has --listen or --nats, and exit when it is
finished. That run prints the whole command. A worker needs the same build of
agon, and none of the experiment's files. It may be started or stopped at any time.

For agon class serve --workers it plays checks and rounds until it is stopped.
With --wait 0 it also waits out any restart of that server.`,
		Example: `  agon worker nats://head:4222 --token 7GXQ2MZK4TRWB5NHV3YDLC6PFA
  agon worker tls://head:4222 --token-file phases.db.token --tls-ca ca.pem --threads 8`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if n.URL, err = cluster.ParseURL(args[0]); err != nil {
				return err
			}
			if err := n.load(); err != nil {
				return err
			}
			if n.Token == "" {
				return input.Errorf("a worker needs the token that agon run or agon class serve printed; give it with --token, --token-file or %s", cmdutil.TokenVariable)
			}
			a.WaitOnInterrupt()
			monitor := &progress{w: a.Stderr}
			w := cluster.Worker{
				Network: n.Network, Name: cmdutil.WorkerName(), Sandbox: !unsafe, Wait: wait, Note: monitor.Note,
				Runtime: a.runtime(threads, monitor),
			}
			return w.Work(cmd.Context())
		},
	}
	cmdutil.AddFlags(cmd, n.settings("the secret that agon run or agon class serve printed (default: $"+cmdutil.TokenVariable+")")...)
	cmdutil.AddFlags(cmd, cmdutil.ThreadsSetting(&threads),
		setting.Time(&wait, "wait", 0, setting.Forever, "how long to wait for a coordinator that is not there; 0 for ever"),
		setting.Bool(&unsafe, "unsafe-no-sandbox", "run outside agents unconfined, with all your own rights"))
	return cmd
}
