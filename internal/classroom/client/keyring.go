package client

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/agon/agon/internal/outfile"
)

// A Key is what opens one server.
type Key struct {
	URL   string `json:"url"`
	Token string `json:"token"`
	// CA is the path of the certificate to trust, or "".
	CA string `json:"tls_ca,omitempty"`
}

// A Keyring is a file of keys, the last used first, that only its owner can read. A key is sent only to its own URL.
type Keyring string

type keyringFile struct {
	Version int   `json:"version"`
	Keys    []Key `json:"keys"`
}

// keys takes a file that is missing or damaged for an empty one: a token can always be given again.
func (k Keyring) keys() []Key {
	var file keyringFile
	data, _ := os.ReadFile(string(k))
	json.Unmarshal(data, &file)
	return file.Keys
}

// Find returns the key to a server, or with "" the last that was used. It has no token if there is none.
func (k Keyring) Find(url string) Key {
	for _, key := range k.keys() {
		if url == "" || key.URL == url {
			return key
		}
	}
	return Key{URL: url}
}

// Keep stores a key.
func (k Keyring) Keep(key Key) error {
	others := slices.DeleteFunc(k.keys(), func(other Key) bool { return other.URL == key.URL })
	if err := os.MkdirAll(filepath.Dir(string(k)), 0o700); err != nil {
		return err
	}
	return WritePrivate(string(k), keyringFile{1, append([]Key{key}, others...)})
}

// WritePrivate writes JSON to a file that only its owner can read, whole or not at all.
func WritePrivate(path string, value any) error {
	f, err := outfile.Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	f.SetMode(0o600)
	if err := json.NewEncoder(f).Encode(value); err != nil {
		return err
	}
	return f.Commit()
}
