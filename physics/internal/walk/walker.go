// Package walk moves a character's shape through a level, by casts alone.
//
// A character is no rigid body: it goes where it is told, stops dead at a wall,
// stands still on a slope and glides up stairs. So its move is made of shape casts.
// Each goes as far as the first surface, and what is left is turned along that
// surface for the next one ("collide and slide"). A step up is three such moves:
//
//	  +---->---+
//	  ^        v
//	  |     +-----
//	--o-----+
//
// The shape is kept a skin's width from everything. A cast along a floor then
// touches nothing, and so cannot catch on its joins.
package walk

import (
	"cmp"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
)

const (
	// thinnestSkin is in metres. Far from the origin the skin grows with the rounding.
	thinnestSkin = 2e-3
	// maxSlides is the most surfaces that one move turns along.
	maxSlides = 6
	// grazing is the sine of the angle below which a move runs along a surface.
	grazing = 1e-4
)

// Overhead is the least that the direction from a walker to its load points up.
const Overhead = 0.7

// Bodies tells a Walker what the IDs in its trees stand for.
type Bodies interface {
	// Blocks reports whether a body is in the walker's way.
	Blocks(id uint64) bool
	// Yields reports whether it gets out of an overlap by itself.
	Yields(id uint64) bool
	// Rides reports whether it rises with the walker when it rests on that.
	Rides(id uint64) bool
}

// A Walker is a character during one step. Its fields must be valid: no query then fails.
type Walker struct {
	Trees  [2]*collide.World
	Bodies Bodies
	// Probe is a sphere, capsule or box. The methods change its Position.
	collide.Probe

	Up         geom.Vec3 // of unit length
	StepHeight float32
	// MaxSlope is the angle of the steepest ground, below π/2.
	MaxSlope float32

	// Walls is what the last Walk was stopped or turned by.
	Walls []collide.Hit
	// Bump is the first wall or ceiling that a Fall has met, or zero.
	Bump collide.Hit

	skin     float32
	foot     float32 // how far the shape reaches below its position
	sin, cos float32 // of MaxSlope
	carrier  uint64  // a body that does not block for now
	borne    bool    // whether something else is moving it, so that a load does not hold it down
	near     []collide.Hit
}

// Start must be called after the fields are set.
func (w *Walker) Start() {
	far := w.Position.Abs()
	w.skin = max(thinnestSkin, max(far.X, far.Y, far.Z)*0x1p-20)
	w.foot = w.Rotation.Conjugate().Rotate(w.Up).Abs().Dot(w.Shape.HalfSize) + w.Shape.Radius
	w.sin, w.cos = geom.SinCos(w.MaxSlope + 1e-3) // a ramp of just that angle counts
	w.Walls, w.Bump = w.Walls[:0], collide.Hit{}
}

// advance moves until a surface is a skin away, and returns the share of the move made.
func (w *Walker) advance(move geom.Vec3) (share float32, hit collide.Hit, blocked bool) {
	length := move.Len()
	if length < grazing*w.skin {
		return 1, hit, false
	}
	// Looking a little further finds what the move would end too near to.
	reach := 1 + 2*w.skin/length
	for _, tree := range w.Trees {
		_ = tree.SweepEach(w.Probe, move.Scale(reach), func(h collide.Hit) collide.Verdict {
			// A convex piece that the shape is not heading into can only fall behind.
			if h.Normal.Dot(move) >= -grazing*length || !w.stopsAt(&h) {
				return collide.Continue
			}
			if !blocked || precedes(&h, &hit) {
				hit, blocked = h, true
			}
			return collide.Clip
		})
	}
	share = 1
	if blocked {
		share = min(max(float32(hit.Distance*reach)+w.skin/hit.Normal.Dot(move), 0), 1)
	}
	w.Position = w.Position.AddScaled(move, share)
	return share, hit, blocked
}

func (w *Walker) stopsAt(h *collide.Hit) bool {
	isLoad := w.borne && h.Normal.Dot(w.Up) < -Overhead && w.Bodies.Rides(h.ID)
	return h.ID != w.carrier && !isLoad && w.Bodies.Blocks(h.ID)
}

// precedes orders hits, in a way that does not depend on the shape of a tree.
func precedes(a, b *collide.Hit) bool {
	return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Triangle, b.Triangle)) < 0
}

// Slide makes as much of a move as the surfaces in its way allow.
func (w *Walker) Slide(move geom.Vec3) {
	var c corner
	for range maxSlides {
		share, hit, blocked := w.advance(c.clip(move))
		if !blocked {
			return
		}
		c.add(hit.Normal)
		move = move.Scale(1 - share)
	}
}

// Ride moves with a body that has moved already.
func (w *Walker) Ride(id uint64, move geom.Vec3) {
	w.carrier = id
	w.yield(move)
	w.carrier = 0
}

// yield is Slide for a move that something else forces on the walker.
func (w *Walker) yield(move geom.Vec3) {
	w.borne = true
	w.Slide(move)
	w.borne = false
}

// Emerge gets out of what has moved into the shape, or what it was put in.
func (w *Walker) Emerge() {
	for round := range maxSlides {
		hit, ok := w.deepest()
		if !ok || round == 0 && w.isEmbedded(&hit) && w.surface() {
			return
		}
		w.yield(hit.Normal.Scale(w.skin - hit.Distance))
	}
}

// deepest returns the worst overlap with what does not yield. A gap of under half the skin is one.
func (w *Walker) deepest() (hit collide.Hit, ok bool) {
	for _, tree := range w.Trees {
		w.near, _ = tree.AppendTouching(w.near[:0], w.Probe, w.skin/2)
		for _, h := range w.near {
			if (!ok || h.Distance < hit.Distance) && w.Bodies.Blocks(h.ID) && !w.Bodies.Yields(h.ID) {
				hit, ok = h, true
			}
		}
	}
	return hit, ok
}

// isEmbedded reports whether an overlap is so deep that the shortest way out of
// one piece of a floor may lead into the next piece, or below it.
func (w *Walker) isEmbedded(hit *collide.Hit) bool {
	half := w.Shape.HalfSize
	return -hit.Distance > 0.9*(w.Shape.Radius+min(half.X, half.Y, half.Z))
}

// surface puts a shape that is in the ground, up to its middle, on top of it.
func (w *Walker) surface() bool {
	start, lift := w.Position, w.Up.Scale(w.foot+2*w.skin)
	w.Position = start.Add(lift)
	if _, stuck := w.deepest(); stuck {
		w.Position = start
		return false
	}
	w.advance(lift.Neg())
	return true
}
