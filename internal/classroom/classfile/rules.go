package classfile

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/stats"

	repeatedfamily "github.com/agon/agon/internal/family/repeated"
)

const (
	singleTeams = "single"
	mixedTeams  = "mixed"
	// checkTurns keeps a check short for a player that seldom finishes.
	checkTurns = 300
	// maxCount leaves room to multiply by the entrants.
	maxCount = 100_000
	// leastRepeats give a seating's score an interval.
	leastRepeats = 2
	// Practice meets fewer opponents than other rounds, since it is planned again after each submission.
	practiceOpponents = 20
	usualOpponents    = 200
)

// countKey names the setting that [Rules.Repeats] is for.
func countKey(family string) string {
	if family == protocol.Gather {
		return "games"
	}
	return "repeats"
}

// longest returns the most moves that a seat makes in a game.
func (d *reader) longest() (moves int) {
	if d.gather == nil {
		return d.repeated.Rounds
	}
	for _, b := range d.gather.Boards {
		moves = max(moves, cmp.Or(d.gather.MaxTurns, gather.Board{L: b.L, W: b.W}.DefaultMaxTurns()))
	}
	return moves
}

// defaultGameTimeout keeps an agent that takes just under the limit on every move from holding up a round.
func (d *reader) defaultGameTimeout() time.Duration {
	return min(max(10*time.Second, 10*d.limits().MoveTimeout, 5*time.Millisecond*time.Duration(d.longest())), 24*time.Hour)
}

// liveGameTimeout is defaultGameTimeout for laptops. A move's quarter of a second is for the network, and for its turn among the laptop's games.
func (d *reader) liveGameTimeout() time.Duration {
	o := d.limits()
	return min(o.MoveTimeout+o.Bank()+250*time.Millisecond*time.Duration(d.longest()), 24*time.Hour)
}

// rules returns a kind's rules, by the settings as they stand.
func (d *reader) rules(kind Kind, count, opponents int) Rules {
	r := Rules{Kind: kind, Family: d.Family, Game: d.game, House: append([]string{}, d.house...), Settings: map[string]string{}, Repeats: count}
	for _, s := range d.settings {
		if value := s.String(); value != "" && (s.Given || s.Kind != setting.BoolKind) {
			r.Settings[s.Name] = value
		}
	}
	switch kind {
	case Check:
		delete(r.Settings, "self-play")
		if d.gather != nil {
			r.Settings["max-turns"] = strconv.Itoa(min(d.longest(), checkTurns))
		}
	case Trial, Final:
		r.Settings["fresh"] = "true"
	}
	if d.gather == nil {
		r.Opponents = opponents
	}
	r.PerEntrant = d.mixed() && kind != Check
	return r
}

// readRounds reads the blocks, and makes the rules of every kind.
func (d *reader) readRounds(ctx context.Context) error {
	check, practice, final, live, least := 1, 5, 20, 1, leastRepeats
	if d.gather != nil {
		check, practice, final = 2, 10, 50
	}
	if d.mixed() {
		least = stats.LeastGames
	}
	key := countKey(d.Family)
	count := func(v *int) *setting.Setting { return setting.Int(v, key, 1, maxCount, "") }
	sample := map[Kind]*int{Practice: new(practiceOpponents), Final: new(usualOpponents)}
	size := func(kind Kind, v *int) []*setting.Setting {
		if d.gather != nil {
			return []*setting.Setting{count(v)}
		}
		return []*setting.Setting{count(v), repeatedfamily.OpponentsSetting(sample[kind], 2)}
	}
	d.Automatic = true
	if err := cmp.Or(
		readBlock(d.fields["practice"], append(size(Practice, &practice), setting.Bool(&d.Automatic, "automatic", ""))...),
		readBlock(d.fields["final"], size(Final, &final)...),
	); err != nil {
		return err
	}
	if final < least {
		return valueOf(d.fields["final"], key).Errorf("a final needs at least %d %s, or its scores have no intervals to rank by; raise it", least, key)
	}
	d.Summary = d.summary()
	d.Rules = map[Kind]Rules{
		Check: d.rules(Check, check, 0), Practice: d.rules(Practice, practice, *sample[Practice]),
		Trial: d.rules(Trial, final, *sample[Final]), Final: d.rules(Final, final, *sample[Final]),
	}

	// The live block comes last, since it changes the settings.
	d.limits().MoveTimeout, d.limits().TimeBank, d.Live.Grace, d.Live.Matches = 3*time.Second, 15*time.Second, 30*time.Second, 32
	if err := readBlock(d.fields["live"], append([]*setting.Setting{
		count(&live),
		setting.Time(&d.Live.Grace, "grace", time.Second, time.Hour, ""),
		setting.Int(&d.Live.Matches, "matches", 1, 256, ""),
	}, pick(d.settings, "move-timeout", "time-bank", "game-timeout", "n", "boards", "max-turns")...)...); err != nil {
		return err
	}
	if d.limits().MoveTimeout == 0 {
		return valueOf(d.fields["live"], "move-timeout").Errorf("with no limit on a move, one laptop could hold up a live round for ever; write one such as 3s")
	}
	if !valueOf(d.fields["live"], "game-timeout").Exists() {
		d.limits().GameTimeout = d.liveGameTimeout()
	}
	d.Rules[Live] = d.rules(Live, live, *sample[Final])
	return d.checkBoards(ctx, d.fields["live"])
}

func (d *reader) summary() string {
	var play string
	if t := d.gather; t != nil {
		var sizes, boards []string
		for _, n := range t.N {
			sizes = append(sizes, strconv.Itoa(n))
		}
		for _, b := range t.Boards {
			boards = append(boards, fmt.Sprintf("%dx%d", b.L, b.W))
		}
		play = fmt.Sprintf("gather in %s teams of %s, on %s", t.Teams, input.List(sizes, "and"), input.List(boards, "and"))
		if t.MaxTurns > 0 {
			play += ", for at most " + report.Count(t.MaxTurns, "turn")
		}
	} else {
		play = d.gameName + ", " + report.Count(d.repeated.Rounds, "round")
		if noise := d.repeated.Noise; noise.Sign() > 0 {
			play += " with noise " + num.String(noise)
		}
	}
	var limits []string
	o := d.limits()
	if o.MoveTimeout > 0 {
		limits = append(limits, o.MoveTimeout.String()+" a move")
	}
	if o.GameTimeout > 0 {
		limits = append(limits, o.GameTimeout.String()+" a game")
	}
	if o.Memory > 0 {
		limits = append(limits, protocol.ShowSize(o.Memory)+" of memory")
	}
	return strings.TrimSuffix(play+"; "+input.List(limits, "and"), "; ")
}
