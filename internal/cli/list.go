package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

func (a *app) listCommand() *cobra.Command {
	kinds := []string{"games", "agents", "players", "patterns", "rules"}
	out := a.NewOutput()
	var gameSpec string
	cmd := &cobra.Command{
		Use: "list [games|agents|players|patterns|rules]", Short: "List what has a name", Args: cmdutil.Arity(0, 1), ValidArgs: kinds,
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
				if only, err = experiment.FindGame(a.Catalog, gameSpec); err != nil {
					return err
				}
				kinds = []string{"agents"}
			}
			var l listing
			for _, kind := range kinds {
				l = append(l, a.section(cmd.Context(), kind, only))
			}
			return out.Show(cmd.Context(), a.Stdout, l)
		},
	}
	cmdutil.AddFlags(cmd, setting.Text(&gameSpec, "game", "GAME", "list only the agents that can play this game"))
	out.AddFlags(cmd)
	return cmd
}

// A listing is some of the catalogue's lists.
type listing []section

// A section is one table of a listing.
type section struct {
	kind, title string
	items       []listItem
}

// A listItem is one name of the catalogue.
type listItem struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Source      string   `json:"source,omitempty"`
	Parameters  []string `json:"parameters,omitempty"`
	// Games are the games that an agent plays. Role is set if it plays only one role in them.
	Games []string `json:"games,omitempty"`
	Role  string   `json:"role,omitempty"`
	plays string
}

// section lists one kind. If only is not nil, it leaves out the agents that cannot play it.
func (a *app) section(ctx context.Context, kind string, only *game.Game) section {
	list := map[string]struct {
		title   string
		entries func() []catalog.Entry
	}{
		"games":    {"Games, for agon repeated", a.Catalog.Games.Entries},
		"agents":   {"Agents, for agon repeated", a.Catalog.Agents.Entries},
		"players":  {"Players, for agon gather", a.Catalog.Players.Entries},
		"patterns": {"Patterns, for agon spatial run --init", a.Catalog.Patterns.Entries},
		"rules":    {"Update rules, for agon spatial run --rule", a.Catalog.Rules.Entries},
	}[kind]
	s := section{kind: kind, title: list.title}
	for _, e := range list.entries() {
		item := listItem{Name: e.Name, Description: e.Description, Source: e.Source, Parameters: e.Defaults}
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

func (a *app) findGames(ctx context.Context, agent *listItem, only *game.Game) {
	strategy, err := a.Catalog.Agents.Get(agent.Name)
	if err != nil {
		return
	}
	var roles []game.Role
	try := func(name string, g *game.Game) {
		if playable := repeatedfamily.PlayableRoles(ctx, strategy, g); len(playable) > 0 {
			agent.Games = append(agent.Games, name)
			roles = append(roles, playable...)
		}
	}
	names := a.Catalog.Games.Names()
	if only != nil {
		try(only.Name(), only)
	} else {
		for _, name := range names {
			if g, err := a.Catalog.Games.Get(name); err == nil {
				try(name, g)
			}
		}
	}
	agent.plays = strings.Join(agent.Games, ", ")
	if only == nil && len(agent.Games) == len(names) {
		agent.plays = "any game"
	}
	roles = slices.Compact(roles)
	if len(roles) == 1 {
		agent.Role = roles[0].String()
		agent.plays += " as " + agent.Role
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
			i = len(groups)
			groups = append(groups, section{kind: s.kind, title: title})
		}
		groups[i].items = append(groups[i].items, item)
	}
	return groups
}

// table stars each second-hand source, and adds whoever cited it to citers.
func (s section) table(citers *[]string) report.Table {
	t := report.Table{Title: s.title, Columns: report.Words("name", "description")}
	if slices.ContainsFunc(s.items, func(item listItem) bool { return item.Source != "" }) {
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
		o = o.With(s.kind, report.ListOf(len(s.items), func(i int) listItem { return s.items[i] }))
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
