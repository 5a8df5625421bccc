package transform

import (
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

// Interpolated smooths an entity that moves in fixed steps: its [World], and so
// those of its descendants, lies between the last two steps, by how far time has
// got toward the next. It takes [AddInterpolatedSystems]. [Local] stays exact.
//
// Set the component to its zero value when you teleport the entity, or it will be
// seen on its way there.
type Interpolated struct {
	// from and to are Local as the last two steps left it. They are zero before the first.
	from, to geom.TRS `scene:"-"`
	// exact keeps Local while a blend stands in for it, and is otherwise zero.
	exact geom.TRS `scene:"-"`
}

// AddInterpolatedSystems is [AddSystems] for a world with [Interpolated] entities.
// It also adds the system "interpolation" to the fixed-step group, so call it after
// adding those that move them.
//
// A translation, rotation or scale that is set outside that group, such as the way
// that the player looks, is shown at once.
func AddInterpolatedSystems(g, fixed *ecs.Group) *ecs.System {
	fixed.AddSystem("interpolation", &record{})
	// Propagation reads Local in place, so the blend is put there for as long as it runs.
	return g.AddSystem("transform", &blend{}, newPropagate(g.World()), &unblend{})
}

// record notes where a step has left each entity.
type record struct {
	ecs.Query
	Local ecs.Read[Local]
	Steps ecs.Write[Interpolated]
}

func (r *record) UpdateParallel(c ecs.Chunk) {
	steps := r.Steps.Read(c)
	for row, local := range r.Local.Read(c) {
		next := Interpolated{from: steps[row].to, to: local.TRS}
		if next.from == (geom.TRS{}) {
			next.from = next.to
		}
		r.Steps.Put(c, row, next)
	}
}

// blend writes nothing for an entity at rest, which so wakes no Changed filter.
type blend struct {
	ecs.Query
	Local ecs.Write[Local]
	Steps ecs.Write[Interpolated]
	Time  ecs.Time
}

func (b *blend) UpdateParallel(c ecs.Chunk) {
	alpha, locals, steps := float32(b.Time.Alpha()), b.Local.Read(c), b.Steps.Read(c)
	for row := range steps {
		if s, exact := &steps[row], locals[row].TRS; s.from != s.to {
			b.Steps.At(c, row).exact = exact
			b.Local.At(c, row).TRS = s.blend(exact, alpha)
		}
	}
}

// blend interpolates the parts of a transform that are still as the last step left them.
func (s *Interpolated) blend(t geom.TRS, alpha float32) geom.TRS {
	between := s.from.Blend(s.to, alpha)
	if t.Translation == s.to.Translation {
		t.Translation = between.Translation
	}
	if t.Rotation == s.to.Rotation {
		t.Rotation = between.Rotation
	}
	if t.Scale == s.to.Scale {
		t.Scale = between.Scale
	}
	return t
}

type unblend struct {
	ecs.Query
	Local ecs.Write[Local]
	Steps ecs.Write[Interpolated]
}

func (u *unblend) UpdateParallel(c ecs.Chunk) {
	steps := u.Steps.Read(c)
	for row := range steps {
		if steps[row].from != steps[row].to {
			s := u.Steps.At(c, row)
			u.Local.At(c, row).TRS, s.exact = s.exact, geom.TRS{}
		}
	}
}
