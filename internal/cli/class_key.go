package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/client"
	"github.com/agon/agon/internal/cluster"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
)

const (
	classURLVariable   = "AGON_CLASS_URL"
	classTokenVariable = "AGON_CLASS_TOKEN"
)

// keyFlags name a class's server, and say who is calling.
type keyFlags struct{ client.Key }

func (k *keyFlags) urlSetting(help string) *setting.Setting {
	return setting.New(&k.URL, "url", "URL", help, client.ParseURL, func(url string) string { return url })
}

func (k *keyFlags) settings() []*setting.Setting {
	return []*setting.Setting{
		setting.New(&k.Token, "token", "WORD", "your token, which is then remembered for this server (default: $"+classTokenVariable+")", client.ParseToken, func(string) string { return "" }),
		setting.Text(&k.CA, "tls-ca", "FILE", "the certificate that signed the server's (default: the system's authorities)"),
	}
}

// connect completes the key from the environment and then from the keyring, and tries it. It keeps only a token that a flag gave.
func (k *keyFlags) connect(ctx context.Context, stderr io.Writer) (_ *client.Client, o classroom.Overview, err error) {
	config, configErr := os.UserConfigDir()
	ring, key := client.Keyring(filepath.Join(config, "agon", "classes.json")), k.Key
	for _, v := range []struct {
		name  string
		into  *string
		parse func(string) (string, error)
	}{{classURLVariable, &key.URL, client.ParseURL}, {classTokenVariable, &key.Token, client.ParseToken}} {
		if text := os.Getenv(v.name); *v.into == "" && text != "" {
			if *v.into, err = v.parse(text); err != nil {
				return nil, o, input.Place{Source: v.name}.Errorf("%v", err)
			}
		}
	}
	var kept client.Key
	if configErr == nil {
		kept = ring.Find(key.URL)
	}
	switch key = (client.Key{URL: cmp.Or(key.URL, kept.URL), Token: cmp.Or(key.Token, kept.Token), CA: cmp.Or(key.CA, kept.CA)}); {
	case key.URL == "":
		return nil, o, input.Errorf("name the class's server with --url, and give your --token; both are then remembered")
	case key.Token == "":
		return nil, o, input.Errorf("give your token for %s with --token; it is then remembered", key.URL)
	}
	trust, err := (&cluster.Network{CA: key.CA}).TLS()
	if err != nil {
		return nil, o, err
	}
	c := client.New(key.URL, key.Token, trust)
	if o, err = client.Get[classroom.Overview](ctx, c, client.Path("class")); err != nil {
		return nil, o, err
	}
	if key.CA != "" {
		key.CA, _ = filepath.Abs(key.CA)
	}
	if configErr == nil && (k.Token != "" || key.Token == kept.Token) && key != ring.Find("") {
		if err := ring.Keep(key); err != nil {
			fmt.Fprintln(stderr, "warning: cannot remember the token:", err)
		}
	}
	return c, o, nil
}
