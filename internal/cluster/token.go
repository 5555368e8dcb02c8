package cluster

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"os"
	"strings"
	"unicode"

	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
)

// A Token is the secret that a coordinator shares with its workers. It never travels itself.
type Token string

// ParseToken ignores blanks around a token. Its errors do not quote it.
func ParseToken(text string) (Token, error) {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return "", input.Errorf("the token is empty; give the one that agon run printed, or for a new run any long random word")
	case strings.ContainsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }):
		return "", input.Errorf("a token is one word; give it alone, with no spaces or other lines")
	}
	return Token(text), nil
}

// ReadToken reads a file that holds only a token.
func ReadToken(path string) (Token, error) {
	text, err := readText(path)
	if err != nil {
		return "", err
	}
	t, err := ParseToken(text)
	if err != nil {
		return "", input.Place{Source: path}.Errorf("%v", err)
	}
	return t, nil
}

func readText(path string) (string, error) {
	data, err := input.ReadFile(path, 4<<20)
	if err != nil {
		return "", err
	}
	return input.Text(path, data)
}

// KeepToken returns the token in a file, and first makes one that only its owner can read if there is none.
func KeepToken(path string) (Token, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		return ReadToken(path)
	}
	t := rand.Text()
	return Token(t), fsutil.WriteFile(path, []byte(t+"\n"), 0o600)
}

// Guessable reports whether a token is too short to withstand someone who has recorded the traffic.
func (t Token) Guessable() bool { return len(t) < 16 }

// keys are the secrets and names that are derived from a token. None of them reveals another.
type keys struct {
	// name tells a coordinator's subjects and stream from those of others on a cluster.
	name string
	// password opens the embedded server.
	password string
	// port is tried first when any will do, so that a resumed run is where its workers left it.
	port   int
	cipher cipher.AEAD
}

func (t Token) keys() (*keys, error) {
	secret, err := hkdf.Key(sha256.New, []byte(t), nil, "agon cluster 1", 64)
	if err != nil {
		return nil, err
	}
	block, _ := aes.NewCipher(secret[:32]) // only a key of the wrong length fails
	k := &keys{
		password: hex.EncodeToString(secret[32:48]), name: hex.EncodeToString(secret[48:60]),
		port: 20_000 + int(binary.BigEndian.Uint32(secret[60:])%10_000), // below those of outgoing connections
	}
	k.cipher, err = cipher.NewGCMWithRandomNonce(block)
	return k, err
}

func (k *keys) subject(on string) string { return subjectOf(k.name, on) }

func subjectOf(name, on string) string { return "agon." + name + "." + on }

// seal encrypts a value, which then opens only for the same purpose.
func (k *keys) seal(purpose string, value any) []byte {
	return k.cipher.Seal(nil, nil, encode(value), []byte(purpose))
}

// open fails for anything that seal did not make with this token and purpose.
func (k *keys) open(purpose string, sealed []byte, value any) error {
	plain, err := k.cipher.Open(nil, nil, sealed, []byte(purpose))
	if err != nil {
		return err
	}
	return decode(plain, value)
}

// replyPurpose binds a reply to its request. A request begins with its nonce, so no old reply fits a new one.
func replyPurpose(request []byte) string { return "reply " + string(request[:12]) }
