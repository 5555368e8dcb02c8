package repeated

import (
	"cmp"
	"iter"
	"math/big"
	"regexp"
	"slices"
	"strconv"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/internal/tournament"
)

// maxSeatings bounds a tournament among samples of opponents. Each seating takes about a kilobyte of memory.
const maxSeatings = 2_500_000

// A Sampling has each agent meet only some of the others. Its zero value has everyone meet.
//
// The seed puts the agents in a circle, and each meets its nearest neighbours on both sides.
// So each has a simple random sample of the others, all samples have one size, and an agent
// that joins or leaves changes only the meetings across its own place.
type Sampling struct {
	// Opponents is the size of each sample, and is even.
	Opponents int `json:"opponents,omitempty"`
	// House counts the last agents, which stay out of the circle and meet everyone. So do agents with one role.
	House int `json:"house,omitempty"`
}

// opponentsSetting is for [Sampling.Opponents].
func opponentsSetting(v *int, least int) *setting.Setting {
	parse := func(text string) (int, error) {
		n, err := num.ParseInt(text, least, tournament.MaxLargeField)
		if err == nil && n%2 == 1 {
			return 0, input.Errorf("an odd number of opponents cannot always be dealt to everyone; write %d", n+1)
		}
		return n, err
	}
	return setting.New(v, "opponents", "N", "let each agent meet a random sample of this many others, an even number; 0 for all", parse, strconv.Itoa).AsMinor()
}

// Seatings returns the most that there are among so many agents, if only the house may lack a role.
func (s Sampling) Seatings(agents int) int {
	circle := max(0, agents-s.House)
	if s.Opponents == 0 || circle <= s.Opponents {
		return agents * agents
	}
	return agents*agents - circle*(circle-1-s.Opponents)
}

// entrants expands wildcards, and checks the size of the tournament.
func (s Sampling) entrants(specs []string) ([]string, error) {
	if s.Opponents > 0 {
		return tournament.ExpandEntrants(tournament.MaxLargeField, specs)
	}
	all, err := tournament.ExpandEntrants(tournament.MaxEntrants, specs)
	if err != nil {
		return nil, input.Errorf("%v; let each meet a sample of the others, as with --opponents 200", err)
	}
	return all, nil
}

// sample notes a sampling in the metadata, unless it would have everyone meet.
func (m *roundRobinMetadata) sample(s Sampling) {
	m.Sampling = s
	if m.circleSize() <= s.Opponents+1 {
		m.Sampling = Sampling{}
	}
}

// checkSize refuses a tournament whose schedule would not fit in memory.
func (m roundRobinMetadata) checkSize() error {
	actual := Sampling{m.Opponents, len(m.Entrants) - m.circleSize()}
	if seatings := actual.Seatings(len(m.Entrants)); seatings > maxSeatings {
		return setting.Errorf("opponents", "%d seatings are past the limit of %d; use fewer opponents", seatings, maxSeatings)
	}
	return nil
}

// inCircle reports whether an entrant meets only a sample of the others that do.
func (m *roundRobinMetadata) inCircle(entrant int) bool {
	return m.Opponents > 0 && entrant < len(m.Entrants)-m.House && m.Entrants[entrant].Plays == [2]bool{true, true}
}

func (m *roundRobinMetadata) circleSize() (n int) {
	for entrant := range m.Entrants {
		if m.inCircle(entrant) {
			n++
		}
	}
	return n
}

// versionSuffix has no part in an entrant's place, so that a new version meets the same opponents.
var versionSuffix = regexp.MustCompile(`-v\d+$`)

// places returns each entrant's place in the circle, or -1, and the size of the circle.
func (m *roundRobinMetadata) places() (places []int, size int) {
	var circle []int
	lots := make([]uint64, len(m.Entrants))
	for entrant, e := range m.Entrants {
		if m.inCircle(entrant) {
			circle = append(circle, entrant)
			lots[entrant] = m.Seed.Derive("place", versionSuffix.ReplaceAllString(e.Name, "")).Stream().Uint64()
		}
	}
	slices.SortStableFunc(circle, func(a, b int) int { return cmp.Compare(lots[a], lots[b]) })
	places = slices.Repeat([]int{-1}, len(m.Entrants))
	for place, entrant := range circle {
		places[entrant] = place
	}
	return places, len(circle)
}

// pairs yields the entrants that meet if their roles allow it, in the order of the stored lanes.
func (m *roundRobinMetadata) pairs() iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		places, size := m.places()
		for first, a := range places {
			for second := first; second < len(places); second++ {
				b := places[second]
				apart := max(a-b, b-a)
				meet := a < 0 || b < 0 || min(apart, size-apart) <= m.Opponents/2
				if meet && !yield(first, second) {
					return
				}
			}
		}
	}
}

// estimateFull estimates the mean payoff a round that an entrant of the circle would have if it met everyone.
// It takes the entrant's meetings, in which it has played at least one match.
func (m *roundRobinMetadata) estimateFull(sides []meetingSide) stats.Estimate {
	var fixed, drawn playedMatches
	var opponents []float64 // the mean against each of the sample
	var fixedSeats int64
	for _, v := range sides {
		if v.selfPlay() || !m.inCircle(v.opponent()) {
			fixed.include(v)
			fixedSeats += v.seats()
			continue
		}
		drawn.include(v)
		if mean, played := v.mean(m); played {
			opponents = append(opponents, mean)
		}
	}
	if drawn.matches == 0 {
		return stats.Estimate{Mean: fixed.estimate(m).Mean, Low: m.Range[0], High: m.Range[1]}
	}
	others := m.circleSize() - 1
	e := stats.Extrapolate(drawn.estimate(m), opponents, others, m.Range[0], m.Range[1])
	if fixed.matches == 0 {
		return e
	}
	drawnSeats := 2 * int64(others)
	return stats.Blend(e, fixed.estimate(m), big.NewRat(drawnSeats, drawnSeats+fixedSeats))
}

// mean returns the payoff a round in a meeting of two entrants, if they have played.
func (v meetingSide) mean(f *roundRobinMetadata) (mean float64, played bool) {
	var both stats.Sample
	for s := range v.seatings {
		both.Merge(&v.seatings[s].totals[v.side])
	}
	if both.Len() == 0 {
		return 0, false
	}
	sum, _ := both.Sum().Float64()
	unit, _ := f.Unit.Float64()
	return sum / unit / float64(both.Len()) / float64(f.Rounds), true
}
