package client

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/agon/agon/internal/fsutil"
)

// A Key holds the token for one server, and how to trust that server.
type Key struct {
	URL string `json:"url"`
	// Token is "" for a server that has only been visited with a token from the environment.
	Token string `json:"token"`
	Trust
}

// A Keyring is a file of keys, the last used first, that only its owner can read. A key is sent only to its own URL.
// The keyring "" is empty, and can keep nothing.
type Keyring string

// A keyringFile is a keyring as it is stored.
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

// Find returns the key to a server, or with "" the last one with a token that was used.
func (k Keyring) Find(url string) (Key, bool) {
	for _, key := range k.keys() {
		// A stored URL may spell out the usual port.
		if url == "" && key.Token != "" || key.URL == url || key.URL == url+":443" {
			return key, true
		}
	}
	return Key{}, false
}

// Keep stores a key.
func (k Keyring) Keep(key Key) error {
	if k == "" {
		return errors.New("this user has no configuration folder")
	}
	keys := k.keys()
	if len(keys) > 0 && keys[0] == key {
		return nil
	}
	others := slices.DeleteFunc(keys, func(other Key) bool { return other.URL == key.URL })
	if err := os.MkdirAll(filepath.Dir(string(k)), 0o700); err != nil {
		return err
	}
	return WritePrivate(string(k), keyringFile{1, append([]Key{key}, others...)})
}

// WritePrivate writes JSON to a file that only its owner can read, whole or not at all.
func WritePrivate(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return fsutil.WriteFile(path, append(data, '\n'), 0o600)
}
