package classcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/client"
	"github.com/agon/agon/internal/classroom/submission"
	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/cluster"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/web/classweb"
)

// A classServer holds the flags and the state of one agon class serve.
type classServer struct {
	*app
	folder          classFolder
	listen          cmdutil.ListenFlags
	tls             tlsFlags
	workers         cluster.Network
	threads         int
	proxied, unsafe bool

	file    *classfile.Class
	options classroom.Options
	pool    *cluster.Coordinator
}

func (a *app) serveCommand() *cobra.Command {
	s := &classServer{app: a, listen: cmdutil.ListenFlags{Address: cmdutil.Loopback + ":8422"}}
	cmd := &cobra.Command{
		Use: "serve", Short: "Take submissions, play rounds and show the leaderboard", Args: cmdutil.Arity(0, 0),
		Long: `Serve a class until Ctrl-C. It carries on where it stopped, even after a crash.
It reads class.yaml once, so start it again after a change.

Beyond this machine it speaks TLS. Unless it has --tls-cert or --acme, it signs a
certificate itself, whose fingerprint is in the address that it prints.

Submitted code runs only in a sandbox, which needs Linux. Elsewhere, add --workers
and run agon worker on Linux; or else the class takes machine files and laptops only.`,
		Example: `  agon class serve
  agon class serve --addr 0.0.0.0:8422
  agon class serve --addr 0.0.0.0:443 --host games.example.edu --acme --acme-accept-terms
  agon class serve --addr 0.0.0.0:8422 --tls-cert cert.pem --tls-key key.pem
  agon class serve --host games.example.edu --behind-proxy --workers :4222`,
		RunE: func(cmd *cobra.Command, _ []string) error { return s.serve(cmd.Context()) },
	}
	cmdutil.AddFlags(cmd, s.folder.setting())
	s.listen.AddFlags(cmd)
	cmdutil.AddFlags(cmd, s.tls.settings()...)
	cmdutil.AddFlags(cmd,
		setting.Bool(&s.proxied, "behind-proxy", "leave TLS to a reverse proxy, and take callers' addresses from its X-Forwarded-For"),
		setting.New(&s.workers.Listen, "workers", "ADDR", "let workers join at this address, as in :4222", cluster.ParseAddress, func(a string) string { return a }),
		cmdutil.ThreadsSetting(&s.threads),
		setting.Bool(&s.unsafe, "unsafe-no-sandbox", "run students' code unconfined: it can then read and change all that you can, grades included"))
	return cmd
}

func (s *classServer) serve(ctx context.Context) error {
	if s.unsafe && s.workers.Listen != "" {
		return input.Errorf("--workers keeps students' code in a sandbox, and --unsafe-no-sandbox lets it out; keep one")
	}
	folder, err := s.folder.find()
	if err != nil {
		return err
	}
	if s.file, err = classfile.Load(ctx, filepath.Join(folder, classfile.Name), s.Catalog); err != nil {
		return err
	}
	if err := s.tls.check(setting.Split(s.listen.Hosts)); err != nil {
		return err
	}
	s.options = classroom.Options{Threads: cmdutil.ThreadsOrAll(s.threads), Note: s.log}
	if err := s.chooseWhereCodeRuns(ctx); err != nil {
		return err
	}
	local, err := s.startLocalServer(ctx, s.file, s.options)
	if errors.Is(err, classroom.ErrInUse) {
		return fmt.Errorf("%w; stop that one first", err)
	} else if err != nil {
		return err
	}
	if s.pool != nil {
		defer s.pool.Close() // after the rounds have stopped, so that none takes this for a failure
	}
	defer local.close()
	listener, g, err := s.listen.Listen(s.Stderr)
	if err != nil {
		return err
	}
	defer listener.Close()
	pages, err := s.tls.forPages(s.tlsFolder(), s.listen, g.Public && !s.proxied)
	if err != nil {
		return err
	}
	if err := s.openPool(ctx); err != nil {
		return err
	}
	if err := local.class.Refresh(); err != nil {
		return err
	}
	if err := local.play(); err != nil {
		return err
	}
	if name, err := os.Hostname(); err == nil && g.Public {
		g.Hosts = append(g.Hosts, name)
	}
	if pages.config != nil {
		for _, c := range pages.config.Certificates {
			g.Hosts = append(g.Hosts, c.Leaf.DNSNames...)
		}
	}
	g.Client = classweb.Client(local.class)
	g.Proxied = s.proxied
	g.TLS = pages.config
	if err := s.printInstructions(local.class, listener, pages); err != nil {
		return err
	}
	if pages.authority != nil {
		go pages.authority.Fetch(s.options.Note)
	}
	return g.Serve(ctx, listener, classweb.Announce(pages.fingerprint, classweb.New(local.class, s.options.Note)))
}

// log prints a line that begins with the time.
func (s *classServer) log(text string) { s.Note(time.Now().Format(time.DateTime) + " " + text) }

func (s *classServer) tlsFolder() string {
	return filepath.Join(s.file.Folder, classroom.DataFolder, classroom.TLSFolder)
}

