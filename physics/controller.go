package physics

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/rigid"
)

// A Controller moves a character that is no rigid body. It falls, slides along
// walls, climbs steps, keeps to slopes and rides on what it stands on. Up is
// against gravity, and the y axis if there is none.
//
// The entity must be a root and [Kinematic], with a [Collider] that is a capsule,
// sphere or box. Each step writes its [transform.Local] and this component, and
// either may be changed in between: to set its position is to teleport it.
//
// Nothing below the entity gets in its way, and solid colliders there never stop it.
// They share its Push, and pass through what that cannot move.
type Controller struct {
	// Walk is the velocity to keep over the ground, or in the air. Its part along up is ignored.
	Walk geom.Vec3
	// Velocity adds to Walk. Gravity builds it up, and it is zero on the ground.
	// To jump, give it an upward part: it then gains the ground's velocity too.
	Velocity geom.Vec3

	// StepHeight is the tallest step that it walks up or down.
	StepHeight float32
	// MaxSlope is the angle of the steepest ground that it stands on, up to 1.5.
	// Zero means π/4. It slides down what is steeper, and cannot walk up it.
	MaxSlope float32
	// Push is the most force, in newtons, that it puts on a dynamic body in its way,
	// with all its colliders together.
	Push float32

	// Ground reports the collider that it stands on, or zero, and Normal how that faces.
	Ground ecs.Entity
	Normal geom.Vec3

	stance stance `scene:"-"`
}

// A stance is where the last step left a character and the body under it. Comparing that pose
// of the body with its present one gives the exact motion of the platform, however the body
// was moved.
type stance struct {
	position geom.Vec3
	ground   rigid.Pose // zero if unknown
	// below is set in the air: the collider that the character is about to land on, or else the one that it left.
	below ecs.Entity
	// bumped is the body that it has flown into, and expects to give way.
	bumped ecs.Entity
	// drift is the velocity that it had besides Walk: its ground's, or in the air its own.
	drift geom.Vec3
	known bool // false until it has taken a step
	leapt bool // whether it was lifted out of something that it had been put in
}

// isLeft reports whether the character has been moved to a position by something other than a step.
func (s *stance) isLeft(position geom.Vec3) bool { return s.known && position != s.position }

// support returns the collider whose body moves the character, and is never moved by it.
func (c *Controller) support() ecs.Entity { return cmp.Or(c.Ground, c.stance.below) }

const maxSlope = 1.5

var (
	errControllerMotion = errors.New("it must be Kinematic, and not Dynamic")
	errControllerChild  = errors.New("it must be a root; remove its transform.Parent, since it rides what it stands on anyway")
)

func (c *Controller) validate(shape collide.Collider) error {
	if k := shape.Kind; k != collide.KindSphere && k != collide.KindCapsule && k != collide.KindBox {
		return fmt.Errorf("its shape is of kind %v; give it a Collider that is a capsule, sphere or box", k)
	}
	return cmp.Or(
		shape.Validate(),
		between("the radius of its shape", shape.Radius+shape.HalfSize.Len(), minSize, maxSize),
		bounded("Controller.Walk", c.Walk),
		bounded("Controller.Velocity", c.Velocity),
		between("Controller.StepHeight", c.StepHeight, 0, maxSize),
		between("Controller.MaxSlope", c.MaxSlope, 0, maxSlope),
		between("Controller.Push", c.Push, 0, huge))
}
