package main

import "github.com/weft/weft/ecs"

// The feedback loop. Each of these three runs only when its input has changed,
// and yet they never rest: the last one writes the first one's input.

type layOut struct {
	ecs.Query
	Widget ecs.Read[Widget]
	Layout ecs.Write[Layout]
	_      ecs.Changed[Widget]
}

func (l *layOut) Update() {
	for widget, layout := range ecs.Each2(l.Widget, l.Layout) {
		layout.Width = 8 * float64(len(widget.Label))
		layout.Passes++
	}
}

type measure struct {
	ecs.Query
	Layout ecs.Read[Layout]
	Rect   ecs.Write[Rect]
	_      ecs.Changed[Layout]
}

func (m *measure) Update() {
	for layout, rect := range ecs.Each2(m.Layout, m.Rect) {
		*rect = Rect{-layout.Width / 2, layout.Width / 2, layout.Passes}
	}
}

type store struct {
	ecs.Query
	Rect   ecs.Read[Rect]
	Widget ecs.Write[Widget]
	_      ecs.Changed[Rect]
}

func (s *store) Update() {
	for rect, widget := range ecs.Each2(s.Rect, s.Widget) {
		widget.Hit, widget.Passes = rect.Right-rect.Left, rect.Passes
	}
}

// mendedStore keeps its result in a component that layOut does not watch.
type mendedStore struct {
	ecs.Query
	Rect ecs.Read[Rect]
	Hit  ecs.Write[Hit]
	_    ecs.Changed[Rect]
}

func (s *mendedStore) Update() {
	for rect, hit := range ecs.Each2(s.Rect, s.Hit) {
		hit.Width = rect.Right - rect.Left
	}
}
