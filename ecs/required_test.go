package ecs_test

import (
	"errors"
	"reflect"
	"testing"

	"github.com/weft/weft/ecs"
)

// needing requires what its parameter lists.
type needing[L interface{ list() []any }] struct{}

func (needing[L]) RequiredComponents() []any {
	var l L
	return l.list()
}

type (
	needsNil      struct{}
	needsPointer  struct{}
	needsTwice    struct{}
	needsRelation struct{}
	needsCleanup  struct{}
	needsPrefab   struct{}
	needsSlice    struct{}
	needsOff      struct{}
	needsExtent   struct{}
	needsEntity   struct{}
	needsPanic    struct{}
	needsFaulty   struct{}
	needsOddKinds struct{}
	misdeclared   struct{}
	needyLink     struct{ ecs.Relation }
)

func (needsNil) list() []any      { return []any{nil} }
func (needsPointer) list() []any  { return []any{&Value{}} }
func (needsTwice) list() []any    { return []any{Item{}, []Item{}} }
func (needsRelation) list() []any { return []any{Likes{}} }
func (needsCleanup) list() []any  { return []any{Handle{}} }
func (needsPrefab) list() []any   { return []any{ecs.Prefab{}} }
func (needsSlice) list() []any    { return []any{[]Value{{}}} }
func (needsOff) list() []any      { return []any{ecs.Off(Value{})} }
func (needsExtent) list() []any   { return []any{Extent{Max: 1}} }
func (needsEntity) list() []any   { return []any{Aim{At: 1}} }
func (needsPanic) list() []any    { panic(errors.ErrUnsupported) }
func (needsFaulty) list() []any   { return []any{Value{}, needing[needsOff]{}} }
func (needsOddKinds) list() []any { return []any{Extent{}, Tag{}, Aim{}, []Item{}, ecs.Name("odd")} }

func (misdeclared) RequiredComponents() []Value { return nil }
func (needyLink) RequiredComponents() []any     { return []any{Value{}} }

func TestBadRequirementsAreRefusedBeforeAnyHarm(t *testing.T) {
	for words, component := range map[string]any{
		"requires <nil>":                  needing[needsNil]{},
		"*ecs_test.Value: it is a point":  needing[needsPointer]{},
		"ecs_test.Item twice":             needing[needsTwice]{},
		"Likes, but a relation":           needing[needsRelation]{},
		"Handle, but copies":              needing[needsCleanup]{},
		"Prefab, but copies":              needing[needsPrefab]{},
		"Value, but lists a slice":        needing[needsSlice]{},
		"embed ecs.Enableable":            needing[needsOff]{},
		"starts at zero":                  needing[needsExtent]{},
		"Aim, but the default holds an":   needing[needsEntity]{},
		"method panicked: unsupported":    needing[needsPanic]{},
		"needsOff] as a component":        needing[needsFaulty]{},
		"as RequiredComponents() []any":   misdeclared{},
		"needyLink as a component: it re": needyLink{},
	} {
		w := newWorld(t)
		known := len(w.ComponentTypes())
		panics(t, func() { w.Spawn(component) }, words)
		panics(t, func() { ecs.NewCommands(w).Spawn(component) }, words)
		_, err := w.ComponentOf(reflect.TypeOf(component))
		says(t, err, words)
		same(t, [2]int{w.Len(), len(w.ComponentTypes())}, [2]int{0, known})
	}
}

func TestTagsChunkComponentsAndEmptyBuffersCanBeRequired(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		w.SpawnN(300, Value{})
		e := w.Spawn(Value{})
		ecs.Add(to, e, needing[needsOddKinds]{})
		ecs.AddAll(to, ecs.NewQuery[having[Value]](w), needing[needsOddKinds]{})
		ecs.NewArchetype[struct{ N needing[needsOddKinds] }](w).SpawnN(to, 99, struct{ N needing[needsOddKinds] }{})
		flush()
		same(t, []int{count[Extent](w), count[Tag](w), count[Aim](w), count[Item](w)}, []int{400, 400, 400, 400})
		same(t, get[ecs.Name](t, w, e), "odd")
	})
}

// inspection notes the armour of the frigates that it sees.
type inspection struct {
	ecs.Query
	Armour ecs.Read[Armour] `ecs:"present"`
	Cargo  ecs.ReadBuffer[Cargo]
	seen   []int
}

func (o *inspection) Observe(c ecs.Chunk) {
	for i, a := range o.Armour.Read(c) {
		o.seen = append(o.seen, a.N, len(o.Cargo.Read(c).At(i)))
	}
}

func TestObserversSeeATypeArriveWithItsDefaults(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		o := &inspection{}
		w.AddObserver("inspect", ecs.OnAdd[Frigate](), o)
		ecs.Add(to, w.Spawn(), Frigate{})
		flush()
		to.Spawn(Frigate{}, Armour{N: 1})
		flush()
		same(t, o.seen, []int{7, 2, 1, 2})
	})
}

// Rows arrive in a table that others leave in the same move.
func TestRemovingADefaultWhileAddingWhatRequiresIt(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		bare, whole := w.SpawnN(5, Value{}), w.SpawnN(9, Value{}, Boiler{}, Armour{N: 1})
		ecs.Apply(to, ecs.Change{Remove: []any{Armour{}}, Add: []any{Boiler{N: 3}}}, append(bare[:3:3], whole[:4]...)...)
		flush()
		for _, e := range bare[:3] {
			same(t, []int{get[Boiler](t, w, e).N, get[Armour](t, w, e).N, get[Steam](t, w, e).N}, []int{3, 2, 4})
		}
		for _, e := range whole[4:] {
			same(t, []int{get[Boiler](t, w, e).N, get[Armour](t, w, e).N}, []int{0, 1})
		}
		same(t, count[Armour](w), 8)
	})
}

func TestADefaultThatReplacesALostComponentCountsAsAdded(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		q := ecs.NewQuery[struct {
			ecs.Query
			_    ecs.Added[Steam]
			Lost ecs.Removed[Steam]
		}](w)
		e := w.Spawn(Steam{N: 1})
		same(t, q.AppendEntities(nil), []ecs.Entity{e})
		q.Advance()
		ecs.Apply(to, ecs.Change{Remove: []any{Steam{}}, Add: []any{Boiler{}}}, e)
		flush()
		same(t, [][]ecs.Entity{q.AppendEntities(nil), q.Lost.All()}, [][]ecs.Entity{{e}, {e}})
		same(t, get[Steam](t, w, e).N, 4)
	})
}
