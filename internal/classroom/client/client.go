// Package client calls a class's server, for the command line.
package client

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/submission"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/parallel"
)

// maxAnswer bounds what a server can make a student's machine hold.
const maxAnswer = 256 << 20

// getTimeout is how long a GET may take.
const getTimeout = time.Minute

// A Client is one caller at one server.
type Client struct {
	// URL is as [ParseAddress] gives it.
	URL, Token string
	HTTP       *http.Client
}

// New returns a client. trust is nil to take the system's authorities.
func New(server, token string, trust *tls.Config) *Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig = trust
	// A redirect would turn an upload into a GET, and could carry the token elsewhere.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{server, token, &http.Client{Transport: transport, CheckRedirect: stay}}
}

// ParseToken drops what copying adds around a token. Its error does not quote it.
func ParseToken(text string) (string, error) {
	token := strings.Trim(input.Line(text), " \"'\u200b\ufeff")
	if token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", input.Errorf("a token is one word of letters and digits; copy it again, with nothing around it")
	}
	return token, nil
}

// Path joins the parts of a route below /api, each of which may be any text.
func Path(parts ...any) string {
	path := "/api"
	for _, part := range parts {
		path += "/" + url.PathEscape(fmt.Sprint(part))
	}
	return path
}

// An Unreachable error is one after which the server may or may not have heard.
type Unreachable struct{ error }

// Get returns what a route gives.
func Get[T any](ctx context.Context, c *Client, path string) (T, error) {
	return call[T](ctx, c, http.MethodGet, path, "", nil)
}

// Post sends bytes as they are, and anything else as JSON.
func Post[T any](ctx context.Context, c *Client, path string, body any) (answer T, err error) {
	data, raw := body.([]byte)
	if raw || body == nil {
		return call[T](ctx, c, http.MethodPost, path, "application/octet-stream", data)
	}
	if data, err = json.Marshal(body); err != nil {
		return answer, err
	}
	return call[T](ctx, c, http.MethodPost, path, "application/json", data)
}

func call[T any](ctx context.Context, c *Client, method, path, kind string, body []byte) (answer T, err error) {
	if method == http.MethodGet { // the others may have much to send, or to do
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, getTimeout)
		defer cancel()
	}
	header := http.Header{"Authorization": {"Bearer " + c.Token}}
	if len(body) > 0 {
		header.Set("Content-Type", kind)
		header.Set("Expect", "100-continue") // so that a refusal is heard, and not a broken pipe
	}
	response, data, err := c.send(ctx, method, path, header, body)
	if err != nil {
		return answer, c.unreachable(err)
	}
	if response.StatusCode != http.StatusOK || json.Unmarshal(data, &answer) != nil {
		return answer, c.refusal(response, data)
	}
	return answer, nil
}

func (c *Client) send(ctx context.Context, method, path string, header http.Header, body []byte) (*http.Response, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	maps.Copy(request.Header, header)
	response, err := c.HTTP.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	return response, data, err
}

// unreachable explains why a request got no answer. Bad input explains itself.
func (c *Client) unreachable(err error) error {
	if cause, ok := errors.AsType[*url.Error](err); ok {
		err = cause.Err
	}
	wrong, isWrong := errors.AsType[wrongCertificate](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case input.IsBad(err):
		return err
	case isWrong:
		return input.Errorf("cannot trust %s: %v", c.URL, wrong)
	case untrusted:
		return input.Errorf("cannot trust %s (%v); your token was not sent. Ask your instructor for the class's whole address, with any %s, or for a certificate to name with --tls-ca", c.URL, err, fingerprintMark)
	case errors.Is(err, http.ErrSchemeMismatch):
		return input.Errorf("%s has no TLS; write its address with http://, and for another machine add --unsafe-no-tls", c.URL)
	}
	return Unreachable{fmt.Errorf("no answer from %s (%w); check the address, and that the class's server is running", c.URL, err)}
}

// wantsTLS reports whether an answer is what agon, Go or nginx says to plain HTTP at a port with TLS.
func wantsTLS(data []byte) bool {
	return bytes.Contains(data, []byte("HTTP request to an HTTPS server")) || bytes.Contains(data, []byte("HTTP request was sent to HTTPS port"))
}

func (c *Client) refusal(response *http.Response, data []byte) error {
	var answer struct{ Error struct{ Message string } }
	json.Unmarshal(data, &answer)
	switch message, status := answer.Error.Message, response.StatusCode; {
	case response.Header.Get("Location") != "":
		return input.Errorf("%s sends its callers to %s; use that address", c.URL, input.Quote(response.Header.Get("Location")))
	case wantsTLS(data):
		return input.Errorf("%s uses TLS; write its address with https://", c.URL)
	case message == "" && status >= http.StatusBadGateway:
		return Unreachable{fmt.Errorf("the proxy at %s cannot reach the class's server (%d)", c.URL, status)}
	case message == "" && status == http.StatusRequestEntityTooLarge:
		return fmt.Errorf("the proxy at %s takes nothing this large; tell your instructor", c.URL)
	case message == "" || strings.HasPrefix(message, "there is no route"):
		return input.Errorf("%s does not answer as a class's server does (%d); check the address", c.URL, status)
	case status == http.StatusBadRequest || status == http.StatusUnauthorized || status == http.StatusNotFound || status == http.StatusRequestEntityTooLarge:
		return input.Errorf("%s", message)
	}
	return errors.New(answer.Error.Message)
}

// outage is how long a wait goes on while the server does not answer, as when it is restarted.
const outage = time.Minute

// Submit returns when the server has stored a submission. name is "" to take the agent's own.
func (c *Client) Submit(ctx context.Context, competition, name string, files submission.Files) (classroom.Submission, error) {
	// Writing to a buffer cannot fail.
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	form.WriteField("name", name)
	part, _ := form.CreateFormFile("file", "agent.zip")
	part.Write(files.Zip())
	form.Close()
	return call[classroom.Submission](ctx, c, http.MethodPost, Path("competitions", competition, "submissions"), form.FormDataContentType(), body.Bytes())
}

// Verdict waits until a submission is no longer being checked.
func (c *Client) Verdict(ctx context.Context, id int64) (classroom.Submission, error) {
	return poll(ctx, c, Path("submissions", id)+"?wait=true", func(s classroom.Submission) bool { return s.State != classroom.Checking })
}

// Outcome waits until a round is no longer under way, and tells of it meanwhile.
func (c *Client) Outcome(ctx context.Context, competition string, round int64, meanwhile func(classroom.Round)) (classroom.Leaderboard, error) {
	return poll(ctx, c, fmt.Sprint(Path("competitions", competition, "leaderboard"), "?round=", round), func(l classroom.Leaderboard) bool {
		meanwhile(l.Round)
		return l.Round.State != classdb.Waiting && l.Round.State != classdb.Playing
	})
}

// poll gets a path again and again, ever more slowly, until the answer is enough.
func poll[T any](ctx context.Context, c *Client, path string, enough func(T) bool) (T, error) {
	heard := time.Now()
	delay := 20 * time.Millisecond
	for {
		answer, err := Get[T](ctx, c, path)
		_, down := errors.AsType[Unreachable](err)
		switch {
		case err == nil && enough(answer):
			return answer, nil
		case err == nil:
			heard = time.Now()
		case !down || time.Since(heard) > outage:
			return answer, err
		}
		if parallel.Sleep(ctx, delay) != nil {
			return answer, ctx.Err()
		}
		delay = min(delay*3/2, time.Second)
	}
}
