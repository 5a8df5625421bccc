package scene

import (
	"slices"
	"sync/atomic"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/internal/engine/misuse"
)

// An Instance is one copy of a scene in a world. It is needed only to find,
// unload or reload the entities, and it keeps the scene's bytes in memory. Its
// methods, but for Stage, follow the same rules as those of the world.
//
// A reference to an entity whose section is not loaded is to a dead entity. When
// that section loads, the references in the instance's entities are mended, and
// the links between the sections are made.
//
// An instance has nothing loaded once its world has been reset, merged into another,
// or restored to before its first load. While the world is restored to between that
// and the instance's last change, its methods return an error if they can, and otherwise panic.
type Instance struct {
	world   *content.World
	content *content.Instance
	config  config
	scene   atomic.Pointer[Scene]
	losses  []string
}

func (in *Instance) check() error {
	if err := in.content.Check(); err != nil {
		return failure(in.scene.Load().path, err)
	}
	return nil
}

// begin starts a structural change that can return an error.
func (in *Instance) begin(op string) error {
	in.world.Begin(op)
	return in.check()
}

// checked is check for the methods that return no error.
func (in *Instance) checked(method string) *content.Instance {
	if err := in.content.Check(); err != nil {
		misuse.Panic("scene.Instance."+method, "%w", err)
	}
	return in.content
}

// Entities returns those of the instance's entities that are alive, in the order of the scene.
func (in *Instance) Entities() []ecs.Entity { return in.checked("Entities").Entities() }

// Find returns the first living entity that has the [ecs.Name] in the scene.
func (in *Instance) Find(name string) (e ecs.Entity, found bool) {
	entities := in.checked("Find")
	in.scene.Load().named(name, func(id int) bool {
		e, found = entities.Entity(id)
		return !found
	})
	return e, found
}

// Sections returns the sections that are loaded, in ascending order.
func (in *Instance) Sections() []uint32 { return in.checked("Sections").Sections() }

// Losses describes the stored data that was left out or altered on loading:
// fields that have been removed, and whatever [AllowLoss] let through.
func (in *Instance) Losses() []string { return slices.Clone(in.losses) }

func (in *Instance) noteLosses(st *Staged) {
	in.losses = slices.Compact(slices.Sorted(slices.Values(append(in.losses, st.losses...))))
}

// Load loads those of the sections that are not loaded: with none given, all that are missing.
func (in *Instance) Load(sections ...uint32) error {
	if err := in.begin("scene.Instance.Load"); err != nil {
		return err
	}
	s := in.scene.Load()
	if len(sections) == 0 {
		sections = s.index.outline.Sections()
	}
	staged, err := s.stage(in.config, slices.DeleteFunc(union(sections, nil), in.content.Has), into(in.world))
	if err != nil {
		return err
	}
	return in.join(staged)
}

// Stage is [Scene.Stage] for more sections of this instance. It can run on any goroutine.
func (in *Instance) Stage(sections ...uint32) (*Staged, error) {
	staged, err := in.scene.Load().stage(in.config, union(sections, nil), destination{hugePages: in.world.HugePages()})
	if err != nil {
		return nil, err
	}
	staged.instance = in
	return staged, nil
}

func (in *Instance) join(st *Staged) error {
	if err := in.check(); err != nil {
		return err
	}
	if in.scene.Load() != st.scene || slices.ContainsFunc(st.draft.Sections(), in.content.Has) {
		return failure(st.scene.path, errOvertaken)
	}
	return st.outcome(in.content.Join(st.draft, func() { in.noteLosses(st) }))
}

// Unload destroys the entities of the given sections, or with none given, of all.
// As with [ecs.World.Destroy], linked groups and the sources of cascading links go too.
func (in *Instance) Unload(sections ...uint32) {
	in.world.Begin("scene.Instance.Unload")
	entities := in.checked("Unload")
	if len(sections) == 0 {
		sections = entities.Sections()
	}
	entities.Unload(union(sections, nil))
}
