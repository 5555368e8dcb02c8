package classcmd

import (
	"crypto/tls"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"

	"github.com/agon/agon/internal/classroom/certificate"
	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/cluster"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
)

// tlsFlags say where a class server's certificate comes from.
type tlsFlags struct {
	files             certificate.Files
	acme, acceptTerms bool
	directory, email  string
	off               bool

	// forACME are the settings that mean nothing without --acme.
	forACME []*setting.Setting
	// fromFiles is what [tlsFlags.check] has read from the files.
	fromFiles *tls.Config
}

func (f *tlsFlags) settings() []*setting.Setting {
	f.directory = certificate.LetsEncrypt
	f.forACME = []*setting.Setting{
		setting.Bool(&f.acceptTerms, "acme-accept-terms", "accept that authority's terms of service"),
		setting.Text(&f.email, "acme-email", "ADDRESS", "where the authority can write to you"),
		setting.New(&f.directory, "acme-directory", "URL", "the authority's ACME directory", certificate.ParseDirectory, func(url string) string { return url }),
	}
	return slices.Concat([]*setting.Setting{
		setting.Text(&f.files.Cert, "tls-cert", "FILE", "this machine's TLS certificate, as PEM (default: one that agon signs itself)"),
		setting.Text(&f.files.Key, "tls-key", "FILE", "that certificate's private key"),
		setting.Bool(&f.acme, "acme", "get a certificate for each --host from an authority, which must reach this server at port 443"),
	}, f.forACME, []*setting.Setting{
		setting.Bool(&f.off, "unsafe-no-tls", "serve plain HTTP beyond this machine: whoever shares a network with a student can then read that student's token"),
	})
}

// check finds any mistake in the flags before the class is opened. hosts are those of --host.
func (f *tlsFlags) check(hosts []string) (err error) {
	hasFiles := f.files != certificate.Files{}
	switch {
	case f.off && (hasFiles || f.acme):
		return input.Errorf("--unsafe-no-tls turns TLS off, and --tls-cert and --acme turn it on; keep one")
	case f.acme && hasFiles:
		return input.Errorf("--acme and --tls-cert each give the certificate; keep one")
	case f.acme:
		return f.checkACME(hosts)
	}
	for _, s := range f.forACME {
		if s.Given {
			return setting.Errorf(s.Name, "this is for a certificate from an authority; add --acme, or leave it out")
		}
	}
	f.fromFiles, err = (&cluster.Network{Cert: f.files.Cert, Key: f.files.Key}).TLS()
	return err
}

func (f *tlsFlags) checkACME(hosts []string) error {
	if len(hosts) == 0 {
		return setting.Errorf("acme", "a certificate is for a name; add this machine's, as in --host games.example.edu")
	}
	for _, host := range hosts {
		_, notIP := netip.ParseAddr(host)
		if notIP == nil || !strings.Contains(strings.Trim(host, "."), ".") || strings.ContainsAny(host, ":/*_ ") {
			return setting.Errorf("host", "--acme cannot get a certificate for %s; give only full names, as in games.example.edu", input.Quote(host))
		}
	}
	if !f.acceptTerms {
		terms := "https://letsencrypt.org/repository/"
		if f.directory != certificate.LetsEncrypt {
			terms = "the link in " + f.directory
		}
		return setting.Errorf("acme", "the authority has terms of service; read them at %s, and add --acme-accept-terms", terms)
	}
	return nil
}

// A pagesTLS is how the pages are served. Its zero value is plain HTTP.
type pagesTLS struct {
	config *tls.Config
	// fingerprint is set if the certificate is the server's own, and authority if it comes by ACME.
	fingerprint string
	authority   *certificate.Authority
}

// forPages keeps what it makes in the folder. exposed says that nothing else protects the traffic.
func (f *tlsFlags) forPages(folder string, where cmdutil.ListenFlags, exposed bool) (pagesTLS, error) {
	switch {
	case f.files.Cert != "":
		return pagesTLS{config: f.fromFiles}, nil
	case f.acme:
		authority := certificate.NewAuthority(f.directory, f.email, setting.Split(where.Hosts), folder)
		return pagesTLS{config: authority.TLS(), authority: authority}, nil
	case f.off || !exposed:
		return pagesTLS{}, nil
	}
	own, err := certificate.In(folder, "server").Keep(machineNames(where.Address, where.Hosts))
	if err != nil {
		return pagesTLS{}, err
	}
	return pagesTLS{config: &tls.Config{Certificates: []tls.Certificate{own}}, fingerprint: certificate.Fingerprint(own.Leaf)}, nil
}

// forWorkers returns the certificate for their port, or no files for no TLS. Workers check the server's name, so
// theirs is made again when the class moves. That is why it is not the pages' certificate, which must never change.
func (f *tlsFlags) forWorkers(folder string, where cmdutil.ListenFlags) (certificate.Files, error) {
	bound, err := net.ResolveTCPAddr("tcp", where.Address)
	if err != nil {
		return certificate.Files{}, setting.Errorf("workers", "%v; choose an address of this machine", err)
	}
	if f.files.Cert != "" || f.off || bound.IP.IsLoopback() {
		return f.files, nil
	}
	files, names := certificate.In(folder, "workers"), machineNames(where.Address, where.Hosts)
	kept, err := files.Keep(names)
	if err != nil || kept.Leaf.VerifyHostname(names[0]) != nil {
		_, err = files.Make(names)
	}
	return files, err
}

// machineNames lists the names and addresses of a listener, with the one that workers are told first.
func machineNames(address, hosts string) []string {
	host, _, _ := net.SplitHostPort(address)
	if net.ParseIP(host).IsUnspecified() {
		host = ""
	}
	machine, _ := os.Hostname()
	names := slices.Concat([]string{host, machine}, setting.Split(hosts), []string{"localhost"})
	addresses, _ := net.InterfaceAddrs()
	for _, a := range addresses {
		if network, ok := a.(*net.IPNet); ok {
			names = append(names, network.IP.String())
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}
