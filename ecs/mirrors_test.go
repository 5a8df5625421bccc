package ecs_test

import (
	"fmt"
	"maps"
	"slices"

	"github.com/weft/weft/ecs"
)

// Mirrors keep copies of the world from nothing but what change filters and
// observers tell them. If one is ever wrong, a change was missed or told twice.

// entityMirror follows a tracked T on the entities that also match the terms in N.
type entityMirror[T comparable, N any] struct {
	ecs.Query
	Terms   N
	Value   ecs.Read[T]
	Has     ecs.Lookup[T]
	Removed ecs.Removed[T]
	Added   struct {
		ecs.Query
		Terms N
		_     ecs.Added[T]
	}
	Changed struct {
		ecs.Query
		Terms N
		Value ecs.Read[T]
		_     ecs.ChangedEntity[T]
	}

	values map[ecs.Entity]T
	mirrorRun
}

// mirrorRun has the controls and the result of a mirror's run.
type mirrorRun struct {
	trips bool // it panics once it has looked, and before it has learnt anything
	news  int
}

func (m *mirrorRun) run() *mirrorRun { return m }

func (m *entityMirror[T, N]) Update() error {
	added, changed := m.Added.AppendEntities(nil), m.Changed.AppendEntities(nil)
	if m.trips {
		panic("tripped")
	}
	m.news = len(m.Removed.All()) + len(added) + len(changed)
	if m.values == nil {
		m.values = map[ecs.Entity]T{}
	}
	for _, e := range m.Removed.All() {
		delete(m.values, e)
	}
	for _, e := range added {
		if _, known := m.values[e]; known {
			return fmt.Errorf("%T: %v was Added twice", m, e)
		}
		m.values[e] = *new(T)
	}
	for _, e := range changed {
		if _, known := m.values[e]; !known {
			return fmt.Errorf("%T: %v changed, but was never Added", m, e)
		}
		m.values[e], _ = m.Value.Get(e)
	}
	return m.compare()
}

func (m *entityMirror[T, N]) compare() error {
	for e := range m.values {
		if !m.Has.Has(e) {
			return fmt.Errorf("%T: %v is a ghost", m, e)
		}
	}
	for c := range m.Chunks() {
		for i, e := range c.Entities() {
			if got, known := m.values[e]; !known || got != m.Value.Read(c)[i] {
				return fmt.Errorf("%T: %v has %v, and the mirror %v (known: %v)", m, e, m.Value.Read(c)[i], got, known)
			}
		}
	}
	return nil
}

func (m *entityMirror[T, N]) memory() *map[ecs.Entity]T { return &m.values }

// chunkMirror follows Value by chunk.
type chunkMirror struct {
	ecs.Query
	Terms   narrow
	Value   ecs.Read[Value]
	Changed struct {
		ecs.Query
		Terms narrow
		Value ecs.Read[Value]
		_     ecs.Changed[Value]
	}

	values map[ecs.Entity]Value
	mirrorRun
}

func (m *chunkMirror) Update() error {
	changed := m.Changed.AppendEntities(nil)
	if m.trips {
		panic("tripped")
	}
	m.news = len(changed)
	if m.values == nil {
		m.values = map[ecs.Entity]Value{}
	}
	for _, e := range changed {
		m.values[e], _ = m.Value.Get(e)
	}
	maps.DeleteFunc(m.values, func(e ecs.Entity, _ Value) bool { return !m.Contains(e) })
	for c := range m.Chunks() {
		for i, e := range c.Entities() {
			if got, known := m.values[e]; !known || got != m.Value.Read(c)[i] {
				return fmt.Errorf("%v has %v, and the mirror by chunk %v (known: %v)", e, m.Value.Read(c)[i], got, known)
			}
		}
	}
	return nil
}

func (m *chunkMirror) memory() *map[ecs.Entity]Value { return &m.values }

// The terms of mirrors.
type (
	wide struct {
		_ ecs.With[ecs.Prefab]   `ecs:"optional"`
		_ ecs.With[ecs.Inactive] `ecs:"optional"`
	}
	unlisted struct {
		Wide wide
		_    ecs.Without[Roll]
	}
	narrow struct {
		_ ecs.With[Shield]
		_ ecs.Without[Tag]
		_ ecs.Without[Frozen]
	}
)

// keeper makes a map part of the simulation.
type keeper[V any] struct{ kept *map[ecs.Entity]V }

func (*keeper[V]) Update()          {}
func (k *keeper[V]) SaveState() any { return maps.Clone(*k.kept) }
func (k *keeper[V]) ResetState()    { *k.kept = map[ecs.Entity]V{} }

func (k *keeper[V]) RestoreState(state any) {
	saved, _ := state.(map[ecs.Entity]V)
	*k.kept = maps.Clone(saved)
}

