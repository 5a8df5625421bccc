package walk

import "github.com/weft/weft/geom"

// Steer makes the level part of a move, in the air.
func (w *Walker) Steer(move geom.Vec3) { w.cross(w.Level(move)) }

// Walk makes the level part of a move along the ground: up and down gentle slopes
// and steps, and along walls. It returns what the walker then stands on.
func (w *Walker) Walk(move geom.Vec3) Footing {
	move = w.Level(move)
	start, length := w.Position, move.Len()
	w.cross(move)
	if len(w.Walls) > 0 && w.StepHeight > 0 {
		f := w.tryStep(start, move, -w.StepHeight)
		// A very short move does not get past the skin and over an edge.
		if least := 3 * w.skin; f.ID == 0 && length < least {
			f = w.tryStep(start, move.Scale(least/length), w.skin)
		}
		if f.ID != 0 {
			return f
		}
	}
	// The way down is at most the steepest slope, and then a step.
	risen := max(w.Position.Sub(start).Dot(w.Up), 0)
	return w.drop(risen + float32(length*min(w.sin/w.cos, steepestDescent)) + w.StepHeight + 2*w.skin)
}

// steepestDescent keeps a walker that can stand on anything from snapping down cliffs.
const steepestDescent = 3

// tryStep makes a blocked move again by way of a step. It keeps the outcome only if
// that gets farther, and gains some height.
func (w *Walker) tryStep(start, move geom.Vec3, gain float32) Footing {
	end, walls := w.Position, len(w.Walls)
	w.Position = start
	f := w.climb(move)
	if better := w.Position.Sub(end); f.ID != 0 && better.Dot(move) > move.Len()*w.skin/8 && better.Dot(w.Up) > gain {
		w.Walls = append(w.Walls[:0], w.Walls[walls:]...)
		return f
	}
	w.Position = end
	w.Walls = w.Walls[:walls]
	return Footing{}
}

// climb goes up, across and down. It fails unless that ends within a step of the ground it left.
func (w *Walker) climb(move geom.Vec3) Footing {
	from := w.drop(2 * w.skin)
	if from.ID == 0 {
		from.height = w.altitude()
	}
	feet := w.altitude()
	w.advance(w.Up.Scale(from.height - feet + w.StepHeight + 2*w.skin))
	w.cross(move)
	to := w.drop(w.altitude() - feet + 2*w.skin)
	if to.height > from.height+w.StepHeight+w.skin {
		return Footing{}
	}
	return to
}

// cross makes a level move. A gentle slope lifts it, and neither slows nor turns
// it. Anything else is a wall, which turns it but never lifts it.
func (w *Walker) cross(move geom.Vec3) {
	floor, first := w.Up, len(w.Walls)
	for range maxSlides {
		// Each wall becomes the upright plane through the line where it meets the floor.
		var c corner
		for _, wall := range w.Walls[first:] {
			c.add(wall.Normal.AddScaled(floor, -wall.Normal.Dot(w.Up)/floor.Dot(w.Up)).Normalize())
		}
		along := c.clip(move)
		share, hit, blocked := w.advance(along.AddScaled(w.Up, -along.Dot(floor)/floor.Dot(w.Up)))
		switch {
		case !blocked:
			return
		case w.isGentle(hit.Normal):
			floor = hit.Normal
		default:
			w.Walls = append(w.Walls, hit)
		}
		move = move.Scale(1 - share)
	}
}
