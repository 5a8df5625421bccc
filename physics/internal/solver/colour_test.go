package solver

import (
	"math/rand/v2"
	"testing"
)

func TestEachConstraintHasOneRowAndNoColourHasABodyTwice(t *testing.T) {
	for seed := range uint64(30) {
		r := rand.New(rand.NewPCG(seed, 0))
		bodies := 3 + r.IntN(200)
		entries := make([]entry, 1+r.IntN(600))
		for i := range entries {
			// Body 1 is a raft, with more constraints than a palette has bits.
			a := []int32{Ground, 1, r.Int32N(int32(bodies - 1))}[r.IntN(3)]
			entries[i] = entry{link{a, a + 1 + r.Int32N(int32(bodies)-a-1)}, int32(i), r.Int32N(classes)}
		}
		var colourOf [3][]int
		for shares := range colourOf {
			var p schedule
			p.add(entries, bodies, 1+2*shares)
			colourOf[shares] = checkSchedule(t, &p, entries)
		}
		for i := range entries {
			if c := colourOf[0][i]; c == 0 || c != colourOf[1][i] || c != colourOf[2][i] {
				t.Fatalf("seed %d: constraint %d has no row, or its colour depends on the shares", seed, i)
			}
		}
	}
}

// checkSchedule returns each entry's colour, counting from 1.
func checkSchedule(t *testing.T, p *schedule, entries []entry) []int {
	t.Helper()
	colours := make([]int, len(entries))
	for colour, rows := range p.colours {
		taken := map[int32]bool{}
		for row := rows.lo; row < rows.hi; row++ {
			l, source := p.links[row], p.sources[row]
			if source == padding && l == (link{}) {
				continue
			}
			if l != entries[source].link || colours[source] != 0 || l.a != Ground && taken[l.a] || taken[l.b] {
				t.Fatalf("row %d, of colour %d, links %v for constraint %d", row, colour, l, source)
			}
			taken[l.a], taken[l.b], colours[source] = true, true, colour+1
		}
	}
	return colours
}
