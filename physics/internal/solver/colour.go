package solver

import (
	"math/bits"

	"github.com/weft/weft/twin"
)

// A link is the two bodies of a constraint.
type link struct{ a, b int32 }

// An entry is a constraint that waits for its row.
type entry struct {
	link
	source int32
	// class is less than classes. A block of lanes runs every branch that any of its
	// rows takes, so the rows of a colour are sorted by the branches that they need.
	class int32
}

const (
	classes = 4
	padding = -1 // the source of a row that only fills a block of lanes
)

// A schedule puts constraints in rows, colour by colour. No two of one colour
// share a body, other than the ground. A chain needs two colours:
//
//	bodies   o---o---o---o---o---o
//	colour     0   1   0   1   0
//
// Each constraint takes the lowest colour that is free at both its bodies, so its
// colour depends only on the earlier constraints of its own island.
type schedule struct {
	links   []link  // by row
	sources []int32 // by row
	colours []span

	palettes []palette // by body
	keys     []int32   // by entry
	cursors  []int     // by key
}

// A span is the rows from lo up to hi.
type span struct{ lo, hi int }

// A palette is the colours that a body's constraints have taken.
type palette struct {
	used   uint64
	beyond int32 // how many past those 64, as a raft with a large load needs
}

func (p *schedule) reset() {
	p.links, p.sources, p.colours = p.links[:0], p.sources[:0], p.colours[:0]
}

// add gives the entries rows in new colours, after all that there are. Each colour is
// laid out in shares, by the entries' order. That mostly follows the bodies', so a
// worker that takes the same share of each colour finds them in its own cache.
func (p *schedule) add(entries []entry, bodies, shares int) {
	if len(entries) == 0 {
		return
	}
	keys := classes * shares // of one colour
	p.cursors = resize(p.cursors, keys*p.paint(entries, bodies, shares))
	clear(p.cursors)
	for _, key := range p.keys {
		p.cursors[key]++
	}
	start := len(p.links)
	end := start
	for colour := 0; colour < len(p.cursors); colour += keys {
		lo := end
		for key := colour; key < colour+keys; key++ {
			p.cursors[key], end = end, end+p.cursors[key]
		}
		end = lo + padded(end-lo)
		p.colours = append(p.colours, span{lo, end})
	}
	for range end - start {
		p.links = append(p.links, link{})
		p.sources = append(p.sources, padding)
	}
	for i, key := range p.keys {
		row := p.cursors[key]
		p.cursors[key]++
		p.links[row], p.sources[row] = entries[i].link, entries[i].source
	}
}

// paint sets the keys, which sort by colour, share and class, and returns the number of colours.
func (p *schedule) paint(entries []entry, bodies, shares int) (colours int) {
	p.palettes, p.keys = resize(p.palettes, bodies), resize(p.keys, len(entries))
	clear(p.palettes)
	share, shareEnd := int32(-1), 0
	for i, e := range entries {
		if i == shareEnd {
			share++
			shareEnd = i + (len(entries)+shares-1)/shares
		}
		a, b := &p.palettes[e.a], &p.palettes[e.b]
		colour := int32(bits.TrailingZeros64(^(a.used | b.used)))
		if colour < 64 {
			a.used |= 1 << colour
			b.used |= 1 << colour
		} else {
			beyond := max(a.beyond, b.beyond)
			a.beyond, b.beyond = beyond+1, beyond+1
			colour += beyond
		}
		p.palettes[Ground] = palette{}
		p.keys[i] = (colour*int32(shares)+share)*classes + e.class
		colours = max(colours, int(colour)+1)
	}
	return colours
}

// padded rounds a number of rows up to whole blocks of lanes, since a block costs
// about as much as one or two rows that are done singly.
func padded(rows int) int {
	if lanes := twin.Lanes(); lanes > 0 && rows > 1 {
		return (rows + lanes - 1) / lanes * lanes
	}
	return rows
}
