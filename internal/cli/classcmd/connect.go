package classcmd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/client"
	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/connlimit"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/web/classweb"
	"github.com/agon/agon/internal/web/guard"
)

const (
	classURLVariable   = "AGON_CLASS_URL"
	classTokenVariable = "AGON_CLASS_TOKEN"
)

// clientFlags name a class's server, and say who is calling.
type clientFlags struct {
	address   client.Address
	token, ca string
	noTLS     bool
}

func (f *clientFlags) urlSetting(help string) *setting.Setting {
	return setting.New(&f.address, "url", "URL", help, client.ParseAddress, client.Address.String)
}

func (f *clientFlags) settings() []*setting.Setting {
	return []*setting.Setting{
		setting.New(&f.token, "token", "WORD", "your token, which is then remembered for this server (default: $"+classTokenVariable+")", client.ParseToken, func(string) string { return "" }),
		setting.Text(&f.ca, "tls-ca", "FILE", "the certificate that signed the server's (default: the system's authorities)"),
		setting.Bool(&f.noTLS, "unsafe-no-tls", "send your token to an http:// address, where others on the network can read it"),
	}
}

// connect makes a key from the flags, the environment and the keyring, and tries it.
// It remembers the server's certificate, but only a token that a flag gave.
func (f *clientFlags) connect(ctx context.Context, stderr io.Writer) (_ *client.Client, o classroom.Overview, err error) {
	address, token := f.address, f.token
	err = cmp.Or(
		cmdutil.FromEnvironment(&address, classURLVariable, client.ParseAddress),
		cmdutil.FromEnvironment(&token, classTokenVariable, client.ParseToken))
	if err != nil {
		return nil, o, err
	}
	key := client.Key{URL: address.URL, Token: token, Trust: client.Trust{CA: f.ca, Fingerprint: address.Fingerprint, NoTLS: f.noTLS}}
	var ring client.Keyring
	if config, err := os.UserConfigDir(); err == nil {
		ring = client.Keyring(filepath.Join(config, "agon", "classes.json"))
	}
	kept, visited := ring.Find(key.URL)
	var last *client.Trust
	if visited {
		last = &kept.Trust
	} else {
		// A class that has taken up TLS is the same class.
		plain, _ := ring.Find(strings.Replace(key.URL, "https://", "http://", 1))
		kept.Token = plain.Token
	}
	key.URL, key.Token = cmp.Or(key.URL, kept.URL), cmp.Or(key.Token, kept.Token)
	switch {
	case key.URL == "":
		return nil, o, input.Errorf("name the class's server with --url, and give your --token; both are then remembered")
	case key.Token == "":
		return nil, o, input.Errorf("give your token for %s with --token; it is then remembered", key.URL)
	}
	c, key, err := client.Connect(ctx, key, last, func(text string) { fmt.Fprintln(stderr, text) })
	if err != nil {
		return nil, o, err
	}
	o, err = client.Get[classroom.Overview](ctx, c, client.Path("class"))
	if err == nil {
		kept.Token = cmp.Or(f.token, kept.Token)
	}
	// A certificate that was announced as trusted stays so, even if the token had a mistake in it.
	if err == nil || key.Fingerprint != "" {
		key.Token = kept.Token
		remember(ring, key, stderr)
	}
	return c, o, err
}

// remember only warns, since the command can do without.
func remember(ring client.Keyring, key client.Key, stderr io.Writer) {
	if key.Token == "" && strings.HasPrefix(key.URL, "http://") {
		return
	}
	if key.CA != "" {
		key.CA, _ = filepath.Abs(key.CA)
	}
	if err := ring.Keep(key); err != nil {
		fmt.Fprintln(stderr, "warning: cannot remember this server and its certificate:", err)
	}
}

// lockTimeout outlasts a command that has the class open only for a moment.
const lockTimeout = 10 * time.Second

// controlPath names the file that tells the instructor's commands how to reach the process that has the class open.
func controlPath(folder string) string {
	return filepath.Join(folder, classroom.DataFolder, "door.json")
}

// A localServer is a class that is open in this process, with a port on loopback for the instructor's commands.
type localServer struct {
	class       *classroom.Class
	key         client.Key
	controlPath string
	ctx         context.Context
	stop        context.CancelFunc
	work        sync.WaitGroup
}

