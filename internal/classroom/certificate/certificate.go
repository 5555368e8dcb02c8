// Package certificate gives a server its TLS certificate, which it either signs itself or has from an ACME authority.
// Clients know one of the first kind by its fingerprint.
package certificate

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/net/idna"

	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
)

// ownName is the subject of every certificate that agon signs itself.
const ownName = "agon class server"

// Fingerprint returns a certificate's SHA-256 in hexadecimal, as browsers show it.
func Fingerprint(c *x509.Certificate) string { return fmt.Sprintf("%x", sha256.Sum256(c.Raw)) }

// LooksOwn reports whether a certificate claims to be one that agon signed itself. Anyone can claim that.
func LooksOwn(c *x509.Certificate) bool { return c.Issuer.CommonName == ownName }

// Files are the paths of a certificate and its private key, both as PEM.
type Files struct{ Cert, Key string }

// In returns the files of the certificate with a name in a folder.
func In(folder, name string) Files {
	return Files{filepath.Join(folder, name+".crt"), filepath.Join(folder, name+".key")}
}

// Keep returns the certificate in the files, and first makes one for the hosts if there is none.
// It never replaces a damaged one, since clients would refuse the new one.
func (f Files) Keep(hosts []string) (tls.Certificate, error) {
	if _, err := os.Stat(f.Cert); errors.Is(err, fs.ErrNotExist) {
		return f.Make(hosts)
	}
	pair, err := tls.LoadX509KeyPair(f.Cert, f.Key)
	if err != nil {
		return pair, input.Place{Source: f.Cert}.Errorf("this certificate or its key cannot be used (%v); restore both from a backup, or delete them and give everyone the new address", err)
	}
	return pair, nil
}

// Make writes a new certificate for the hosts, which are names or IP addresses, in place of any other.
func (f Files) Make(hosts []string) (tls.Certificate, error) {
	certPEM, keyPEM, err := sign(hosts)
	if err != nil {
		return tls.Certificate{}, err
	}
	if err := os.MkdirAll(filepath.Dir(f.Cert), 0o700); err != nil {
		return tls.Certificate{}, input.FileError(f.Cert, "write", err)
	}
	// The certificate goes first and comes last, so that a crash cannot leave it beside the wrong key.
	os.Remove(f.Cert)
	if err := fsutil.WriteFile(f.Key, keyPEM, 0o600); err != nil {
		return tls.Certificate{}, err
	}
	if err := fsutil.WriteFile(f.Cert, certPEM, 0o644); err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(certPEM, keyPEM)
}

func sign(hosts []string) (certPEM, keyPEM []byte, err error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	// It is good from yesterday, for clocks that are wrong, and outlasts any course.
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: ownName}, NotBefore: time.Now().AddDate(0, 0, -1), NotAfter: time.Now().AddDate(20, 0, 0),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}, BasicConstraintsValid: true,
	}
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else if name, err := idna.ToASCII(host); err == nil && !slices.Contains(template.DNSNames, name) {
			template.DNSNames = append(template.DNSNames, name)
		}
	}
	certDER, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, nil, err
	}
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}), err
}
