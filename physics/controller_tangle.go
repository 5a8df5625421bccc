package physics

import (
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

// Two characters that are put in the same place cannot separate as a character leaves a wall:
// both would take the same way out of the overlap, and would fly off together. Such characters
// are "tangled": they ignore each other for a step, and each steps aside.

const (
	// samePlace, in metres, is too near to tell which way leads apart.
	samePlace = 1e-3
	// goldenAngle spreads any number of headings evenly.
	goldenAngle = 2.3999632
)

// findTangles lists the characters whose middles are in this one's place, and returns a move away from them.
// It also lists what others hold inside this one, its ground aside: that would trap it, or carry it off.
func (ch *character) findTangles(ground ecs.Entity) (aside geom.Vec3) {
	half := ch.Shape.HalfSize
	girth := ch.Shape.Radius + min(half.X, half.Y, half.Z)
	ch.tangled, ch.pierced = ch.tangled[:0], ch.pierced[:0]
	ch.near, _ = ch.Trees[1].AppendTouching(ch.near[:0], ch.Probe, 0)
	for _, hit := range ch.near {
		other := ecs.Entity(hit.ID)
		if other != ground && ch.job.isHeld(other) {
			ch.pierced = append(ch.pierced, other)
		}
		if -hit.Distance < girth/2 || !ch.job.Contains(other) || !ch.Blocks(hit.ID) {
			continue
		}
		apart := ch.Position.Sub(ch.world.poseUnder(other).Position)
		apart = apart.AddScaled(ch.Up, -apart.Dot(ch.Up))
		if apart.Len() > girth {
			continue
		}
		if apart.Len() < samePlace {
			// The heading changes from step to step, in case it leads into a wall.
			heading := float32(goldenAngle * float32((uint64(ch.entity.Index())+ch.job.Time.Tick())%1024))
			apart = geom.AxisAngle(ch.Up, heading).Rotate(ch.Up.Perpendicular())
		}
		ch.tangled = append(ch.tangled, other)
		aside = aside.Add(apart.Normalize())
	}
	return aside.Normalize().Scale(girth)
}

func (ch *character) isTangledWith(collider ecs.Entity) bool {
	return slices.Contains(ch.pierced, collider) || len(ch.tangled) > 0 && slices.Contains(ch.tangled, ch.job.characterOf(collider))
}
