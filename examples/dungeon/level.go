package main

import (
	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/transform"
)

// The level runs along z. From the side:
//
//	                        |       O <- the log swings across
//	          crossbow    door             vase
//	hero     ______x________________________v___
//	_o____,-'                                   `--..___ exit
const landing = 1 // the height of the upper floor

// route is the way that the hero goes, on the map.
var route = []geom.Vec3{{Z: 8}, {Z: 14}, {X: 1, Z: 17}, {X: 1, Z: 26}}

var vasePlace = geom.V3(-0.3, landing+1.3, 18)

// The triggers and the target are known by these tags.
type (
	Crossbow struct{}
	Vase     struct{}
	Exit     struct{}
)

// A Tripwire lets go of a log by removing the joint that holds it up.
type Tripwire struct{ Catch ecs.Entity }

// masonry collects the triangles of blocks.
type masonry struct {
	vertices []geom.Vec3
	indices  []uint32
}

// block adds one that stands on the ground, or on the landing. Its top may slope along z.
func (m *masonry) block(x0, x1, z0, z1, bottom, top0, top1 float32) {
	for _, i := range [...]uint32{0, 3, 1, 0, 2, 3, 4, 7, 6, 4, 5, 7, 0, 5, 4, 0, 1, 5, 2, 7, 3, 2, 6, 7, 0, 6, 2, 0, 4, 6, 1, 7, 5, 1, 3, 7} {
		m.indices = append(m.indices, uint32(len(m.vertices))+i)
	}
	m.vertices = append(m.vertices,
		geom.V3(x0, bottom, z0), geom.V3(x1, bottom, z0), geom.V3(x0, top0, z0), geom.V3(x1, top0, z0),
		geom.V3(x0, bottom, z1), geom.V3(x1, bottom, z1), geom.V3(x0, top1, z1), geom.V3(x1, top1, z1))
}

func buildLevel(w *ecs.World) error {
	var m masonry
	m.block(-8, 8, -2, 28, -1, 0, 0)
	for i := range 5 { // the stairs
		z, top := 3+float32(i)/4, landing*float32(i+1)/5
		m.block(-2, 2, z, z+0.25, 0, top, top)
	}
	m.block(-8, 8, 4.25, 20, 0, landing, landing)
	m.block(-8, 8, 20, 23, 0, landing, 0)      // the ramp
	m.block(-8, -0.6, 10, 10.3, landing, 4, 4) // the wall, around a doorway
	m.block(0.6, 8, 10, 10.3, landing, 4, 4)
	m.block(-0.6, 0.6, 10, 10.3, 3.1, 4, 4)
	m.block(-0.5, -0.1, 17.8, 18.2, landing, 2, 2) // the vase's plinth
	mesh, err := collide.BakeMesh(m.vertices, m.indices)
	if err != nil {
		return err
	}
	w.Spawn(ecs.Name("level"), transform.At(0, 0, 0), physics.Collider{Shape: mesh})

	var outline []geom.Vec3
	for i := range 8 {
		turn := geom.AxisAngle(geom.Vec3{Y: 1}, float32(i)*0.7854)
		outline = append(outline, turn.Rotate(geom.V3(0.1, -0.3, 0)), turn.Rotate(geom.V3(0.2, 0, 0)), turn.Rotate(geom.V3(0.08, 0.3, 0)))
	}
	vase, err := collide.Hull(outline)
	if err != nil {
		return err
	}
	w.Spawn(ecs.Name("vase"), Vase{}, transform.Local{TRS: geom.At(vasePlace)}, transform.World{}, transform.Interpolated{},
		physics.Collider{Shape: vase}, physics.Dynamic{Mass: 3}, physics.Monitor{})

	// The log hangs from a point over the path, and is caught up to one side.
	pivot := geom.V3(0, 5.2, 13)
	log := w.Spawn(ecs.Name("log"), transform.At(3, pivot.Y, pivot.Z), transform.World{}, transform.Interpolated{},
		physics.Collider{Shape: collide.Box(geom.V3(0.25, 0.25, 1.2))}, physics.Dynamic{Mass: 80, Damping: 0.3})
	w.Spawn(physics.Joint{
		Kind: physics.Hinge, B: log,
		FrameA: physics.Frame{Position: pivot, Rotation: alongZ}, FrameB: physics.Frame{Position: geom.Vec3{X: -3}, Rotation: alongZ},
	})
	catch := w.Spawn(physics.Joint{B: log, FrameA: physics.Frame{Position: pivot.Add(geom.Vec3{X: 3})}})

	trigger := func(role any, y, z, width float32) {
		shape := collide.Box(geom.V3(width/2, 0.1, 0.1))
		w.Spawn(role, transform.At(0, y, z), physics.Collider{Shape: shape, Ignore: ^heroLayer}, physics.Trigger{})
	}
	trigger(Crossbow{}, landing+0.5, 7, 0.5)
	trigger(Tripwire{catch}, landing+0.5, 11, 16)
	trigger(Exit{}, 0.5, 25, 16)
	return nil
}

// alongZ turns the axis of a joint from x to z.
var alongZ = geom.Between(geom.Vec3{X: 1}, geom.Vec3{Z: 1})
