package walk

import (
	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
)

// A Footing is what a walker stands on. The zero Footing is the air.
type Footing struct {
	ID     uint64
	Normal geom.Vec3
	height float32 // along Up
}

// upright is the most that the normal of a wall points up.
const upright = 0.05

// Fall moves by a velocity for dt, until it lands. It returns what is left of the velocity,
// and if it has landed, of the time.
func (w *Walker) Fall(velocity geom.Vec3, dt float32) (geom.Vec3, Footing, float32) {
	var c corner
	for range maxSlides {
		left := c.clip(velocity)
		share, hit, blocked := w.advance(left.Scale(dt))
		if !blocked {
			break
		}
		c.add(hit.Normal)
		if w.Bump.ID == 0 && hit.Normal.Dot(w.Up) < upright {
			w.Bump = hit
		}
		dt *= 1 - share
		if f := w.footing(&hit, &c); f.ID != 0 && velocity.Dot(w.Up) <= 0 {
			return geom.Vec3{}, f, dt
		}
	}
	return c.clip(velocity), Footing{}, 0
}

// drop goes down to the ground if that is within a distance, and otherwise stays.
func (w *Walker) drop(distance float32) Footing {
	start := w.Position
	_, f, _ := w.Fall(w.Up.Neg(), distance)
	// Rounding must not make a walker that stands still creep or tremble.
	if f.ID == 0 || w.Position.Sub(start).Len() < w.skin/4 {
		w.Position = start
	}
	return f
}

// Below returns the ground that is straight down within a distance, or zero.
func (w *Walker) Below(distance float32) uint64 {
	start := w.Position
	_, hit, blocked := w.advance(w.Up.Scale(-distance))
	w.Position = start
	if !blocked || !w.isGentle(hit.Normal) {
		return 0
	}
	return hit.ID
}

// footing returns the ground that a hit gives, the last of those in a corner.
func (w *Walker) footing(hit *collide.Hit, c *corner) Footing {
	height := hit.Point.Dot(w.Up)
	if w.isGentle(hit.Normal) {
		return Footing{hit.ID, hit.Normal, height}
	}
	// A round shape meets the edge of a step at a steep angle, whatever its tread is
	// like. The tread begins at once, or after a bevel.
	for _, behind := range [...]float32{2 * w.skin, w.StepHeight / 3} {
		if tread, ok := w.tread(hit, behind); ok {
			return Footing{hit.ID, tread.Normal, max(height, tread.Point.Dot(w.Up))}
		}
	}
	// Banks that are each too steep may hold a walker between them.
	if slip := c.clip(w.Up.Neg()); c.count > 1 && slip.Len() <= w.sin {
		return Footing{hit.ID, slip.Add(w.Up).Normalize(), w.altitude()}
	}
	return Footing{}
}

// tread looks for gentle ground a distance behind an edge, from the edge's height
// up to that of a step.
func (w *Walker) tread(edge *collide.Hit, behind float32) (tread collide.Hit, ok bool) {
	headroom := w.altitude() + w.StepHeight + w.skin - edge.Point.Dot(w.Up)
	if headroom <= 0 || edge.Normal.Dot(w.Up) <= 0 {
		return tread, false
	}
	ray := collide.Ray{
		Origin:    edge.Point.AddScaled(w.Level(edge.Normal).Normalize(), -behind).AddScaled(w.Up, headroom),
		Direction: w.Up.Neg(),
		Length:    headroom + float32(4*w.skin),
		Ignore:    w.Ignore,
	}
	for _, tree := range w.Trees {
		_ = tree.Cast(ray, func(h collide.Hit) collide.Verdict {
			if h.ID == edge.ID && (!ok || precedes(&h, &tread)) {
				tread, ok = h, true
			}
			return collide.Continue
		})
	}
	if tread.Triangle >= 0 && tread.Normal.Dot(w.Up) < 0 { // a triangle has two sides
		tread.Normal = tread.Normal.Neg()
	}
	return tread, ok && w.isGentle(tread.Normal)
}

func (w *Walker) isGentle(normal geom.Vec3) bool { return normal.Dot(w.Up) >= w.cos }

// Feet returns the point under the shape's position that is level with its lowest.
func (w *Walker) Feet() geom.Vec3 { return w.Position.AddScaled(w.Up, -w.foot) }

// altitude returns the height of the feet.
func (w *Walker) altitude() float32 { return w.Position.Dot(w.Up) - w.foot }

// Level returns v without its part along Up.
func (w *Walker) Level(v geom.Vec3) geom.Vec3 { return v.AddScaled(w.Up, -v.Dot(w.Up)) }
