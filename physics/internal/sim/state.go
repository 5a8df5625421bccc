package sim

import "slices"

// A State is everything that later steps depend on. It is plain data: numbers,
// indices and colliders. Nothing changes it, and it shares with other states of
// its world all that stood still in between. The zero value is an empty world.
//
// Checkpoints store it by the names of its fields, at every depth. One that is renamed
// needs the tag `scene:"was=…"`, and one that is added is zero in older files.
type State struct {
	Bodies   image[Body]
	Shapes   image[Shape]
	Joints   image[Joint]
	Awake    []int32
	Pairs    pairList
	Settings Settings
}

// Save returns the state after the last step.
func (w *World) Save() State {
	s := State{
		Bodies: w.bodies.save(), Shapes: w.shapes.save(), Joints: w.joints.save(),
		Awake: slices.Clone(w.awake), Settings: w.settings,
	}
	s.Pairs.copyFrom(&w.pairs)
	return s
}

// Restore makes w continue from s. It reports whether every body, shape and joint
// has kept its slot.
func (w *World) Restore(s *State) (sameSlots bool) {
	sameSlots = true
	var shapes, bodies []int32 // whose places are out of date
	w.shapes.restore(&s.Shapes, func(i int32, now, then *Shape) {
		if *now == *then {
			return
		}
		sameSlots = sameSlots && now.Def.ID == then.Def.ID
		if now.live && (now.Def != then.Def || now.motion != then.motion) {
			w.unlist(i, now)
		}
		if then.live {
			w.list(i, then, now)
			shapes = append(shapes, i)
		}
	})
	w.bodies.restore(&s.Bodies, func(i int32, now, then *Body) {
		sameSlots = sameSlots && now.Def.ID == then.Def.ID
		w.noteMotion(i, then.Def.Motion)
		if now.Pose != then.Pose || now.awake != then.awake || now.Centre != then.Centre || now.Def != then.Def {
			bodies = append(bodies, i)
		}
	})
	w.joints.restore(&s.Joints, func(_ int32, now, then *Joint) {
		sameSlots = sameSlots && now.Def.ID == then.Def.ID
		w.graph.stale = w.graph.stale || now.Live != then.Live || now.holds() != then.holds() || now.Def.A != then.Def.A || now.Def.B != then.Def.B ||
			now.Def.Collide != then.Def.Collide || now.snaps() != then.snaps()
	})
	w.awake = append(w.awake[:0], s.Awake...)
	w.settings = s.Settings
	w.pairs.copyFrom(&s.Pairs)
	w.dropResults()

	for _, i := range shapes {
		shape := w.Shape(i)
		w.trees[shape.motion].Set(i, shape.fat)
		w.settle(i)
		w.casting.move(i, shape)
	}
	for _, body := range bodies {
		if body >= w.BodySlots() {
			continue
		}
		w.halt(body)
	}
	for i := range w.trees {
		w.trees[i].Commit()
	}
	w.graph.update(w)
	w.casting.commit(w)
	return sameSlots
}