func (s *classServer) chooseWhereCodeRuns(ctx context.Context) error {
	o := &s.options
	if s.unsafe {
		o.Code = classroom.Unconfined
		o.Warnings = []string{"Students' code runs with no sandbox. It can read and change all that you can, the seeds and the grades included."}
		return s.checkOffers(ctx)
	}
	here, support, err := probeSandbox(ctx, s.file)
	o.Code = here
	if err != nil {
		return err
	}
	if s.workers.Listen != "" {
		s.pool = &cluster.Coordinator{Note: o.Note}
		o.Code, o.Workers = classroom.OnWorkers, s.pool
		for _, c := range s.file.Competitions {
			s.pool.Python = append(s.pool.Python, c.Offer.Python...)
		}
	}
	switch {
	case here == classroom.InSandbox && s.pool != nil:
		s.pool.Here = &cluster.Worker{Name: cmdutil.WorkerName(), Sandbox: true, Runtime: experiment.Runtime{Catalog: s.Catalog, System: proc.System{}, Threads: o.Threads, Monitor: experiment.Silent{}}}
		return s.checkOffers(ctx)
	case here == classroom.InSandbox:
		fmt.Fprintf(s.Stderr, "Sandbox: %v. %s\n", support.Level, support.Gaps)
		return s.checkOffers(ctx)
	case s.pool == nil && offersCode(s.file):
		o.Warnings = []string{"No sandbox works here, so the class takes only machine files and laptops. " + support.Advice +
			" Or add --workers :4222, and run agon worker on Linux."}
	}
	return nil
}

// checkOffers only warns, since a class may never use what is missing.
func (s *classServer) checkOffers(ctx context.Context) error {
	for _, c := range s.file.Competitions {
		if err := submission.Ready(ctx, c.Offer, !s.unsafe); err != nil {
			s.options.Warnings = append(s.options.Warnings, fmt.Sprintf("%s offers what this machine lacks: %v", c.Name, err))
		}
	}
	return ctx.Err()
}

func (s *classServer) openPool(ctx context.Context) (err error) {
	if s.pool == nil {
		return nil
	}
	if s.workers.Token, err = cluster.KeepToken(filepath.Join(s.file.Folder, classroom.DataFolder, "workers.token")); err != nil {
		return err
	}
	files, err := s.tls.forWorkers(s.tlsFolder(), cmdutil.ListenFlags{Address: s.workers.Listen, Hosts: s.listen.Hosts})
	if err != nil {
		return err
	}
	s.workers.Cert, s.workers.Key = files.Cert, files.Key
	s.pool.Network = s.workers
	url, ca, err := s.pool.Open(ctx)
	if err == nil {
		fmt.Fprintln(s.Stderr, input.Lines(cmdutil.Invitation{Network: s.workers}.Text(url, ca)), "--wait 0") // a class's workers outlast any pause of its server
	}
	return err
}

// addresses returns where this machine's own browser finds the class, and where students do.
func (s *classServer) addresses(l net.Listener, pages pagesTLS) (own, students client.Address) {
	hosts := setting.Split(s.listen.Hosts)
	bound := l.Addr().(*net.TCPAddr)
	scheme := "http://"
	if pages.config != nil {
		scheme = "https://"
	}
	if pages.authority != nil { // its certificates are for names alone, at the port that it checks
		named := client.Address{URL: scheme + hosts[0]}
		return named, named
	}
	name := bound.IP.String()
	if bound.IP.IsUnspecified() {
		name, _ = os.Hostname()
	}
	name = cmp.Or(append(hosts, name)...)
	own = client.Address{URL: scheme + cmdutil.ReachedAt(l), Fingerprint: pages.fingerprint}
	return own, client.Address{URL: scheme + net.JoinHostPort(name, fmt.Sprint(bound.Port)), Fingerprint: pages.fingerprint}
}

// printInstructions prints the address on standard output, and the rest for the instructor on standard error.
func (s *classServer) printInstructions(class *classroom.Class, l net.Listener, pages pagesTLS) error {
	own, students := s.addresses(l, pages)
	bound := l.Addr().(*net.TCPAddr)
	var lines []string
	for _, warning := range s.options.Warnings {
		lines = append(lines, "warning: "+warning)
	}
	if !class.HasInstructor() {
		token, err := class.IssueInstructor()
		if err != nil {
			return err
		}
		lines = append(lines, "Your own token is in this link, and is shown only now; agon class token --instructor makes another:", "  "+own.URL+"/instructor#token="+token)
	}
	switch {
	case s.proxied:
	case pages.authority != nil && bound.Port != 443:
		lines = append(lines, fmt.Sprintf("Students and the authority go to %v, so its port 443 must be forwarded to %v.", students, bound))
	case bound.IP.IsLoopback():
		lines = append(lines, fmt.Sprintf("Only this machine can reach the class. For students, add --addr 0.0.0.0:%d.", bound.Port))
	case pages.fingerprint != "":
		lines = append(lines, "Give students this whole address. This machine's IP address may take the place of its name.", "  "+students.String(),
			"It ends in the fingerprint of the server's own certificate, which agon submit and agon join check.",
			"Browsers warn of that certificate. To avoid that, use --acme or --tls-cert.")
	case pages.config == nil:
		lines = append(lines, fmt.Sprintf("Students go to %v, and add --unsafe-no-tls to their commands.", students),
			"warning: with --unsafe-no-tls, whoever shares a network with a student can read that student's token")
	default:
		lines = append(lines, fmt.Sprintf("Students go to %v", students))
	}
	if len(class.Members()) == 0 {
		lines = append(lines, "The class has no students yet. Add them on the instructor's page, or with agon class roster FILE.")
	}
	fmt.Fprintln(s.Stderr, input.Lines(strings.Join(append(lines, "Ctrl-C stops the server."), "\n")))
	_, err := fmt.Fprintln(s.Stdout, own)
	return err
}
