package cluster

import (
	"strings"
	"time"

	"github.com/nats-io/jwt/v2"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
)

// readCredentials reads and checks a .creds file. The library finds a fault in one only while
// it connects, and reports it like a server that is down. The errors quote nothing from the file.
func readCredentials(path string) ([]byte, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	bad := func(why string) ([]byte, error) {
		return nil, setting.Errorf("nats-creds", "%s %s; get a new .creds file from whoever runs the cluster, and copy it unchanged", input.Line(path), why)
	}
	var credentials []byte
	for line := range strings.Lines(text) { // the library allows no blanks around a line
		credentials = append(credentials, strings.TrimSpace(line)+"\n"...)
	}
	token, _ := jwt.ParseDecoratedJWT(credentials) // it never fails, and leaves the checking to the next call
	user, err := jwt.DecodeUserClaims(token)
	if err != nil {
		return bad("holds no valid NATS user JWT")
	}
	key, err := jwt.ParseDecoratedUserNKey(credentials)
	if err != nil {
		return bad("holds no valid user seed")
	}
	public, _ := key.PublicKey()
	switch expiry := time.Unix(user.Expires, 0); {
	case public != user.Subject && !user.BearerToken:
		return bad("holds the JWT of one user and the seed of another")
	case user.Expires > 0 && time.Now().After(expiry):
		return bad("expired on " + expiry.Format(time.DateTime))
	}
	return credentials, nil
}
