package classcmd

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/client"
	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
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

// given returns what the flags and the environment say.
func (f *clientFlags) given() (key client.Key, err error) {
	address, token := f.address, f.token
	err = cmp.Or(
		cmdutil.FromEnvironment(&address, classURLVariable, client.ParseAddress),
		cmdutil.FromEnvironment(&token, classTokenVariable, client.ParseToken))
	return client.Key{URL: address.URL, Token: token, Trust: client.Trust{CA: f.ca, Fingerprint: address.Fingerprint, NoTLS: f.noTLS}}, err
}

// connect completes the key from the keyring, and tries it. It remembers the server's certificate, but only a token that a flag gave.
func (f *clientFlags) connect(ctx context.Context, stderr io.Writer) (_ *client.Client, o classroom.Overview, err error) {
	key, err := f.given()
	if err != nil {
		return nil, o, err
	}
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
