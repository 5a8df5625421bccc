package command_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
)

type (
	Health struct {
		ecs.Tracked
		Points int
	}
	Armour struct{ Points int }
	Wound  struct {
		ecs.Element
		Depth int
	}
)

// state is an entity's components. Zero is none, and the wounds are the digits of a number.
type state struct{ health, armour, wounds int }

// A witness notes the state of the entities that it is called for.
type witness struct {
	ecs.Query
	Health ecs.Read[Health]
	Armour ecs.Read[Armour]      `ecs:"optional"`
	Wounds ecs.ReadBuffer[Wound] `ecs:"optional"`
	seen   map[ecs.Entity]state
	calls  int
}

func (o *witness) Observe(c ecs.Chunk) {
	for i, e := range c.Entities() {
		s := state{health: o.Health.Read(c)[i].Points}
		if o.Armour.Has(c) {
			s.armour = o.Armour.Read(c)[i].Points
		}
		if o.Wounds.Has(c) {
			for _, wound := range o.Wounds.Read(c).At(i) {
				s.wounds = deepened(s.wounds, wound.Depth)
			}
		}
		o.seen[e] = s
		o.calls++
	}
}

func deepened(wounds, depth int) int { return 10*wounds%1_000_000 + depth }

// A script records random commands, and works out what they should come to.
type script struct {
	*rand.Rand
	commands ecs.Commands
	entities []ecs.Entity
	states   map[ecs.Entity]state
	old      map[ecs.Entity]bool  // that have had their Health since the last playback
	left     map[ecs.Entity]state // as they were when they lost that
}

func (s *script) record() {
	e, n := s.entities[s.IntN(len(s.entities))], 1+s.IntN(9)
	st, alive := s.states[e]
	before := st
	switch op := s.IntN(40); {
	case !alive:
		ecs.Add(s.commands, e, Health{Points: n})
		return
	case op == 0:
		s.commands.Destroy(e)
		st, alive = state{}, false
	case op < 8:
		ecs.Add(s.commands, e, Health{Points: n})
		st.health = n
	case op < 14:
		ecs.Remove[Health](s.commands, e)
		st.health = 0
	case op < 19 && st.health > 0:
		ecs.Modify(s.commands, e, n, func(h *Health, n int) { h.Points += n })
		st.health += n
	case op < 24 && st.armour > 0:
		ecs.Modify(s.commands, e, n, func(a *Armour, n int) { a.Points += n })
		st.armour += n
	case op < 28:
		ecs.Add(s.commands, e, Armour{n})
		st.armour = n
	case op < 32:
		ecs.Remove[Armour](s.commands, e)
		st.armour = 0
	case op < 37:
		ecs.Append(s.commands, e, Wound{Depth: n})
		st.wounds = deepened(st.wounds, n)
	default:
		ecs.Remove[Wound](s.commands, e)
		st.wounds = 0
	}
	if s.old[e] && st.health == 0 {
		s.old[e], s.left[e] = false, before
	}
	s.states[e] = st
	if !alive {
		delete(s.states, e)
	}
}

// play runs a script, checks what observers are told if there are any, and returns the world's hash.
func play(t *testing.T, seed uint64, observed bool) uint64 {
	w := ecstest.NewWorld(t, ecs.Workers(1))
	s := &script{Rand: rand.New(rand.NewPCG(seed, 1)), commands: ecs.NewCommands(w), entities: w.SpawnN(5), states: map[ecs.Entity]state{}}
	s.old = map[ecs.Entity]bool{}
	for _, e := range s.entities {
		s.states[e] = state{}
	}
	added, removed := &witness{}, &witness{}
	if observed {
		w.AddObserver("added", ecs.OnAdd[Health](), added)
		w.AddObserver("removed", ecs.OnRemove[Health](), removed)
	}
	for playback := range 12 {
		s.left, added.seen, removed.seen = map[ecs.Entity]state{}, map[ecs.Entity]state{}, map[ecs.Entity]state{}
		added.calls, removed.calls = 0, 0
		for range s.IntN(30) {
			s.record()
		}
		if err := s.commands.Playback(); err != nil {
			t.Fatal(err)
		}
		entered := maps.Clone(s.states)
		maps.DeleteFunc(entered, func(e ecs.Entity, st state) bool { return st.health == 0 || s.old[e] })
		for e := range entered {
			s.old[e] = true
		}
		// What has been removed in the same playback may still be there to read.
		same := func(got, want state) bool {
			return got.health == want.health && (got.armour == want.armour || want.armour == 0) && (got.wounds == want.wounds || want.wounds == 0)
		}
		if observed && (!maps.Equal(added.seen, entered) || !maps.EqualFunc(removed.seen, s.left, same) || added.calls+removed.calls != len(entered)+len(s.left)) {
			t.Fatalf("playback %d: added %v, want %v;\nremoved %v, want %v", playback, added.seen, entered, removed.seen, s.left)
		}
	}
	return w.Hash()
}

func TestObserversSeeValuesAsTheCommandsBeforeHaveLeftThemAndChangeNothing(t *testing.T) {
	for seed := range uint64(100) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			if play(t, seed, true) != play(t, seed, false) {
				t.Error("observers have changed the outcome")
			}
		})
	}
}