func (a *app) startLocalServer(ctx context.Context, file *classfile.Class, o classroom.Options) (*localServer, error) {
	o.Catalog = a.Catalog
	o.Now = time.Now
	class, err := classroom.Open(file, o)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", cmdutil.Loopback+":0")
	if err != nil {
		class.Close()
		return nil, err
	}
	local := &localServer{class: class, controlPath: controlPath(file.Folder)}
	local.key = client.Key{URL: "http://" + listener.Addr().String(), Token: class.LocalToken()}
	os.Remove(local.controlPath) // a process that was killed left it
	a.WaitOnInterrupt()
	local.ctx, local.stop = context.WithCancel(ctx)
	g := guard.Guard{Client: classweb.Client(local.class), Connections: connlimit.ForCommands(), Log: log.New(a.Stderr, "agon: ", 0)}
	local.work.Go(func() { g.Serve(local.ctx, listener, classweb.New(local.class, o.Note)) })
	return local, nil
}

// play starts the checks and the rounds, which may take long, and so lets other commands in.
func (local *localServer) play() error {
	local.work.Go(func() { local.class.Run(local.ctx) })
	return client.WritePrivate(local.controlPath, local.key)
}

func (local *localServer) close() {
	os.Remove(local.controlPath)
	local.stop()
	local.work.Wait()
	local.class.Close()
}

// connectLocally returns the instructor's client of a class. closeClass is nil if another process has the class open.
func (a *app) connectLocally(ctx context.Context, named classFolder, play bool) (_ *client.Client, closeClass func(), _ error) {
	folder, err := named.find()
	if err != nil {
		return nil, nil, err
	}
	deadline := time.Now().Add(lockTimeout)
	for time.Now().Before(deadline) && ctx.Err() == nil {
		// The server keeps the class file as it was when it started, so a mistake in it now must not matter.
		if classroom.InUse(folder) {
			var key client.Key
			if data, err := os.ReadFile(controlPath(folder)); err == nil && json.Unmarshal(data, &key) == nil {
				return client.New(key.URL, key.Token, nil), nil, nil
			}
			time.Sleep(50 * time.Millisecond)
			continue
		}
		local, err := a.openForCommand(ctx, folder, play)
		if err == nil {
			return client.New(local.key.URL, local.key.Token, nil), local.close, nil
		} else if !errors.Is(err, classroom.ErrInUse) {
			return nil, nil, err
		}
		time.Sleep(50 * time.Millisecond)
	}
	return nil, nil, fmt.Errorf("%w, and does not answer; let it finish, or stop it", classroom.ErrInUse)
}

func (a *app) openForCommand(ctx context.Context, folder string, play bool) (*localServer, error) {
	file, err := classfile.Load(ctx, filepath.Join(folder, classfile.Name), a.Catalog)
	if err != nil {
		return nil, err
	}
	o := classroom.Options{Threads: cmdutil.ThreadsOrAll(0), Code: classroom.Nowhere, Note: func(string) {}}
	if play {
		if o.Code, _, err = probeSandbox(ctx, file); err != nil {
			return nil, err
		}
	}
	for _, c := range file.Competitions {
		for _, reason := range c.LeftOut {
			a.Warn(reason.Error() + "; it is left out")
		}
	}
	local, err := a.startLocalServer(ctx, file, o)
	if err != nil || !play {
		return local, err
	}
	if err := local.play(); err != nil {
		local.close()
		return nil, err
	}
	return local, nil
}

// probeSandbox says whether this machine can run a class's code, and what its sandbox is or lacks.
func probeSandbox(ctx context.Context, file *classfile.Class) (classroom.CodeLocation, sandbox.Support, error) {
	support := sandbox.Probe(ctx)
	if support.Level == sandbox.None {
		return classroom.Nowhere, support, nil
	}
	if !offersCode(file) {
		return classroom.InSandbox, support, nil
	}
	return classroom.InSandbox, support, toolchain.Hidden(ctx, file.Folder)
}

func offersCode(file *classfile.Class) bool {
	return slices.ContainsFunc(file.Competitions, func(c *classfile.Competition) bool { return c.Offer.HasCode() })
}
