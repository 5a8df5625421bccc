package scene

import (
	"slices"
	"sync/atomic"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/store"
)

// An Instance is one copy of a scene in a world. It is needed only to find,
// unload or reload the entities, and it keeps the scene's bytes in memory. Its
// methods, but for Stage, follow the same rules as those of the world.
//
// A reference to an entity whose section is not loaded is to a dead entity. When
// that section loads, the references in the instance's entities are mended, and
// the links between the sections are made.
type Instance struct {
	world    *ecs.World
	config   config
	scene    atomic.Pointer[Scene]
	handles  handles
	sections []uint32 // those loaded, sorted
	losses   []string
}

func (in *Instance) has(section uint32) bool { return among(in.sections, section) }

// Entities returns those of the instance's entities that are alive, in the order of the scene.
func (in *Instance) Entities() []ecs.Entity { return in.living(in.sections) }

func (in *Instance) living(sections []uint32) (entities []ecs.Entity) {
	for _, t := range in.scene.Load().tablesIn(sections) {
		entities = slices.Grow(entities, t.Rows)
		for id := t.First; id < t.First+t.Rows; id++ {
			if e := in.handles.at(id); in.lives(e) {
				entities = append(entities, e)
			}
		}
	}
	return entities
}

func (in *Instance) lives(e ecs.Entity) bool {
	t := coreOf(in.world).Store.Find(e).Table
	return t != nil && !t.Has(store.Lingering)
}

// Find returns the first living entity that has the [ecs.Name] in the scene.
// It takes time in proportion to the number of names.
func (in *Instance) Find(name string) (ecs.Entity, bool) {
	for id, stored := range in.scene.Load().file.Names {
		if string(stored) == name && in.lives(in.handles.at(id)) {
			return in.handles.at(id), true
		}
	}
	return 0, false
}

// Sections returns the sections that are loaded, in ascending order.
func (in *Instance) Sections() []uint32 { return slices.Clone(in.sections) }

// Losses describes the stored data that was left out or altered on loading:
// fields that have been removed, and whatever [AllowLoss] let through.
func (in *Instance) Losses() []string { return slices.Clone(in.losses) }

// Load loads those of the sections that are not loaded: with none given, all that are missing.
func (in *Instance) Load(sections ...uint32) error {
	if len(sections) == 0 {
		sections = in.scene.Load().sections()
	}
	staged, err := in.scene.Load().stage(in.config, slices.DeleteFunc(union(sections, nil), in.has))
	if err != nil {
		return err
	}
	coreOf(in.world).Begin("scene.Instance.Load")
	in.graft(staged)
	return nil
}

// Stage is [Scene.Stage] for more sections of this instance. It can run on any goroutine.
func (in *Instance) Stage(sections ...uint32) (*Staged, error) {
	staged, err := in.scene.Load().stage(in.config, union(sections, nil))
	if err != nil {
		return nil, err
	}
	staged.instance = in
	return staged, nil
}

// Unload destroys the entities of the given sections, or with none given, of all.
// As with [ecs.World.Destroy], linked groups and the sources of cascading links go too.
func (in *Instance) Unload(sections ...uint32) {
	coreOf(in.world).Begin("scene.Instance.Unload")
	if len(sections) == 0 {
		sections = in.sections
	}
	sections = union(sections, nil)
	doomed := in.living(sections)
	in.sections = slices.DeleteFunc(in.sections, func(n uint32) bool { return among(sections, n) })
	in.world.Destroy(doomed...)
}
