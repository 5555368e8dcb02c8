package certificate

import (
	"crypto/tls"
	"fmt"
	"net/url"
	"path/filepath"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"

	"github.com/agon/agon/internal/input"
)

// LetsEncrypt is the directory of the usual authority.
const LetsEncrypt = autocert.DefaultACMEDirectory

// An Authority issues and renews certificates by ACME. It checks each name by a TLS handshake at that name's port 443.
type Authority struct {
	manager *autocert.Manager
	hosts   []string
}

// ParseDirectory checks the URL of an authority's directory.
func ParseDirectory(text string) (string, error) {
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return "", input.Errorf("%s is not the URL of an ACME directory, such as %s", input.Quote(text), LetsEncrypt)
	}
	return text, nil
}

// NewAuthority accepts the authority's terms of service, so the user must have. It asks for certificates for these hosts only.
// The account and the certificates are kept in the folder, apart from any other authority's. email may be "".
func NewAuthority(directory, email string, hosts []string, folder string) *Authority {
	return &Authority{hosts: hosts, manager: &autocert.Manager{
		Prompt: autocert.AcceptTOS, HostPolicy: autocert.HostWhitelist(hosts...), Email: email,
		Cache:  autocert.DirCache(filepath.Join(folder, "acme", url.QueryEscape(directory))),
		Client: &acme.Client{DirectoryURL: directory},
	}}
}

// TLS returns the configuration of a server, which then also answers the authority's checks.
func (a *Authority) TLS() *tls.Config {
	return &tls.Config{GetCertificate: a.manager.GetCertificate, NextProtos: []string{"http/1.1", acme.ALPNProto}}
}

// Fetch gets the certificates now, and says how that went. A handshake would too, but only the caller would hear of a failure.
// The server must be serving.
func (a *Authority) Fetch(note func(string)) {
	for _, host := range a.hosts {
		// Without this suite the manager would fetch an RSA certificate, which today's clients do not ask for.
		hello := &tls.ClientHelloInfo{ServerName: host, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256}}
		c, err := a.manager.GetCertificate(hello)
		if err != nil {
			note(fmt.Sprintf("warning: there is no certificate for %s, so nobody can connect by that name: %v. "+
				"The authority must reach this server at that name's port 443. The next visit after a minute tries again.", host, err))
			continue
		}
		note(fmt.Sprintf("The certificate for %s is good until %s, and is renewed before then.", host, c.Leaf.NotAfter.Format(time.DateOnly)))
	}
}
