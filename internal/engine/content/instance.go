package content

import (
	"errors"
	"maps"
	"slices"

	"github.com/weft/weft/internal/engine/store"
)

// An Instance is one copy of stored entities in a world, loaded a section at a time.
//
// Snapshots do not include it, so it has to notice when the world is rewound. It puts a
// store.Mark in the world's history at each change. If the world has gone back to before the
// first load, or has been reset, the instance is absent: it has no entities, and may load
// again. If the world has gone back only part of the way, nothing says which handles are still
// the instance's, and Check returns ErrRewound.
type Instance struct {
	world   *World
	outline *Outline
	handles handles
	loaded  map[uint32]bool
	rows    int // in the loaded sections
	// referrers is nil until there is a need for it. backlog counts the rows loaded since its last update.
	referrers *referrers
	backlog   int

	latest store.Mark
	births []store.Mark // its first load, and each one that it made while absent
}

// ErrRewound is why an instance refuses every call.
var ErrRewound = errors.New("the world has been restored to a snapshot from before this instance last loaded, unloaded or reloaded; " +
	"restore a later one, or load the scene again")

// NewInstance returns an instance with nothing loaded.
func NewInstance(w *World, o *Outline) *Instance { return &Instance{world: w, outline: o} }

// Check returns ErrRewound or nil. The other methods may be called only if it is nil.
func (in *Instance) Check() error {
	if !in.present() && slices.ContainsFunc(in.births, in.world.store().Happened) {
		return ErrRewound
	}
	return nil
}

func (in *Instance) present() bool { return in.world.store().Happened(in.latest) }

// mark is called ahead of every change. An instance that is absent starts afresh.
func (in *Instance) mark() {
	absent := !in.present()
	in.latest = in.world.store().Mark()
	if absent {
		in.births = append(in.births, in.latest)
		in.restart(handles{count: in.outline.entities()})
	}
}

// restart leaves the instance with the given handles, and nothing loaded.
func (in *Instance) restart(h handles) {
	in.handles = h
	in.loaded = map[uint32]bool{}
	in.rows = 0
	in.referrers = nil
}

// Has reports whether a section is loaded.
func (in *Instance) Has(section uint32) bool { return in.loaded[section] && in.present() }

// Sections returns the loaded sections, in ascending order.
func (in *Instance) Sections() []uint32 {
	if !in.present() {
		return nil
	}
	return slices.Sorted(maps.Keys(in.loaded))
}

// Entity returns the handle of an id, if that entity is alive.
func (in *Instance) Entity(id int) (Entity, bool) {
	if e := in.handles.at(id); in.present() && in.world.Lives(e) {
		return e, true
	}
	return 0, false
}

// Entities returns the living entities, in the order of their ids.
func (in *Instance) Entities() []Entity { return in.living(in.outline.Spans(in.Sections())) }

func (in *Instance) living(spans []int) (entities []Entity) {
	for _, i := range spans {
		s := in.outline.spans[i]
		entities = slices.Grow(entities, s.Rows)
		for id := s.First; id < s.First+s.Rows; id++ {
			if e := in.handles.at(id); in.world.Lives(e) {
				entities = append(entities, e)
			}
		}
	}
	return entities
}

// Unload destroys the entities of some distinct sections. World.Begin comes first.
func (in *Instance) Unload(sections []uint32) {
	sections = slices.DeleteFunc(slices.Clone(sections), func(n uint32) bool { return !in.Has(n) })
	if len(sections) == 0 {
		return
	}
	in.mark()
	spans := in.outline.Spans(sections)
	for _, n := range sections {
		delete(in.loaded, n)
	}
	in.rows -= in.rowsOf(spans)
	core, doomed := in.world.core(), in.living(spans)
	if len(doomed) == 0 {
		return
	}
	known := in.referrers.knownLinks()
	core.Editor().Destroy(core.Select("Unload", nil, doomed))
	in.referrers.stillKnown(known)
	core.End()
}

func (in *Instance) rowsOf(spans []int) (rows int) {
	for _, i := range spans {
		rows += in.outline.spans[i].Rows
	}
	return rows
}
