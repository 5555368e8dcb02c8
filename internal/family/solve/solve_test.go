package solve_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family/solve"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/testutil"
)

// A knownGame has equilibria that were computed with Gambit 16.7.0 and checked with lrsnash.
type knownGame struct {
	Name, File string
	Row        [][]string `json:"row_payoffs"`
	Column     [][]string `json:"col_payoffs"`
	Equilibria []struct {
		Row, Col     []string
		RowPayoff    string `json:"row_payoff"`
		ColumnPayoff string `json:"col_payoff"`
	}
}

func knownGames(t *testing.T, path string) []knownGame {
	data, err := os.ReadFile(path)
	var file struct{ Games []knownGame }
	if err := errors.Join(err, json.Unmarshal(data, &file)); err != nil || len(file.Games) == 0 {
		t.Fatalf("no games: %v", err)
	}
	return file.Games
}

func writeNFG(t *testing.T, rows, columns int, cell func(i, j int) string) string {
	text := fmt.Appendf(nil, `NFG 1 R "" { "" "" } { %d %d }`, rows, columns)
	for k := range rows * columns {
		text = append(append(text, ' '), cell(k%rows, k/rows)...)
	}
	path := filepath.Join(t.TempDir(), "game.nfg")
	if err := os.WriteFile(path, text, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func solveFile(ctx context.Context, path string, m experiment.Monitor) (report.Report, error) {
	return (&solve.Solving{Game: path}).Run(ctx, experiment.Runtime{Catalog: new(catalog.Catalog), Threads: 2, Monitor: m})
}

func (k knownGame) check(t *testing.T, path string) {
	r := testutil.Must(solveFile(t.Context(), path, experiment.Silent{}))
	type listed struct {
		Row, Column [][]string
		Payoffs     []string
	}
	var got, want struct {
		Equilibria  []listed
		NotComputed map[string]string `json:"not_computed"`
	}
	var b bytes.Buffer
	if err := errors.Join(report.Write(t.Context(), &b, r, report.JSON), json.Unmarshal(b.Bytes(), &got)); err != nil {
		t.Fatal(err)
	}
	for _, e := range k.Equilibria {
		want.Equilibria = append(want.Equilibria, listed{[][]string{e.Row}, [][]string{e.Col}, []string{e.RowPayoff, e.ColumnPayoff}})
	}
	if !reflect.DeepEqual(got.Equilibria, want.Equilibria) || len(got.NotComputed) > 0 {
		t.Errorf("%s%s: got %v", k.Name, k.File, got)
	}
}

func TestSolveKnownGames(t *testing.T) {
	for _, k := range knownGames(t, "../../../equilibrium/testdata/equilibria.json") {
		k.check(t, writeNFG(t, len(k.Row), len(k.Row[0]), func(i, j int) string { return k.Row[i][j] + " " + k.Column[i][j] }))
	}
}

func TestSolveGambitsOwnFiles(t *testing.T) {
	data := os.Getenv("AGON_TEST_DATA")
	if data == "" {
		t.Skip("AGON_TEST_DATA is not set")
	}
	for _, k := range knownGames(t, filepath.Join(data, "gambit", "equilibria.json")) {
		k.check(t, filepath.Join(data, "gambit", k.File))
	}
}

type stopOnProgress struct {
	experiment.Silent
	stop func()
}

func (m stopOnProgress) Advance(int64) { m.stop() }

func TestSolveLargeGames(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	endless := writeNFG(t, 40, 40, func(_, _ int) string { return fmt.Sprint(r.IntN(1000), r.IntN(1000)) })
	if _, err := solveFile(ctx, endless, stopOnProgress{stop: cancel}); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted search: %v", err)
	}
	huge := writeNFG(t, 220, 220, func(_, _ int) string { return "1e60 0" })
	if _, err := solveFile(t.Context(), huge, experiment.Silent{}); !input.IsBad(err) || !strings.Contains(err.Error(), "--one") {
		t.Errorf("huge equations: %v", err)
	}
}
