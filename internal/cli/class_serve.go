package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/bundle"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/cluster"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/web/classweb"
)

// A classServer is one agon class serve.
type classServer struct {
	*app
	folder classFolder
	site   site
	// workers has the certificate too, which serves the pages and the workers alike.
	workers         sharing
	threads         int
	proxied, unsafe bool

	file    *classfile.Class
	options classroom.Options
	pool    *cluster.Pool
}

func (a *app) classServeCommand() *cobra.Command {
	s := &classServer{app: a, site: site{address: loopback + ":8422"}}
	cmd := &cobra.Command{
		Use: "serve", Short: "Take submissions, play rounds and show the leaderboard", Args: arity(0, 0),
		Long: `Serve a class until Ctrl-C. It carries on where it stopped, even after a crash.
It reads class.yaml once, so start it again after a change.

Submitted code runs only in a sandbox, which needs Linux. Elsewhere, add --workers
and run agon worker on Linux; or else the class takes machine files and laptops only.`,
		Example: `  agon class serve
  agon class serve --addr 0.0.0.0:8422 --tls-cert cert.pem --tls-key key.pem
  agon class serve --host games.example.edu --behind-proxy --workers :4222`,
		RunE: func(cmd *cobra.Command, _ []string) error { return s.serve(cmd.Context()) },
	}
	addFlags(cmd, s.folder.setting())
	s.site.addFlags(cmd)
	addFlags(cmd,
		setting.Text(&s.workers.Cert, "tls-cert", "FILE", "this machine's TLS certificate, as PEM"),
		setting.Text(&s.workers.Key, "tls-key", "FILE", "that certificate's private key"),
		setting.Bool(&s.proxied, "behind-proxy", "take callers' addresses from a reverse proxy's X-Forwarded-For"),
		setting.New(&s.workers.Listen, "workers", "ADDR", "let workers join at this address, as in :4222", cluster.ParseAddress, func(a string) string { return a }),
		threadsSetting(&s.threads),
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
	if s.file, err = classfile.Load(ctx, filepath.Join(folder, classfile.Name), s.catalog); err != nil {
		return err
	}
	certificate, err := (&cluster.Network{Cert: s.workers.Cert, Key: s.workers.Key}).TLS()
	if err != nil {
		return err
	}
	s.options = classroom.Options{Threads: threadsOrAll(s.threads), Note: stamped(s.stderr)}
	if err := s.placeCode(ctx); err != nil {
		return err
	}
	h, err := s.openHost(ctx, s.file, s.options)
	if errors.Is(err, classroom.ErrInUse) {
		return fmt.Errorf("%w; stop that one first", err)
	} else if err != nil {
		return err
	}
	if s.pool != nil {
		defer s.pool.Close() // after the rounds have stopped, so that none takes this for a failure
	}
	defer h.close()
	listener, g, err := s.site.listen(s.stderr)
	if err != nil {
		return err
	}
	defer listener.Close()
	if err := s.openPool(ctx); err != nil {
		return err
	}
	if err := h.class.Refresh(); err != nil {
		return err
	}
	if err := h.play(); err != nil {
		return err
	}
	scheme := "http"
	if name, err := os.Hostname(); err == nil && g.Public {
		g.Hosts = append(g.Hosts, name)
	}
	if g.Client, g.Proxied = classweb.Client(h.class), s.proxied; certificate != nil {
		scheme, listener, g.Hosts = "https", tls.NewListener(listener, certificate), append(g.Hosts, certificate.Certificates[0].Leaf.DNSNames...)
	}
	if err := s.greet(h.class, listener, scheme); err != nil {
		return err
	}
	return g.Serve(ctx, listener, classweb.New(h.class, s.options.Note))
}

// placeCode settles where submitted code runs.
func (s *classServer) placeCode(ctx context.Context) error {
	o := &s.options
	if s.unsafe {
		o.Code, o.Warnings = classroom.Unconfined, []string{"Students' code runs with no sandbox. It can read and change all that you can, the seeds and the grades included."}
		return s.checkOffers(ctx)
	}
	here, support, err := confinement(ctx, s.file)
	if o.Code = here; err != nil {
		return err
	}
	if s.workers.Listen != "" {
		s.pool = &cluster.Pool{Note: o.Note}
		o.Code, o.Workers = classroom.OnWorkers, s.pool
		for _, c := range s.file.Competitions {
			s.pool.Python = append(s.pool.Python, c.Offer.Python...)
		}
	}
	switch {
	case here == classroom.InSandbox && s.pool != nil:
		s.pool.Here = &cluster.Worker{Name: workerName(), Sandbox: true, Runtime: experiment.Runtime{Catalog: s.catalog, Threads: o.Threads, Monitor: experiment.Silent{}}}
		return s.checkOffers(ctx)
	case here == classroom.InSandbox:
		fmt.Fprintf(s.stderr, "Sandbox: %v. %s\n", support.Level, support.Gaps)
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
		if err := bundle.Ready(ctx, c.Offer, !s.unsafe); err != nil {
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
	s.pool.Network = s.workers.Network
	url, ca, err := s.pool.Open(ctx)
	if err == nil {
		fmt.Fprintln(s.stderr, input.Lines(s.workers.invitation(url, ca)), "--wait 0") // a class's workers outlast any pause of its server
	}
	return err
}

// greet prints the address on standard output, and the rest for the instructor on standard error.
func (s *classServer) greet(class *classroom.Class, l net.Listener, scheme string) error {
	url, bound := scheme+"://"+reachedAt(l)+"/", l.Addr().(*net.TCPAddr)
	var lines []string
	for _, warning := range s.options.Warnings {
		lines = append(lines, "warning: "+warning)
	}
	if !class.HasInstructor() {
		token, err := class.IssueInstructor()
		if err != nil {
			return err
		}
		lines = append(lines, "Your own token is in this link, and is shown only now; agon class token --instructor makes another:", "  "+url+"instructor#token="+token)
	}
	switch name, _ := os.Hostname(); {
	case s.proxied:
	case bound.IP.IsLoopback():
		lines = append(lines, fmt.Sprintf("Only this machine can reach the class. For students, add --addr 0.0.0.0:%d.", bound.Port))
	case bound.IP.IsUnspecified():
		name = cmp.Or(append(setting.Split(s.site.hosts), name)...)
		lines = append(lines, fmt.Sprintf("Students go to %s://%s/, or to this machine's IP address and that port.", scheme, net.JoinHostPort(name, fmt.Sprint(bound.Port))))
	}
	if !bound.IP.IsLoopback() && scheme == "http" && !s.proxied {
		lines = append(lines, "warning: without --tls-cert and --tls-key, whoever shares a network with a student can read that student's token")
	}
	if len(class.Members()) == 0 {
		lines = append(lines, "The class has no students yet. Add them on the instructor's page, or with agon class roster FILE.")
	}
	fmt.Fprintln(s.stderr, input.Lines(strings.Join(append(lines, "Ctrl-C stops the server."), "\n")))
	_, err := fmt.Fprintln(s.stdout, url)
	return err
}
