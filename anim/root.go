package anim

import (
	"math"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
)

// RootMotion is a component that takes the travel out of the clips that its entity plays, so
// that the game can move the entity by it. The root bone then stays over the spot where each
// clip starts. Up is the entity's y.
//
// The motion is blended as the root bone's pose is. Additive tracks have no part in it.
type RootMotion struct {
	Target   int32 // the root bone, as an index into the [Target] buffer
	Vertical bool  // take its rising and falling too
	Turning  bool  // take its turning about y too

	// The motion of the last update, in the entity's own space: a step, and then a turn about y.
	Step geom.Vec3
	Turn float32 // in radians
}

// Apply moves the entity's transform by the motion. For a character controller, turn Step
// into a velocity instead.
func (m RootMotion) Apply(t *geom.TRS) {
	t.Translation = t.MulPoint(m.Step)
	if m.Turn != 0 {
		t.Rotation = t.Rotation.Mul(geom.AxisAngle(up, m.Turn)).Normalize()
	}
}

var up = geom.Vec3{Y: 1}

// A motion is a translation followed by a yaw.
type motion struct {
	step geom.Vec3
	turn float32
}

func (m motion) then(next motion) motion {
	return motion{m.step.Add(turned(next.step, m.turn)), m.turn + next.turn}
}

// to returns what must follow m to make the other, turning the short way round.
func (m motion) to(other motion) motion {
	turn := float32(math.Remainder(float64(other.turn-m.turn), 2*math.Pi))
	return motion{turned(other.step.Sub(m.step), -m.turn), turn}
}

func (m motion) addScaled(other motion, k float32) motion {
	return motion{m.step.AddScaled(other.step, k), m.turn + float32(other.turn*k)}
}

func turned(v geom.Vec3, angle float32) geom.Vec3 {
	if angle == 0 {
		return v
	}
	return geom.AxisAngle(up, angle).Rotate(v)
}

// A root is the root bone of one entity with [RootMotion].
type root struct {
	*RootMotion
	target int
	rest   geom.TRS

	// Between the space of the bone's parent and the entity's. Models often have a node
	// between the two that converts units and axes.
	toEntity, toParent geom.Mat4
}

// axis returns the direction in the parent's space about which the entity's turns go.
func (r *root) axis() geom.Vec3 {
	axis := r.toParent.MulDir(up).Normalize()
	if r.toParent.Mirrors() {
		return axis.Neg()
	}
	return axis
}

// drift returns the translation and the yaw that are extracted between two poses of the bone.
func (r *root) drift(start, now geom.TRS) (shift geom.Vec3, turn float32) {
	shift = r.toEntity.MulDir(now.Translation.Sub(start.Translation))
	if !r.Vertical {
		shift.Y = 0
	}
	if r.Turning {
		q := now.Rotation.Mul(start.Rotation.Conjugate())
		turn = float32(2 * geom.Atan2(q.Vec3().Dot(r.axis()), q.W))
	}
	return shift, turn
}

// swing returns how far turning the entity moves the bone, which need not be over its origin.
func (r *root) swing(bone geom.Vec3, turn float32) geom.Vec3 {
	if turn == 0 {
		return geom.Vec3{}
	}
	at := r.toEntity.MulPoint(bone)
	at.Y = 0
	return turned(at, turn).Sub(at)
}

func (r *root) at(clip blob.Ref[Clip], t float64) geom.TRS {
	bone := r.rest
	sampleBone(&bone, clip, r.target, float32(t))
	return bone
}

// pin removes the root motion since the start of the clip from a pose that has been sampled from p.
func (r *root) pin(pose *pose, p *Playback) {
	shift, turn := r.drift(r.at(p.Clip, 0), r.at(p.Clip, p.Time))
	r.displace(pose, shift.Neg(), -turn)
}

// extrapolate adds to a pose the root motion that a player would make in the next seconds, and so
// undoes pin. The paths are those of the bone that the pose has.
func (r *root) extrapolate(pose *pose, covered paths, p *Player, seconds float64) {
	m, at := r.ofPlayer(p, [2]interval{p.Playback.advance(seconds), p.from.advance(seconds)}), r.rest.Translation
	if covered.has(Translation) {
		at = pose.translations[r.target]
	}
	r.displace(pose, m.step.Add(r.swing(at, m.turn)), m.turn)
}

func (r *root) displace(pose *pose, shift geom.Vec3, turn float32) {
	translation, rotation := &pose.translations[r.target], &pose.rotations[r.target]
	*translation = translation.Add(r.toParent.MulDir(shift))
	if turn != 0 {
		*rotation = geom.AxisAngle(r.axis(), turn).Mul(*rotation)
	}
}

// along returns the motion of one clip.
func (r *root) along(clip blob.Ref[Clip], played interval) (total motion) {
	if clip.IsZero() || played.from == played.to && played.laps == 0 {
		return total
	}
	start := r.at(clip, 0)
	sinceStart := func(t float64) motion {
		shift, turn := r.drift(start, r.at(clip, t))
		return motion{shift.Sub(r.swing(start.Translation, turn)), turn}
	}
	for from, to := range played.segments(durationOf(clip)) {
		pieces := 1
		if r.Turning && from != to {
			pieces = int(math.Ceil(math.Abs(to-from) / durationOf(clip) * turnPieces))
		}
		last := sinceStart(from)
		for left := pieces - 1; left >= 0; left-- {
			next := sinceStart(to - float64((to-from)*float64(left))/float64(pieces))
			total = total.then(last.to(next))
			last = next
		}
	}
	return total
}

// turnPieces is in how many pieces a whole pass through a clip is followed. Two poses tell a turn
// only if it is less than half a circle, and a blend of turns that are a circle out is another turn.
const turnPieces = 16

func (r *root) ofPlayer(p *Player, intervals [2]interval) motion {
	share := p.share()
	return motion{}.addScaled(r.along(p.Clip, intervals[0]), share).addScaled(r.along(p.from.Clip, intervals[1]), 1-share)
}

// ofTracks blends the root motion of the tracks over that of the player.
func (r *root) ofTracks(below motion, tracks []Track, intervals []interval) motion {
	for layer := range layersOf(tracks) {
		var sum motion
		var total, moving float32
		for i := range tracks {
			if t := &tracks[i]; t.overrides(layer) {
				weight := float32(t.weight() * maskAt(&t.Mask, r.target))
				total += weight
				if weight > 0 && moves(t.Clip, r.target) {
					sum = sum.addScaled(r.along(t.Clip, intervals[i]), weight)
					moving += weight
				}
			}
		}
		total = max(total, 1)
		below = motion{}.addScaled(sum, 1/total).addScaled(below, 1-moving/total)
	}
	return below
}
