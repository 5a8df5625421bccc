package transform

import (
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

// A chunk's slices are good for one run. A plan is kept from run to run, and is
// made of addresses. So before it is followed, every chunk that it touches is
// opened afresh, with write access if it is written, and the plan is thrown away
// if any lies elsewhere than before.

// access is what the present run has of a chunk.
type access struct {
	locals []Local // nil unless it is open
	worlds []World
	writes bool
}

// opener opens chunks for one run.
type opener struct {
	query  *nodes
	opened []*block
}

func (o *opener) open(b *block, writes bool) {
	if b.locals == nil || writes && !b.writes {
		o.find(b, writes)
	}
}

func (o *opener) find(b *block, writes bool) {
	c, _, _ := o.query.Locate(b.first)
	o.take(b, o.query, c, writes)
}

// take opens a block whose chunk is at hand.
func (o *opener) take(b *block, q *nodes, c ecs.Chunk, writes bool) {
	if b.locals == nil {
		o.opened = append(o.opened, b)
	}
	b.locals, b.writes = q.Local.Read(c), writes
	if writes {
		b.worlds = q.World.Write(c)
	} else {
		b.worlds = q.World.Read(c)
	}
}

// close ends the run.
func (o *opener) close() {
	for _, b := range o.opened {
		b.access = access{}
	}
	o.opened = o.opened[:0]
}

// A claim is a chunk that a plan touches, and where it lay when the plan was made.
type claim struct {
	block  *block
	writes bool
	local  *Local
	world  *World
}

func claimOf(b *block) claim { return claim{b, b.writes, &b.locals[0], &b.worlds[0]} }

// renew opens the chunks of some claims, and reports whether all lie where they did.
func (o *opener) renew(claims []claim) bool {
	for _, c := range claims {
		o.open(c.block, c.writes)
		if &c.block.locals[0] != c.local || &c.block.worlds[0] != c.world {
			return false
		}
	}
	return true
}

// world and local return the components at a place whose chunk is open.
func (p *place) world() *geom.Mat4 { return &p.block.worlds[p.row].Mat4 }
func (p *place) local() *geom.TRS  { return &p.block.locals[p.row].TRS }
