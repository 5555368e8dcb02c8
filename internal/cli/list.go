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
	var gameSpec string
	cmd := &cobra.Command{
		Use: "list [games|agents|players|patterns|rules]", Short: "List what has a name", Args: cmdutil.Arity(0, 1), ValidArgs: kinds,
		Example: "  agon list\n  agon list agents --game ipd",
	}
	cmdutil.AddFlags(cmd, setting.Text(&gameSpec, "game", "GAME", "list only the agents that can play this game"))
	return a.reportCommand(cmd, a.NewOutput(), func(ctx context.Context, args []string) (report.Report, error) {
		if len(args) == 1 {
			kind, err := input.Choose("kind", args[0], kinds)
			if err != nil {
				return nil, err
			}
			kinds = []string{kind}
		}
		var only *game.Game
		if cmd.Flags().Changed("game") {
			if !slices.Contains(kinds, "agents") {
				return nil, input.Errorf("--game picks among agents, not %s; leave it out, or run agon list agents", kinds[0])
			}
			var err error
			if only, err = experiment.FindGame(a.Catalog, gameSpec); err != nil {
				return nil, err
			}
			kinds = []string{"agents"}
		}
		var sections []section
		for _, kind := range kinds {
			sections = append(sections, a.section(ctx, kind, only))
		}
		return listReport(sections), nil
	})
}

// A section is one of the catalogue's lists.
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

func listReport(sections []section) report.Report {
	var r cmdutil.StaticReport
	var rows [][]string
	for _, s := range sections {
		var citers []string
		for _, group := range s.groups() {
			r.Blocks = append(r.Blocks, group.table(&citers))
		}
		if citers != nil {
			r.Blocks = append(r.Blocks, report.Paragraph("* Quoted second-hand, as cited by "+input.List(citers, "or")+"."))
		}
		r.Fields = r.Fields.With(s.kind, report.ListOf(len(s.items), func(i int) listItem { return s.items[i] }))
		for _, item := range s.items {
			rows = append(rows, []string{strings.TrimSuffix(s.kind, "s"), item.Name, item.Description, strings.Join(item.Parameters, ","), item.plays, item.Source})
		}
	}
	r.Table = report.Table{Columns: report.Words("kind", "name", "description", "parameters", "plays", "source"), Rows: report.Rows(rows...)}
	return r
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
