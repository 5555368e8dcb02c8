package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
)

func (a *app) listCommand() *cobra.Command {
	kinds, out := []string{"games", "agents", "players", "patterns"}, newOutput()
	cmd := &cobra.Command{
		Use: "list [games|agents|players|patterns]", Short: "List what has a name", Args: arity(0, 1), ValidArgs: kinds,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				kind, err := input.Choose("kind", args[0], kinds)
				if err != nil {
					return err
				}
				kinds = []string{kind}
			}
			var l listing
			for _, kind := range kinds {
				l = append(l, a.section(cmd.Context(), kind))
			}
			return out.show(cmd.Context(), a.stdout, l)
		},
	}
	out.addFlags(cmd)
	return cmd
}

// A listing is some of the catalogue's lists.
type listing []section

type section struct {
	kind, title string
	items       []listed
}

type listed struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Parameters  []string `json:"parameters,omitempty"`
	// Games holds those of the catalogue that an agent plays, and Role its only role in them, if it has one.
	Games []string `json:"games,omitempty"`
	Role  string   `json:"role,omitempty"`
	plays string
}

func (a *app) section(ctx context.Context, kind string) section {
	s := section{kind: kind}
	var entries []catalog.Entry
	switch kind {
	case "games":
		s.title, entries = "Games, for agon repeated", a.catalog.Games.Entries()
	case "agents":
		s.title, entries = "Agents, for agon repeated", a.catalog.Agents.Entries()
	case "players":
		s.title, entries = "Players, for agon gather", a.catalog.Players.Entries()
	case "patterns":
		s.title, entries = "Patterns, for agon spatial run --init", a.catalog.Patterns.Entries()
	}
	for _, e := range entries {
		item := listed{Name: e.Name, Description: e.Description, Parameters: e.Defaults}
		if kind == "agents" {
			a.findGames(ctx, &item)
		}
		s.items = append(s.items, item)
	}
	return s
}

func (a *app) findGames(ctx context.Context, agent *listed) {
	strategy, err := a.catalog.Agents.Get(agent.Name)
	if err != nil {
		return
	}
	var roles []string
	for _, name := range a.catalog.Games.Names() {
		if g, err := a.catalog.Games.Get(name); err == nil {
			if playable := experiment.Roles(ctx, strategy, g); len(playable) > 0 {
				agent.Games = append(agent.Games, name)
				for _, role := range playable {
					roles = append(roles, role.String())
				}
			}
		}
	}
	if agent.plays = strings.Join(agent.Games, ", "); len(agent.Games) == len(a.catalog.Games.Names()) {
		agent.plays = "any game"
	}
	if roles = slices.Compact(roles); len(roles) == 1 {
		agent.Role, agent.plays = roles[0], fmt.Sprintf("%s as %s", agent.plays, roles[0])
	}
}

func (l listing) Text() []report.Table {
	var tables []report.Table
	for _, s := range l {
		t := report.Table{Title: s.title, Columns: report.Words("name", "description")}
		if s.kind == "agents" {
			t.Columns = report.Words("name", "plays", "description")
		}
		var rows [][]string
		for _, item := range s.items {
			row := []string{item.Name, item.plays}[:len(t.Columns)-1]
			if row = append(row, item.Description); item.Parameters != nil {
				row[len(row)-1] += " (:" + strings.Join(item.Parameters, ",") + ")"
			}
			rows = append(rows, row)
		}
		t.Rows = report.Rows(rows...)
		tables = append(tables, t)
	}
	return tables
}

func (l listing) JSON() (o report.Object) {
	for _, s := range l {
		o = o.With(s.kind, report.ListOf(len(s.items), func(i int) listed { return s.items[i] }))
	}
	return o
}

func (l listing) CSV() report.Table {
	var rows [][]string
	for _, s := range l {
		for _, item := range s.items {
			rows = append(rows, []string{strings.TrimSuffix(s.kind, "s"), item.Name, item.Description, strings.Join(item.Parameters, ","), item.plays})
		}
	}
	return report.Table{Columns: report.Words("kind", "name", "description", "parameters", "plays"), Rows: report.Rows(rows...)}
}
