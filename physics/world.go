package physics

import (
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/sim"
)

// Settings apply to all bodies. They may be changed between steps.
type Settings struct {
	// Gravity is at first 9.81 m/s² down the y axis.
	Gravity geom.Vec3
	// Substeps is how many parts a step is cut into, from 1 to 64; at first 6.
	// Twice as many cost twice as much, and make contacts and joints four times as stiff.
	Substeps int
	// SleepSpeed is the speed below which bodies fall asleep after half a second;
	// at first 0.05 m/s. At zero they never do.
	SleepSpeed float32
}

// Stats are counts of what the world holds, and of what its last step did.
type Stats struct {
	Bodies, Joints int
	// Awake is the dynamic bodies that were simulated, in Islands groups that did
	// not touch each other, with Contacts areas of contact.
	Awake, Islands, Contacts int
	// StaticBuilds counts the times that the static bodies' BVH has been built.
	StaticBuilds int
}

// A World is the resource that holds the simulation. Its queries see the bodies
// as the last step left them, and any number of jobs may make them at once
// through an [ecs.ReadRes].
type World struct {
	Settings

	added                  bool // AddSystems has been called
	sim                    sim.World
	bodies, shapes, joints index // their numbers in sim
	lineage                lineage
	// unwired means that a joint may have been left out, which a change of bodies may mend.
	unwired bool
	// shoves are what the characters have left for the next step.
	shoves []shove
	// lastRead has each joint's component as sim was given it, or zero. It only saves work.
	lastRead []Joint
	// swept is the sum of the order versions at which bodies and joints were last
	// checked for having gone, or zero if they are due.
	swept ecs.Version
}

// AddSystems adds the system that steps the simulation to g, which should have a
// fixed step of about 1/60 s. It sets the [Settings] of the [World] resource to
// their defaults, so change them afterwards.
//
// Add it after the systems that move kinematic bodies and bones, which are best
// in g too, and before those of package transform.
func AddSystems(g *ecs.Group) *ecs.System {
	w := ecs.Resource[World](g.World())
	w.Settings = Settings{Gravity: geom.Vec3{Y: -9.81}, Substeps: 6, SleepSpeed: 0.05}
	w.added = true
	w.ResetState()
	return g.AddSystem("physics", &step{}, &moveControllers{})
}

// Stats returns the counts.
func (w *World) Stats() Stats { return Stats(w.sim.Stats()) }

// savedWorld is stored in checkpoints by the names of its fields, at every depth.
type savedWorld struct {
	settings       Settings
	added, unwired bool
	shoves         []shove
	state          sim.State
}

// SaveState is called by [ecs.World.Snapshot].
func (w *World) SaveState() any {
	return &savedWorld{w.Settings, w.added, w.unwired, slices.Clone(w.shoves), w.sim.Save()}
}

// RestoreState is called by [ecs.World.Restore].
func (w *World) RestoreState(state any) {
	saved := state.(*savedWorld)
	// A restore does not take the system away, so it must not take its settings.
	if saved.added || !w.added {
		w.Settings = saved.settings
	}
	w.unwired = saved.unwired
	w.shoves = append(w.shoves[:0], saved.shoves...)
	w.restore(&saved.state)
}

// ResetState is called by [ecs.World.Reset]. It keeps the settings.
func (w *World) ResetState() {
	w.unwired, w.shoves = false, w.shoves[:0]
	w.restore(&sim.State{})
}

func (w *World) restore(state *sim.State) {
	w.lastRead, w.swept = w.lastRead[:0], 0
	w.lineage.restored = true
	if sameSlots := w.sim.Restore(state); sameSlots {
		return
	}
	clear(w.bodies)
	clear(w.shapes)
	clear(w.joints)
	for i := range w.sim.ShapeSlots() {
		if id := w.sim.Shape(i).Def.ID; id != 0 {
			w.shapes.set(ecs.Entity(id), i)
		}
	}
	for i := range w.sim.BodySlots() {
		if id := w.sim.Body(i).Def.ID; id != 0 {
			w.bodies.set(ecs.Entity(id), i)
		}
	}
	for i := range w.sim.JointSlots() {
		if id := w.sim.Joint(i).Def.ID; id != 0 {
			w.joints.set(ecs.Entity(id), i)
		}
	}
}