// A census is the set of entities that a pair of observers has seen enter and not leave.
type census struct {
	name    string
	members map[ecs.Entity]bool
	counts  func(ecs.Entity) bool
}

type teller[F any] struct {
	ecs.Query
	Terms F
	tell  func(ecs.Chunk)
}

func (t *teller[F]) Observe(c ecs.Chunk) { t.tell(c) }

// newCensus adds a pair of observers that have the fields of F.
func newCensus[F any](w *ecs.World, enter, leave ecs.Trigger, presents bool, counts func(ecs.Entity) bool) *census {
	c := &census{fmt.Sprintf("census of %T (presents: %v)", *new(F), presents), map[ecs.Entity]bool{}, counts}
	for i, trigger := range []ecs.Trigger{enter, leave} {
		enters := i == 0
		w.AddObserver(c.name, trigger, &teller[F]{tell: func(chunk ecs.Chunk) {
			for _, e := range chunk.Entities() {
				if c.members[e] == enters {
					panic(fmt.Sprintf("%s: told twice of %v (enters: %v)", c.name, e, enters))
				}
				c.members[e] = true
				if !enters {
					delete(c.members, e)
				}
			}
		}}).SetPresentation(presents)
	}
	if !presents {
		w.AddObserver("keeper", ecs.OnAdd[Lost](), &keeper[bool]{&c.members})
	}
	return c
}

func (*keeper[V]) Observe(ecs.Chunk) {}

// componentCensus counts the entities that have a T, prefabs aside.
func componentCensus[T, F any](w *ecs.World, presents bool) *census {
	counts := func(e ecs.Entity) bool { return ecs.Has[T](w, e) && !ecs.Has[ecs.Prefab](w, e) }
	return newCensus[F](w, ecs.OnAdd[T](), ecs.OnRemove[T](), presents, counts)
}

func (c *census) compare(t failer, entities []ecs.Entity) {
	want := 0
	for _, e := range entities {
		if c.counts(e) != c.members[e] {
			t.Fatalf("%s: has %v: %v", c.name, e, c.members[e])
		}
		if c.counts(e) {
			want++
		}
	}
	if len(c.members) != want {
		t.Fatalf("%s: has %d ghosts", c.name, len(c.members)-want)
	}
}

// undertaker notes what entities have as they lose their Value.
type undertaker struct {
	ecs.Query
	Serial ecs.Read[Serial]
	Value  ecs.Read[Value]
	Score  ecs.Read[Score]      `ecs:"optional"`
	Shield ecs.Read[Shield]     `ecs:"optional"`
	Team   ecs.ReadShared[Team] `ecs:"optional"`
	Items  ecs.ReadBuffer[Item] `ecs:"optional"`
	seen   []*modelEntity
}

func (u *undertaker) Observe(c ecs.Chunk) {
	for i := range c.Len() {
		e := &modelEntity{map[kind][]int{kindSerial: {u.Serial.Read(c)[i].N}, kindValue: {u.Value.Read(c)[i].N}}, map[kind]bool{}}
		if u.Score.Has(c) {
			e.parts[kindScore] = []int{u.Score.Read(c)[i].N}
		}
		if u.Shield.Has(c) {
			e.parts[kindShield], e.off[kindShield] = []int{u.Shield.Read(c)[i].N}, !u.Shield.IsEnabled(c, i)
		}
		if u.Team.Has(c) {
			e.parts[kindTeam] = []int{u.Team.Read(c).N}
		}
		if u.Items.Has(c) {
			e.parts[kindItems] = nil
			for _, item := range u.Items.Read(c).At(i) {
				e.parts[kindItems] = append(e.parts[kindItems], item.A, item.B)
			}
		}
		u.seen = append(u.seen, e)
	}
}

// compare expects each to have been seen as the model had it at one of its departures.
// A component that an earlier command of the playback removed may still show.
func (u *undertaker) compare(t failer, departures []*modelEntity) {
	bySerial := map[int][]*modelEntity{}
	for _, e := range departures {
		bySerial[e.parts[kindSerial][0]] = append(bySerial[e.parts[kindSerial][0]], e)
	}
	for _, got := range u.seen {
		fits := func(want *modelEntity) bool {
			return !slices.ContainsFunc([]kind{kindValue, kindScore, kindShield, kindTeam, kindItems}, func(k kind) bool {
				return want.has(k) && (got.on(k) != want.on(k) || !slices.Equal(got.parts[k], want.parts[k]))
			})
		}
		if candidates := bySerial[got.parts[kindSerial][0]]; !slices.ContainsFunc(candidates, fits) {
			t.Fatalf("an observer saw %v leave; the model has %v", got, candidates)
		}
	}
	u.seen = nil
}

func (e *modelEntity) String() string { return fmt.Sprint(e.parts, " off: ", e.off) }
