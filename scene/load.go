package scene

import (
	"errors"
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene/internal/format"
)

// An Option changes how a scene is loaded.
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

func among(sorted []uint32, n uint32) bool {
	_, ok := slices.BinarySearch(sorted, n)
	return ok
}

// AllowLoss loads a scene even though today's types cannot hold all its data.
// The paths say where that is allowed, as errors name the places: "Health.Max",
// all of "Health", or the stored name of an unknown type. With none it is allowed anywhere.
//
// A number becomes the nearest one that fits, an array is cut short, and anything
// else that does not fit is left out. [Instance.Losses] lists what was affected.
func AllowLoss(paths ...string) Option {
	return Option{func(c *config) { c.anyLoss, c.losses = c.anyLoss || len(paths) == 0, append(c.losses, paths...) }}
}

// ShareBlobs keeps equal blobs once across all scenes that are loaded with the
// pool. The instances of one [Scene] share their blobs without it.
func ShareBlobs(pool *blob.Pool) Option { return Option{func(c *config) { c.pool = pool }} }

// MaxMemory sets about how many bytes loading may allocate before it gives up.
// The default is 16 MiB plus 256 times the size of the file.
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
// among them remapped. It is a structural change. On an error nothing has changed.
func (s *Scene) Load(w *ecs.World, types Types, options ...Option) (*Instance, error) {
	staged, err := s.Stage(types, options...)
	if err != nil {
		return nil, err
	}
	return staged.Join(w)
}

// Staged is entities that have been decoded, and wait in a world of their own for [Staged.Join].
type Staged struct {
	scene    *Scene
	config   config
	world    *ecs.World // nil once joined
	sections []uint32
	outside  []int // the ids in other sections that it refers to, sorted
	losses   []string
	instance *Instance // that it continues, or nil
}

// Stage does the slow part of [Scene.Load], and all that can fail. It touches no
// live world, so it can run on any goroutine.
func (s *Scene) Stage(types Types, options ...Option) (*Staged, error) {
	catalog, err := newCatalog(types)
	if err != nil {
		return nil, failure(s.path, err)
	}
	c := config{catalog: catalog}
	for _, o := range options {
		if o.apply != nil {
			o.apply(&c)
		}
	}
	return s.stage(c, c.sections)
}

// Join moves the entities into a world by handing over whole chunks, and remaps
// their references. It is a structural change, and can be done once.
func (st *Staged) Join(w *ecs.World) (*Instance, error) {
	coreOf(w).Begin("loading a scene")
	in := st.instance
	switch {
	case st.world == nil:
		return nil, failure(st.scene.path, errors.New("these entities have joined a world already; stage the scene again for another copy"))
	case in == nil:
		in = &Instance{world: w, config: st.config, handles: handles{table: &coreOf(w).Store.Entities}}
		in.scene.Store(st.scene)
	case in.world != w:
		return nil, failure(st.scene.path, errors.New("these sections belong to an instance in another world"))
	case in.scene.Load() != st.scene || slices.ContainsFunc(st.sections, in.has):
		return nil, failure(st.scene.path, errors.New("the instance has been reloaded, or has one of these sections already; stage what it lacks again"))
	}
	in.graft(st)
	return in, nil
}

// tablesIn returns the tables of a scene that are in the sections, which are sorted.
func (s *Scene) tablesIn(sections []uint32) (tables []*format.Table) {
	for i := range s.file.Tables {
		t := &s.file.Tables[i]
		if among(sections, t.Section()) {
			tables = append(tables, t)
		}
	}
	return tables
}
