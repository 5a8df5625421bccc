package sim

import (
	"sync"
	"sync/atomic"

	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/physics/internal/contact"
)

// refitsPerBuild is how often a tree is refitted before it is built afresh.
const refitsPerBuild = 30

// casting holds the solid shapes for the user's queries. The step has no use for
// it, so the moving ones are brought up to date only when somebody asks.
type casting struct {
	static, moving castTree
	behind         atomic.Bool // whether moving is
	catchingUp     sync.Mutex
}

// A castTree is a BVH over some of the shapes. They are added in the order of their
// indices, so that ties between hits do not depend on the tree's history.
type castTree struct {
	collide.World
	numbers []int32 // by shape: its number in the tree, or nowhere
	stale   bool    // whether shapes have come or gone
	moved   []int32 // besides those of the bodies that are awake
	listed  []bool  // by shape: whether it is in moved
	refits  int
}

func (c *casting) treeOf(s *Shape) *castTree {
	if s.motion == Static {
		return &c.static
	}
	return &c.moving
}

// restructure notes that s enters or leaves its tree.
func (c *casting) restructure(s *Shape) {
	if !s.Def.Sensor {
		c.treeOf(s).stale = true
	}
}

// move notes that a shape has moved.
func (c *casting) move(i int32, s *Shape) {
	if t := c.treeOf(s); !t.stale && !s.Def.Sensor && !t.listed[i] {
		t.listed[i] = true
		t.moved = append(t.moved, i)
	}
}

func (c *casting) moveBody(w *World, body int32) {
	for i := range w.ShapesOf(body) {
		c.move(i, w.Shape(i))
	}
}

// commit ends a round of changes.
func (c *casting) commit(w *World) {
	if c.static.stale {
		w.stats.StaticBuilds++
	}
	w.update(&c.static)
	c.behind.Store(c.moving.stale || len(c.moving.moved)+len(w.awake) > 0)
}

// Trees returns the static and the moving shapes, for queries. Between steps, any
// number of goroutines may call it at once.
func (w *World) Trees() [2]*collide.World {
	c := &w.casting
	if c.behind.Load() {
		c.catchingUp.Lock()
		if c.behind.Load() {
			for _, body := range w.awake {
				c.moveBody(w, body)
			}
			w.update(&c.moving)
			c.behind.Store(false)
		}
		c.catchingUp.Unlock()
	}
	return [...]*collide.World{&c.static.World, &c.moving.World}
}

func (w *World) update(t *castTree) {
	for _, i := range t.moved {
		t.listed[i] = false
		// A shape that has left the range of coordinates leaves the tree.
		t.stale = t.stale || t.numbers[i] == nowhere || t.Move(int(t.numbers[i]), w.transformOf(i)) != nil
	}
	switch {
	case t.stale:
		w.fill(t)
		fallthrough
	case len(t.moved) > 0 && t.refits == refitsPerBuild:
		t.Build()
		t.refits = 0
	case len(t.moved) > 0:
		t.Refit()
		t.refits++
	}
	t.stale, t.moved = false, t.moved[:0]
}

func (w *World) fill(t *castTree) {
	t.Reset()
	t.numbers, t.listed = resize(t.numbers, int(w.ShapeSlots())), resize(t.listed, int(w.ShapeSlots()))
	clear(t.listed)
	for i := range w.ShapeSlots() {
		s := w.Shape(i)
		t.numbers[i] = nowhere
		if !s.live || s.Def.Sensor || w.casting.treeOf(s) != t {
			continue
		}
		n, err := t.Add(collide.Body{Collider: s.Def.Collider, Transform: w.transformOf(i), Layers: s.Def.Layers, ID: s.Def.ID})
		if err == nil {
			t.numbers[i] = int32(n)
		}
	}
}

func (w *World) transformOf(shape int32) geom.TRS {
	s := w.Shape(shape)
	pose := w.poseOf(s)
	t := geom.TRS{Translation: pose.Position, Rotation: pose.Rotation, Scale: geom.V3(1, 1, 1)}
	if kind := w.places[shape].form.Kind; kind == contact.Mesh || kind == contact.Hull {
		t.Scale = s.Def.Scale
	}
	return t
}
