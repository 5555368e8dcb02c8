package lab

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/cli"
	"github.com/agon/agon/internal/input/jsonapi"
)

// exchange makes a POST, or a GET if the body is "".
func exchange(t *testing.T, url, body string) (status int, answer []byte) {
	t.Helper()
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if answer, err = io.ReadAll(response.Body); err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, answer
}

// answerTo returns the JSON of a request that must succeed.
func answerTo[T any](t *testing.T, url, body string) (answer T) {
	t.Helper()
	status, data := exchange(t, url, body)
	if err := json.Unmarshal(data, &answer); status != http.StatusOK || err != nil {
		t.Fatalf("%s: %d %.300s (%v)", url, status, data, err)
	}
	return answer
}

func wantRefusal(t *testing.T, url, body string, status int, field, part string) {
	t.Helper()
	got, data := exchange(t, url, body)
	var answer struct{ Error jsonapi.Problem }
	json.Unmarshal(data, &answer)
	if got != status || answer.Error.Field != field || !strings.Contains(answer.Error.Message, part) {
		t.Errorf("%s %.100s: got %d %.300s, want %d in %q with %q", url, body, got, data, status, field, part)
	}
}

// commandOutput runs a command whose words hold no spaces.
func commandOutput(t *testing.T, line string) []byte {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if cli.Run(t.Context(), catalog.Builtin(), strings.Fields(strings.ReplaceAll(line, "'", ""))[1:], nil, &stdout, &stderr) != 0 {
		t.Fatalf("%s: %s", line, &stderr)
	}
	return stdout.Bytes()
}

func tempFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}
