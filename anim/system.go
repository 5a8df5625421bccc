package anim

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/jobs"
	"github.com/weft/weft/transform"
)

// AddSystems adds the system "anim" to g, which plays every [Player] and [Track]. Add it before
// the transform system. Code that adjusts the animated pose goes between the two.
//
// An entity whose clips are all paused or finished writes nothing, until it is given other
// clips, times, weights or targets.
func AddSystems(g *ecs.Group) *ecs.System {
	p := &play{}
	p.posers = make([]poser, g.World().Pool().Workers())
	p.playBatches = p.playRange
	for i := range p.posers {
		p.posers[i].world = &p.Posed
	}
	return g.AddSystem("anim", p)
}

// batchRows is how many characters a worker takes at a time. Whole chunks would be too
// few: a thousand characters fill only four.
const batchRows = 16

type play struct {
	ecs.Query
	Targets ecs.ReadBuffer[Target]
	Player  ecs.Write[Player]      `ecs:"optional"`
	Tracks  ecs.WriteBuffer[Track] `ecs:"optional"`
	Motion  ecs.Write[RootMotion]  `ecs:"optional"`
	Marks   ecs.Write[mark]

	Known struct {
		ecs.Query
		_ ecs.With[Target]
		_ ecs.With[ecs.Inactive] `ecs:"optional"`
	}
	Posed   posed
	Parents ecs.Lookup[transform.Parent]
	Events  ecs.Send[Event]
	Time    ecs.Time
	Pool    *jobs.Pool

	work `ecs:"unchecked"`
}

type work struct {
	memory

	dt          float64
	characters  []character
	roots       []root
	posers      []poser // by worker
	sent        []sent  // by batch
	playBatches func(worker, lo, hi int)
}

// sent is the range of a worker's events that one batch has produced.
type sent struct{ worker, lo, hi int }

func (p *play) Update() (err error) {
	p.dt = p.Time.Delta()
	p.characters = p.characters[:0]
	p.roots = p.roots[:0]
	for c := range p.Chunks() {
		if p.hasWork(c) {
			err = cmp.Or(err, p.enlist(c))
		}
	}
	p.prune(p.Known.Count(), func(e ecs.Entity) bool { return p.Known.Contains(e) })
	if len(p.characters) == 0 {
		return err
	}
	p.saved = nil
	p.sent = resize(p.sent, (len(p.characters)+batchRows-1)/batchRows)
	for i := range p.posers {
		p.posers[i].events = p.posers[i].events[:0]
		clear(p.posers[i].open[:])
	}
	p.Pool.For(len(p.sent), 1, p.playBatches)
	p.updateMarks()
	for _, s := range p.sent {
		for _, e := range p.posers[s.worker].events[s.lo:s.hi] {
			p.Events.Send(e)
		}
	}
	return err
}

// hasWork is false only if playing each entity of the chunk would do nothing.
func (p *play) hasWork(c ecs.Chunk) bool {
	players, tracks, motion := p.Player.Has(c), p.Tracks.Has(c), p.Motion.Has(c)
	if motion && slices.ContainsFunc(p.Motion.Read(c), func(m RootMotion) bool { return m.Step != geom.Vec3{} || m.Turn != 0 }) {
		return true
	}
	if !players && !tracks {
		return false
	}
	if p.isRetargeted(c) || p.Player.Changed(c) || p.Tracks.Changed(c) || p.Motion.Changed(c) {
		return true
	}
	if p.dt == 0 {
		return false
	}
	for row := range c.Len() {
		if players && p.Player.Read(c)[row].isMoving() || tracks && anyTrackMoving(p.Tracks.Read(c).At(row)) {
			return true
		}
	}
	return false
}

// isRetargeted reports whether the chunk may have targets or marks that the memos do not know.
func (p *play) isRetargeted(c ecs.Chunk) bool {
	return p.Targets.Changed(c) || p.Marks.Changed(c) || c.OrderChanged()
}

// enlist appends the entities of a chunk to the characters, and returns the first error among them.
func (p *play) enlist(c ecs.Chunk) (err error) {
	var players []Player
	var motions []RootMotion
	if p.Player.Has(c) {
		players = p.Player.Write(c)
	}
	if p.Motion.Has(c) {
		motions = p.Motion.Write(c)
		for i := range motions {
			motions[i].Step, motions[i].Turn = geom.Vec3{}, 0
		}
	}
	targets, hasTracks, retargeted := p.Targets.Read(c), p.Tracks.Has(c), p.isRetargeted(c)
	if players == nil && !hasTracks {
		return nil
	}
	marks, first := p.Marks.Read(c), len(p.characters)
	p.characters = slices.Grow(p.characters, c.Len())[:first+c.Len()]
	clear(p.characters[first:])
	for row, e := range c.Entities() {
		ch := &p.characters[first+row]
		ch.entity = e
		ch.targets = targets.At(row)
		ch.memo = p.memoOf(e)
		ch.retargeted = retargeted
		ch.mark = &marks[row]
		ch.checksMark = retargeted
		if players != nil {
			ch.player = &players[row]
		}
		if hasTracks {
			ch.tracks = p.Tracks.At(c, row).Slice()
		}
		if motions != nil {
			err = cmp.Or(err, p.findRoot(ch, &motions[row]))
		}
	}
	return err
}

// maxRootDepth is how many nodes may lie above a root bone, which ends the climb of a cycle.
const maxRootDepth = 256

// findRoot sets the root of a character that has the given RootMotion.
func (p *play) findRoot(c *character, m *RootMotion) error {
	if m.Target < 0 || int(m.Target) >= len(c.targets) || c.targets[m.Target].Entity == c.entity {
		return fmt.Errorf("anim: the RootMotion of entity %v names target %d, of %d; name a bone below the entity", c.entity, m.Target, len(c.targets))
	}
	bone := c.targets[m.Target]
	r := root{RootMotion: m, target: int(m.Target), rest: bone.Rest, toEntity: geom.Identity(), toParent: geom.Identity()}
	above, _ := p.Parents.Get(bone.Entity)
	for depth := 0; above.Entity != c.entity && depth < maxRootDepth; depth++ {
		local, ok := p.Posed.Locals.Local.Get(above.Entity)
		if !ok {
			break
		}
		r.toEntity = local.Mat4().Mul(r.toEntity)
		above, _ = p.Parents.Get(above.Entity)
	}
	if r.toEntity != r.toParent {
		r.toParent, _ = r.toEntity.Inverse()
	}
	p.roots = append(p.roots, r) // if this moves the others, their characters keep the old copies
	c.root = &p.roots[len(p.roots)-1]
	return nil
}

func (p *play) playRange(worker, lo, hi int) {
	s := &p.posers[worker]
	for batch := lo; batch < hi; batch++ {
		before := len(s.events)
		for i := batch * batchRows; i < min((batch+1)*batchRows, len(p.characters)); i++ {
			s.play(&p.characters[i], p.dt)
		}
		p.sent[batch] = sent{worker, before, len(s.events)}
	}
}

// SaveState implements [ecs.Saver].
func (p *play) SaveState() any { return p.save() }

func (p *play) RestoreState(state any) {
	saved, _ := state.([]savedMemo)
	p.restore(saved)
}

func (p *play) ResetState() { p.restore(nil) }
