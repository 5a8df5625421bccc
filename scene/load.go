package scene

import (
	"errors"
	"fmt"
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/content"
)

// An Option changes how a scene or a checkpoint is loaded.
type Option struct{ apply func(*config) }

type config struct {
	catalog *catalog
	// sections is sorted. It is nil if no option has set it.
	sections []uint32
	anyLoss  bool
	losses   []string
	pool     *blob.Pool
	memory   int64
}

// Sections loads only the given sections, which may be none. [Instance.Load] adds others later.
func Sections(numbers ...uint32) Option {
	return Option{func(c *config) { c.sections = union(c.sections, numbers) }}
}

// union returns a sorted set that is not nil.
func union(a, b []uint32) []uint32 {
	all := append(append([]uint32{}, a...), b...)
	slices.Sort(all)
	return slices.Compact(all)
}

// AllowLoss loads a scene even though today's types cannot hold all its data.
// The paths say where that is allowed, as errors name the places: "Health.Max",
// all of "Health", the stored name of an unknown type, or the path of a system in which
// a checkpoint differs. With none it is allowed anywhere.
//
// A number becomes the nearest one that fits, an array is cut short, and anything
// else that does not fit is left out. [Instance.Losses] lists what was affected.
func AllowLoss(paths ...string) Option {
	return Option{func(c *config) {
		c.anyLoss = c.anyLoss || len(paths) == 0
		c.losses = append(c.losses, paths...)
	}}
}

// ShareBlobs keeps equal blobs once across all scenes that are loaded with the
// pool. The instances of one [Scene] share their blobs without it.
func ShareBlobs(pool *blob.Pool) Option { return Option{func(c *config) { c.pool = pool }} }

// MaxMemory sets about how many bytes loading may allocate before it gives up.
// The default is 16 MiB plus 256 times the size of the file. Types that have not
// changed since it was saved may take another 512 MiB plus 256 times its size.
func MaxMemory(bytes int64) Option { return Option{func(c *config) { c.memory = bytes }} }

// Load is [Open] followed by [Scene.Load].
func Load(path string, w *ecs.World, types Types, options ...Option) (*Instance, error) {
	s, err := Open(path)
	if err != nil {
		return nil, err
	}
	return s.Load(w, types, options...)
}

// Load adds a copy of the scene's entities to a world, with references and links
// among them remapped. It is a structural change. On an error nothing has changed,
// but see [Staged.Join] for one exception.
func (s *Scene) Load(w *ecs.World, types Types, options ...Option) (*Instance, error) {
	world := content.Of(w)
	world.Begin(loading)
	staged, err := s.stageWith(types, options, into(world))
	if err != nil {
		return nil, err
	}
	return staged.Join(w)
}

// loading is what messages call a load.
const loading = "loading a scene"

// Staged is entities that have been decoded, and wait in a world of their own for [Staged.Join].
type Staged struct {
	scene    *Scene
	config   config
	draft    *content.Draft
	losses   []string
	instance *Instance // that it continues, or nil
}

// Stage does the slow part of [Scene.Load], and all that the file can make fail.
// It touches no live world, so it can run on any goroutine.
func (s *Scene) Stage(types Types, options ...Option) (*Staged, error) {
	return s.stageWith(types, options, destination{})
}

func (s *Scene) stageWith(types Types, options []Option, to destination) (*Staged, error) {
	c, err := newConfig(types, options)
	if err != nil {
		return nil, failure(s.path, err)
	}
	return s.stage(c, c.sections, to)
}

func newConfig(types Types, options []Option) (c config, err error) {
	c.catalog, err = newCatalog(types)
	for _, o := range options {
		if o.apply != nil {
			o.apply(&c)
		}
	}
	return c, err
}

var errOvertaken = errors.New("the instance has been reloaded, or has one of these sections already; stage what it lacks again")

// Join moves the entities into a world by handing over whole chunks, and remaps
// their references. It is a structural change, and can be done once.
//
// RemapEntities methods are rehearsed on copies, and one that panics or changes the world
// is an error, after which nothing has changed. If it does so only after its rehearsal,
// the values that it answers for are zero, and the instance is returned with the error.
func (st *Staged) Join(w *ecs.World) (*Instance, error) {
	world := content.Of(w)
	world.Begin(loading)
	in := st.instance
	switch {
	case st.draft.Used():
		return nil, failure(st.scene.path, errors.New("these entities have joined a world already; stage the scene again for another copy"))
	case in == nil:
		in = &Instance{world: world, content: content.NewInstance(world, st.scene.index.outline), config: st.config}
		in.scene.Store(st.scene)
	case in.world != world:
		return nil, failure(st.scene.path, errors.New("these sections belong to an instance in another world"))
	}
	err := in.join(st)
	if !st.draft.Used() {
		return nil, err
	}
	return in, err
}

// outcome words the error, if any, of moving the entities into a world.
func (st *Staged) outcome(err error) error {
	switch {
	case err == nil:
		return nil
	case st.draft.Used():
		err = fmt.Errorf("%w; the entities are loaded, but the values that it was remapping are zero", err)
	}
	return failure(st.scene.path, err)
}
