package store_test

import (
	"reflect"
	"runtime"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/store"
)

type Entity = store.Entity

// Each of these begins with its value.
type (
	Plain   struct{ V uint64 }
	Wide    struct{ V, _, _, _, _, _, _, _ uint64 }
	Pointed struct {
		V uint64
		_ string
	}
	Flag struct {
		ecs.Enableable
		V uint64
	}
	Score struct {
		ecs.Tracked
		V uint64
	}
	Team struct {
		ecs.Shared
		V uint64
	}
)

func newStore() *store.Store {
	_, file, _, _ := runtime.Caller(0)
	return store.New(store.Vocabulary{
		Enableable: reflect.TypeFor[ecs.Enableable](), Shared: reflect.TypeFor[ecs.Shared](), Element: reflect.TypeFor[ecs.Element](),
		PerChunk: reflect.TypeFor[ecs.PerChunk](), Cleanup: reflect.TypeFor[ecs.Cleanup](), Tracked: reflect.TypeFor[ecs.Tracked](),
		Relation: reflect.TypeFor[ecs.Relation](), Prefab: reflect.TypeFor[ecs.Prefab](), Inactive: reflect.TypeFor[ecs.Inactive](),
		Destroyed: reflect.TypeFor[ecs.Destroyed](), Linked: reflect.TypeFor[ecs.Linked](), Name: reflect.TypeFor[ecs.Name](),
		LoopFile: file,
	}, false)
}

// loop locks the structure around its body as an iterator does, with no defer.
func loop(s *store.Store, body func()) {
	locked := s.Guard.Lock(new("rockets"))
	body()
	s.Guard.Unlock(locked)
}

func typeOf[T any](s *store.Store) *store.Type { return s.Types.Of(reflect.TypeFor[T]()) }

func teamTable(s *store.Store, from *store.Table, team uint64) *store.Table {
	return s.WithValue(from, s.Intern(typeOf[Team](s), mem.Of(&Team{V: team})))
}

func valueAt(at store.Place, t *store.Type) *uint64 {
	return mem.As[uint64](at.Table.Column(t).Value(at.Chunk, at.Row))
}

func create(s *store.Store, t *store.Table, n int) (entities []Entity) {
	for len(entities) < n {
		entities = append(entities, s.Create(t, n-len(entities)).Entities()...)
	}
	s.Settle()
	return entities
}

func destroy(s *store.Store, entities ...Entity) {
	b := s.NewBatch()
	b.Select(entities)
	b.Apply()
	s.Settle()
}

func check(t *testing.T, s *store.Store) {
	t.Helper()
	if err := s.Check(); err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, s *store.Store, prev *store.Snapshot) *store.Snapshot {
	t.Helper()
	snap, err := s.Save(prev)
	if err != nil {
		t.Fatal(err)
	}
	return snap
}

// inOrder returns the entities as a loop would meet them.
func inOrder(s *store.Store) (entities []Entity) {
	for _, t := range s.Tables {
		for i := range t.Chunks {
			entities = append(entities, t.Chunks[i].Entities()...)
		}
	}
	return entities
}
