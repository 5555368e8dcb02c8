package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"

	repeatedfamily "github.com/agon/agon/internal/family/repeated"
)

func (a *app) listCommand() *cobra.Command {
	kinds, out := []string{"games", "agents", "players", "patterns", "rules"}, a.newOutput()
	var gameSpec string
	cmd := &cobra.Command{
		Use: "list [games|agents|players|patterns|rules]", Short: "List what has a name", Args: arity(0, 1), ValidArgs: kinds,
		Example: "  agon list\n  agon list agents --game ipd",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				kind, err := input.Choose("kind", args[0], kinds)
				if err != nil {
					return err
				}
				kinds = []string{kind}
			}
			var only *game.Game
			if cmd.Flags().Changed("game") {
				if !slices.Contains(kinds, "agents") {
					return input.Errorf("--game picks among agents, not %s; leave it out, or run agon list agents", kinds[0])
				}
				var err error
				if only, err = experiment.FindGame(a.catalog, gameSpec); err != nil {
					return err
				}
				kinds = []string{"agents"}
			}
			var l listing
			for _, kind := range kinds {
				l = append(l, a.section(cmd.Context(), kind, only))
			}
			return out.show(cmd.Context(), a.stdout, l)
		},
	}
	addFlags(cmd, setting.Text(&gameSpec, "game", "GAME", "list only the agents that can play this game"))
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
	Source      string   `json:"source,omitempty"`
	Parameters  []string `json:"parameters,omitempty"`
	// Games holds those that an agent plays, of the catalogue's or the one asked for, and Role its only role in them, if it has one.
	Games []string `json:"games,omitempty"`
	Role  string   `json:"role,omitempty"`
	plays string
}

// section lists one kind. If only is not nil, it leaves out the agents that cannot play it.
func (a *app) section(ctx context.Context, kind string, only *game.Game) section {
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
	case "rules":
		s.title, entries = "Update rules, for agon spatial run --rule", a.catalog.Rules.Entries()
	}
	for _, e := range entries {
		item := listed{Name: e.Name, Description: e.Description, Source: e.Source, Parameters: e.Defaults}
		if kind == "agents" {
			a.findGames(ctx, &item, only)
			if only != nil && item.Games == nil {
				continue
			}
		}
		s.items = append(s.items, item)
	}
	return s
}

func (a *app) findGames(ctx context.Context, agent *listed, only *game.Game) {
	strategy, err := a.catalog.Agents.Get(agent.Name)
	if err != nil {
		return
	}
	var roles []string
	try := func(name string, g *game.Game) {
		if playable := repeatedfamily.PlayableRoles(ctx, strategy, g); len(playable) > 0 {
			agent.Games = append(agent.Games, name)
			for _, role := range playable {
				roles = append(roles, role.String())
			}
		}
	}
	names := a.catalog.Games.Names()
	if only != nil {
		try(only.Name(), only)
	} else {
		for _, name := range names {
			if g, err := a.catalog.Games.Get(name); err == nil {
				try(name, g)
			}
		}
	}
	agent.plays = strings.Join(agent.Games, ", ")
	if only == nil && len(agent.Games) == len(names) {
		agent.plays = "any game"
	}
	if roles = slices.Compact(roles); len(roles) == 1 {
		agent.Role, agent.plays = roles[0], fmt.Sprintf("%s as %s", agent.plays, roles[0])
	}
}

func (l listing) Text() []report.Table {
	var tables []report.Table
	for _, s := range l {
		var citers []string
		for _, group := range s.groups() {
			tables = append(tables, group.table(&citers))
		}
		if citers != nil {
			tables = append(tables, report.Paragraph("* Quoted second-hand, as cited by "+input.List(citers, "or")+"."))
		}
	}
	return tables
}

// groups splits agents by what they play, which saves a wide column.
func (s section) groups() []section {
	if s.kind != "agents" || len(s.items) == 0 {
		return []section{s}
	}
	var groups []section
	for _, item := range s.items {
		title := "Agents for " + cmp.Or(item.plays, "other games")
		i := slices.IndexFunc(groups, func(g section) bool { return g.title == title })
		if i < 0 {
			i, groups = len(groups), append(groups, section{kind: s.kind, title: title})
		}
		groups[i].items = append(groups[i].items, item)
	}
	return groups
}

// table stars each second-hand source, and adds whoever cited it to citers.
func (s section) table(citers *[]string) report.Table {
	t := report.Table{Title: s.title, Columns: report.Words("name", "description")}
	if slices.ContainsFunc(s.items, func(item listed) bool { return item.Source != "" }) {
		t.Columns = report.Words("name", "source", "description")
	}
	var rows [][]string
	for _, item := range s.items {
		source, citer, secondHand := strings.Cut(item.Source, ", as cited by ")
		if secondHand {
			source += "*"
			if !slices.Contains(*citers, citer) {
				*citers = append(*citers, citer)
			}
		}
		row := []string{item.Name, source}[:len(t.Columns)-1]
		row = append(row, item.Description)
		if item.Parameters != nil {
			row[len(row)-1] += " (:" + strings.Join(item.Parameters, ",") + ")"
		}
		rows = append(rows, row)
	}
	t.Rows = report.Rows(rows...)
	return t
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
			rows = append(rows, []string{strings.TrimSuffix(s.kind, "s"), item.Name, item.Description, strings.Join(item.Parameters, ","), item.plays, item.Source})
		}
	}
	return report.Table{Columns: report.Words("kind", "name", "description", "parameters", "plays", "source"), Rows: report.Rows(rows...)}
}
