package classfile

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/setting"
)

const (
	// maxRepeats leaves room to multiply by the entrants.
	maxRepeats = 100_000
	// Practice meets fewer opponents than other rounds, since it is planned again after each submission.
	practiceOpponents = 20
	usualOpponents    = 200
)

// defaultGameTimeout keeps an agent that takes just under the limit on every move from holding up a round.
func (r *reader) defaultGameTimeout() time.Duration {
	moves := time.Duration(r.setup.Describe().Moves)
	return min(max(10*time.Second, 10*r.setup.Limits().MoveTimeout, moves*5*time.Millisecond), 24*time.Hour)
}

// liveGameTimeout is defaultGameTimeout for laptops. A move's quarter of a second is for the network, and for its turn among the laptop's games.
func (r *reader) liveGameTimeout() time.Duration {
	limits, moves := r.setup.Limits(), time.Duration(r.setup.Describe().Moves)
	return min(limits.MoveTimeout+limits.Bank()+moves*250*time.Millisecond, 24*time.Hour)
}

// A roundSize is how much a kind of round plays.
type roundSize struct{ repeats, opponents int }

// sizeSettings returns the settings of a size, for a block such as final:.
func (r *reader) sizeSettings(size *roundSize) []*setting.Setting {
	settings := []*setting.Setting{setting.Int(&size.repeats, r.command.Repeats, 1, maxRepeats, "")}
	if opponents := r.setup.Terms().Opponents; opponents != nil {
		settings = append(settings, opponents(&size.opponents, 2))
	}
	return settings
}

// addRules adds a kind's rules, by the settings as they stand.
func (r *reader) addRules(kind Kind, size roundSize) {
	rules := Rules{Kind: kind, Family: r.Family, Game: r.game, House: append([]string{}, r.house...), Settings: map[string]string{}, Repeats: size.repeats}
	for _, s := range r.settings {
		if value := s.String(); value != "" && (s.Given || s.Kind != setting.BoolKind) {
			rules.Settings[s.Name] = value
		}
	}
	if kind == Trial || kind == Final {
		rules.Settings["fresh"] = "true"
	}
	if r.setup.Terms().Opponents != nil {
		rules.Opponents = size.opponents
	}
	rules.PerEntrant = r.setup.Describe().Dealt && kind != Check
	r.Rules[kind] = rules
}

// readRounds reads the blocks, and makes the rules of every kind.
func (r *reader) readRounds(ctx context.Context) error {
	terms := r.setup.Terms()
	practice := roundSize{terms.PracticeRepeats, practiceOpponents}
	final := roundSize{terms.FinalRepeats, usualOpponents}
	r.Automatic = true
	if err := cmp.Or(
		readBlock(r.fields["practice"], append(r.sizeSettings(&practice), setting.Bool(&r.Automatic, "automatic", ""))...),
		readBlock(r.fields["final"], r.sizeSettings(&final)...),
	); err != nil {
		return err
	}
	if key, least := r.command.Repeats, max(leastRepeats, r.setup.Describe().LeastRepeats); final.repeats < least {
		return r.fields["final"].Get(key).Errorf("a final needs at least %d %s, or its scores have no intervals to rank by; raise it", least, key)
	}
	r.Summary = r.summary()
	r.Rules = map[Kind]Rules{}
	r.addRules(Check, roundSize{repeats: terms.CheckRepeats})
	r.addRules(Practice, practice)
	r.addRules(Trial, final)
	r.addRules(Final, final)
	// The live block comes last, since it changes the settings.
	return r.readLive(ctx, roundSize{1, final.opponents})
}

func (r *reader) readLive(ctx context.Context, size roundSize) error {
	block, limits := r.fields["live"], r.setup.Limits()
	limits.MoveTimeout, limits.TimeBank = 3*time.Second, 15*time.Second
	r.Live.Grace, r.Live.Matches = 30*time.Second, 32
	settings := []*setting.Setting{
		setting.Int(&size.repeats, r.command.Repeats, 1, maxRepeats, ""),
		setting.Time(&r.Live.Grace, "grace", time.Second, time.Hour, ""),
		setting.Int(&r.Live.Matches, "matches", 1, 256, ""),
	}
	changeable := slices.Concat(r.setup.Terms().Live, []string{"move-timeout", "time-bank", "game-timeout"})
	if err := readBlock(block, append(settings, setting.Pick(r.settings, changeable...)...)...); err != nil {
		return err
	}
	if limits.MoveTimeout == 0 {
		return block.Get("move-timeout").Errorf("with no limit on a move, one laptop could hold up a live round for ever; write one such as 3s")
	}
	if !block.Get("game-timeout").Exists() {
		limits.GameTimeout = r.liveGameTimeout()
	}
	r.addRules(Live, size)
	return r.checkSettings(ctx, block)
}

func (r *reader) summary() string {
	var limits []string
	o := r.setup.Limits()
	if o.MoveTimeout > 0 {
		limits = append(limits, o.MoveTimeout.String()+" a move")
	}
	if o.GameTimeout > 0 {
		limits = append(limits, o.GameTimeout.String()+" a game")
	}
	if o.Memory > 0 {
		limits = append(limits, protocol.ShowSize(o.Memory)+" of memory")
	}
	return strings.TrimSuffix(r.setup.Describe().Summary+"; "+input.List(limits, "and"), "; ")
}
