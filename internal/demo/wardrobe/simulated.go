package wardrobe

import (
	"fmt"
	"math"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/demo/figure"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

// FloorLayer is the one collision layer that what is worn does not pass through.
const FloorLayer collide.Layers = 1 << 31

// A strand is a row of bodies between some points of the resting figure, which hangs from a bone.
type strand struct {
	name   string
	bone   figure.Bone
	points []geom.Vec3
	body   physics.Dynamic
	joint  physics.Joint
}

// part returns the bodies as a part, and the way to skin a mesh to the bone, as joint 0, and to them.
func (s strand) part(w *ecs.World) (_ outfit.Part, _ outfit.Skin, bodies []ecs.Entity) {
	binding := outfit.Skin{Bones: []string{s.bone.String()}, InverseBind: []geom.Mat4{geom.Translate(s.bone.Rest().Neg())}}
	part, previous := outfit.Part{}, s.bone.Rest()
	for i, top := range s.points[:len(s.points)-1] {
		name, centre := fmt.Sprint(s.name, " ", i+1), top.Lerp(s.points[i+1], 0.5)
		e := w.Spawn(ecs.Prefab{}, ecs.Name(name), transform.Local{TRS: geom.At(centre)}, s.body)
		joint := s.joint
		joint.FrameA.Position, joint.FrameB.Position = top.Sub(previous), top.Sub(centre)
		if i == 0 {
			part = outfit.Part{Prefab: e, Attach: outfit.Joint{Bone: s.bone.String(), Joint: joint}}
		} else {
			joint.A, joint.B = bodies[i-1], e
			ecs.Add(w, e, joint)
			ecs.Append(w, part.Prefab, ecs.Linked{Entity: e})
		}
		binding.Bones = append(binding.Bones, name)
		binding.InverseBind = append(binding.InverseBind, geom.Translate(centre.Neg()))
		bodies = append(bodies, e)
		previous = centre
	}
	return part, binding, bodies
}

// Panel marks the bodies of a cape. On a figure that walks they touch nothing, which
// is cheap, and their hinges keep them off its back.
type Panel struct{}

// Drape returns what a panel and its joint become when the figure falls: a slab that
// is free to lie on the figure and the floor.
func Drape(j physics.Joint) (physics.Collider, physics.Dynamic, physics.Joint) {
	down := geom.AxisAngle(geom.Vec3{Z: 1}, -math.Pi/2) // takes the joint's axis along the cape
	j.Kind = physics.Ball
	j.Cone = 2
	j.Twist = physics.Limit{Min: -2.2, Max: 2.2}
	j.FrameA.Rotation = down
	j.FrameB.Rotation = down
	j.Friction = 0.02
	// The figure may come to lie on it, and would crush a lighter one into the floor.
	body := physics.Dynamic{Mass: 2, Damping: 2.5, SpinDamping: 4, Gyration: 0.2}
	return physics.Collider{Shape: collide.Box(geom.V3(0.25, 0.2, 0.015))}, body, j
}

// cape is skinned to the shoulders and to two hinged panels, which the air holds back.
func (t *tailor) cape(color geom.Vec3) []outfit.Part {
	panels, binding, bodies := strand{
		name: "cape", bone: figure.UpperChest,
		points: []geom.Vec3{geom.V3(0, 1.38, -0.16), geom.V3(0, 0.93, -0.22), geom.V3(0, 0.5, -0.3)},
		body:   physics.Dynamic{Mass: 0.3, Damping: 2.5, SpinDamping: 2, Gyration: 0.2},
		joint:  physics.Joint{Kind: physics.Hinge, Twist: physics.Limit{Min: -0.02, Max: 1}},
	}.part(t.w)
	ecs.AddMany(t.w, bodies, Panel{})

	rows := [...]struct {
		y, back, halfWidth, wrap float32
		weights                  [3]float32
	}{
		{1.512, -0.092, 0.075, 0.085, [3]float32{1}},
		{1.478, -0.122, 0.165, 0.085, [3]float32{1}},
		{1.39, -0.155, 0.205, 0.055, [3]float32{0.8, 0.2}},
		{1.24, -0.180, 0.225, 0.045, [3]float32{0.15, 0.85}},
		{1.08, -0.202, 0.245, 0.05, [3]float32{0, 0.9, 0.1}},
		{0.93, -0.225, 0.265, 0.06, [3]float32{0, 0.5, 0.5}},
		{0.72, -0.262, 0.295, 0.07, [3]float32{0, 0.1, 0.9}},
		{0.50, -0.300, 0.325, 0.08, [3]float32{0, 0, 1}},
	}
	const columns = 17
	s := newSolid(color)
	s.grid(len(rows), columns, false, func(row, column int) geom.Vec3 {
		r, across := rows[row], float32(2*column-columns+1)/(columns-1)
		for joint, weight := range r.weights {
			s.Influences = append(s.Influences, geom.Influence{Joint: uint32(joint), Weight: weight})
		}
		fold := float32(geom.Cos(4*math.Pi*across) * float32(0.003*float32(row)))
		return geom.V3(float32(r.halfWidth*across), r.y, r.back+float32(r.wrap*float32(across*across))+fold)
	})
	return []outfit.Part{panels, {Prefab: t.prefab("cape", s.MeshData), Attach: binding}}
}

// ballAndChain is dragged over the floor by the left ankle.
func (t *tailor) ballAndChain() []outfit.Part {
	const links, pitch, radius = 3, 0.13, 0.085
	ankle := figure.LeftFoot.Rest().Add(geom.V3(0, 0.045, 0))
	chain := strand{name: "chain", bone: figure.LeftShin, body: physics.Dynamic{Mass: 0.5, Damping: 1, SpinDamping: 4, Gyration: 0.08}}
	for i := range links + 1 {
		chain.points = append(chain.points, ankle.Add(geom.V3(0, 0, -0.065)).AddScaled(geom.V3(0, 0, -pitch), float32(i)))
	}
	chain.points = append(chain.points, chain.points[links].Add(geom.V3(0, 0, -2*radius)))
	bodies, binding, entities := chain.part(t.w)

	s := newSolid(iron)
	s.hoop(ankle, geom.V3(0.062, 0, 0), geom.V3(0, 0, 0.066), 0.013)
	s.bind(0)
	for i, e := range entities {
		shape := collide.Sphere(0.02)
		if from, to := chain.points[i], chain.points[i+1]; i < links {
			s.hoop(from.Lerp(to, 0.25), geom.V3(0, 0, 0.04), geom.V3(0, 0.018, 0), 0.007)
			s.hoop(from.Lerp(to, 0.75), geom.V3(0, 0, 0.04), geom.V3(0.018, 0, 0), 0.007)
		} else {
			s.ball(from.Lerp(to, 0.5), geom.V3(radius, radius, radius))
			shape = collide.Sphere(radius)
			ecs.Set(t.w, e, physics.Dynamic{Mass: 2, Damping: 4, SpinDamping: 4})
		}
		s.bind(i + 1)
		ecs.Add(t.w, e, physics.Collider{Shape: shape, Layers: 1, Ignore: ^FloorLayer})
	}
	return []outfit.Part{bodies, {Prefab: t.prefab("ball and chain", s.MeshData), Attach: binding}}
}
