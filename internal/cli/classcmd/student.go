package classcmd

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/classroom"
	"github.com/agon/agon/internal/classroom/client"
	"github.com/agon/agon/internal/classroom/live"
	"github.com/agon/agon/internal/classroom/submission"
	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
)

// studentFlags are the flags of a student's commands.
type studentFlags struct {
	clientFlags
	competition, name string
}

func (flags *studentFlags) addFlags(cmd *cobra.Command) {
	cmdutil.AddFlags(cmd, flags.settings()...)
	cmdutil.AddFlags(cmd, competitionSetting(&flags.competition), setting.Text(&flags.name, "name", "TEXT", "what the leaderboard calls the agent (default: its own name)"))
}

func (flags *studentFlags) findCompetition(cmd *cobra.Command) (c *client.Client, o classroom.Overview, competition classroom.Competition, err error) {
	if c, o, err = flags.connect(cmd.Context(), cmd.ErrOrStderr()); err == nil {
		competition, err = chooseCompetition(o, flags.competition)
	}
	return c, o, competition, err
}

func (a *app) submitCommand() *cobra.Command {
	var flags studentFlags
	out := a.NewOutput()
	cmd := &cobra.Command{
		Use: "submit AGENT", Short: "Hand in an agent to a class competition", Args: cmdutil.Arity(1, 1),
		Long: `Hand in a machine file, a source file, a folder or a zip. The server checks it, and
answers with its scores. If it is refused, your last version stays in the competition.`,
		Example: `  agon submit my-agent --url https://games.example.edu --token 7GXQ2MZK4TRWB5NHV3YDLC6PFA
  agon submit my-agent --name "Second Thoughts"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			defer out.Discard()
			if _, _, err := out.Open(ctx); err != nil {
				return err
			}
			c, overview, competition, err := flags.findCompetition(cmd)
			if err != nil {
				return err
			}
			files, err := submission.Read(args[0], overview.Uploads)
			if err != nil {
				return err
			}
			s, err := c.Submit(ctx, competition.Name, flags.name, files)
			if err != nil {
				return err
			}
			if competition.Member != nil {
				a.Notef("%s has stored version %d from %s.", c.URL, s.Version, competition.Member.Name)
			}
			slow := time.AfterFunc(5*time.Second, func() { a.Note("It is being checked. If you stop waiting, it still counts.") })
			s, err = c.Verdict(ctx, s.ID)
			slow.Stop()
			if err != nil {
				return fmt.Errorf("it is stored, and %s/student will show its verdict: %w", c.URL, err)
			}
			if s.Verdict != nil {
				for _, note := range s.Verdict.Notes {
					a.Note(note)
				}
			}
			return errors.Join(out.Write(ctx, a.Stdout, submissionReport(s)), refusalOf(s))
		},
	}
	cmdutil.AddFlags(cmd, flags.urlSetting("the class's server (default: $"+classURLVariable+", or the last one)"))
	flags.addFlags(cmd)
	out.AddFlags(cmd)
	return cmd
}

// refusalOf returns nil if a submission was accepted.
func refusalOf(s classroom.Submission) error {
	switch {
	case s.State == classroom.Accepted:
		return nil
	case s.Verdict == nil:
		return errors.New("the server could not check it, through no fault of yours. It is stored, and will be tried again; tell your instructor")
	}
	parts := []string{"refused: " + s.Verdict.Refusal}
	if f := s.Verdict.Fault; f != nil && f.Log != "" && !strings.Contains(s.Verdict.Refusal, strings.TrimSpace(f.Log)) {
		parts = append(parts, strings.TrimRight(f.Log, "\n"))
	}
	if s.Version > 1 {
		parts = append(parts, "Any version that was accepted before stays in the competition.")
	}
	return errors.New(strings.Join(parts, "\n"))
}

func (a *app) joinCommand() *cobra.Command {
	var flags studentFlags
	cmd := &cobra.Command{
		Use: "join URL AGENT", Short: "Play a class's live rounds from this machine", Args: cmdutil.Arity(2, 2),
		Long: `Stay connected to a class, and play whenever the instructor starts a live round, until
Ctrl-C. The agent runs here, and its code is sent nowhere.`,
		Example: "  agon join https://games.example.edu my-agent --token 7GXQ2MZK4TRWB5NHV3YDLC6PFA",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if cmdutil.IsURL(args[1]) && !cmdutil.IsURL(args[0]) { // an agent's name would pass for a host's, and be sent the token
				return input.Errorf("the address comes first; the form is: agon join URL AGENT")
			}
			if flags.address, err = client.ParseAddress(args[0]); err != nil {
				return err
			}
			if flags.name != "" {
				if err := input.CheckName(flags.name); err != nil {
					return setting.Errorf("name", "%v", err)
				}
			}
			c, _, competition, err := flags.findCompetition(cmd)
			if err != nil {
				return err
			}
			laptop := live.Laptop{
				URL: c.URL + client.Path("competitions", competition.Name, "join"), Token: c.Token, Client: c.HTTP,
				Catalog: a.Catalog, Agent: args[1], Name: flags.name, Note: a.Note,
			}
			return laptop.Play(cmd.Context())
		},
	}
	flags.addFlags(cmd)
	return cmd
}
