package anim

import (
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/jobs"
	"github.com/weft/weft/transform"
)

// AddSystems adds the system "anim" to g, which plays every [Player]. Add it before the
// transform system. Code that adjusts the animated pose goes between the two.
//
// A player that is paused or finished writes nothing, unless its chunk changes.
func AddSystems(g *ecs.Group) *ecs.System {
	p := &play{}
	p.posers, p.playBatches = make([]poser, g.World().Pool().Workers()), p.playRange
	return g.AddSystem("anim", p)
}

// batchPlayers is how many players a worker takes at a time. Whole chunks would be too
// few: a thousand characters fill only four.
const batchPlayers = 16

type play struct {
	ecs.Query
	Player  ecs.Write[Player]
	Targets ecs.ReadBuffer[Target]
	Posed   struct {
		ecs.Query
		Local ecs.Write[transform.Local] `ecs:"unchecked"` // no entity is the target of two players
	}
	Time ecs.Time
	Pool *jobs.Pool

	work `ecs:"unchecked"`
}

type work struct {
	dt          float64
	batches     []batch
	posers      []poser // by worker
	playBatches func(worker, lo, hi int)
}

type batch struct {
	players []Player
	targets ecs.Buffers[Target]
	row     int  // of the first player
	changed bool // even those that stand still must be posed
}

func (p *play) Update() {
	p.dt, p.batches = p.Time.Delta(), p.batches[:0]
	for c := range p.Chunks() {
		changed := p.Player.Changed(c) || p.Targets.Changed(c) || c.OrderChanged()
		if !changed && (p.dt == 0 || !anyMoving(p.Player.Read(c))) {
			continue
		}
		players, targets := p.Player.Write(c), p.Targets.Read(c)
		for row := 0; row < len(players); row += batchPlayers {
			p.batches = append(p.batches, batch{players[row:min(row+batchPlayers, len(players))], targets, row, changed})
		}
	}
	p.Pool.For(len(p.batches), 1, p.playBatches)
}

func anyMoving(players []Player) bool {
	for i := range players {
		if players[i].isMoving() {
			return true
		}
	}
	return false
}

func (p *play) playRange(worker, lo, hi int) {
	for _, b := range p.batches[lo:hi] {
		for i := range b.players {
			if player := &b.players[i]; player.isMoving() || b.changed && *player != (Player{}) {
				player.advance(p.dt)
				p.pose(&p.posers[worker], player, b.targets.At(b.row+i))
			}
		}
	}
}

func (p *play) pose(s *poser, player *Player, targets []Target) {
	// A skeleton's bones usually lie in a few stretches of rows, in order, with the odd
	// entity in between. Looking a little ahead is several times cheaper than a lookup.
	const lookAhead = 8
	var entities []ecs.Entity
	var locals []transform.Local
	s.locals = resize(s.locals, len(targets))
	for i := range targets {
		e := targets[i].Entity
		row := slices.Index(entities[:min(lookAhead, len(entities))], e)
		if row < 0 {
			c, at, ok := p.Posed.Locate(e)
			if !ok {
				s.locals[i] = nil
				continue
			}
			entities, locals, row = c.Entities(), p.Posed.Local.Write(c), at
		}
		s.locals[i] = &locals[row].TRS
		entities, locals = entities[row+1:], locals[row+1:]
	}
	s.apply(player, targets)
}
