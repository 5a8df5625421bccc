package ecs_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
)

type swapWeapons struct {
	ecs.Query
	Weapon ecs.Read[Aim]
	Cmd    ecs.Commands
	Shots  ecs.Archetype[shot]
	Out    ecs.Send[int]
	Rand   ecs.Rand
	Spent  having[Lost]
	prefab ecs.Entity
}

type shot struct {
	Position Position
	Lost     Lost
}

func (s *swapWeapons) BeginParallel() { s.Cmd.DestroyAll(&s.Spent) }

func (s *swapWeapons) UpdateParallel(c ecs.Chunk) {
	cmd := s.Cmd.For(c)
	for i, e := range c.Entities() {
		cmd.Destroy(s.Weapon.Read(c)[i].At)
		weapon := cmd.Instantiate(s.prefab)
		ecs.Add(cmd, weapon, Velocity{})
		ecs.Append(cmd, weapon, Item{}, Item{})
		ecs.Relate(cmd, weapon, e, ChildOf{})
		ecs.Set(cmd, e, Aim{weapon})
		ecs.Modify(cmd, e, 1, func(v *Value, n int) { v.N += n })
		s.Shots.Spawn(cmd, shot{})
		s.Out.For(c).Send(s.Rand.For(e).IntN(6))
	}
}

// allocations counts those of f exactly. It takes the least of three tries,
// since the count includes whatever the runtime does meanwhile.
func allocations(f func()) float64 {
	return min(testing.AllocsPerRun(1, f), testing.AllocsPerRun(1, f), testing.AllocsPerRun(1, f))
}

func TestSteadyPathsAllocateNothing(t *testing.T) {
	w := ecs.NewWorld(ecs.Workers(1))
	defer w.Close()
	w.SpawnN(600, Aim{}, Value{})
	w.AddSystem("frame", &swapWeapons{prefab: w.Spawn(Tag{}, ecs.Prefab{})}, &Move{}, &Drag{})
	crowd, q := w.SpawnN(600, Position{}, Velocity{}, Shield{}), ecs.NewQuery[writing[Shield]](w)
	e, cmd, shots, byTeam := crowd[0], ecs.NewCommands(w), ecs.NewArchetype[shot](w), ecs.NewQuery[teams](w)
	spent, prefab := ecs.NewQuery[having[Lost]](w), w.Spawn(ecs.Prefab{}, ecs.Linked{Entity: w.Spawn(ecs.Prefab{})})
	values, random := make([]Value, len(crowd)), ecs.NewRandom(0)
	paths := map[string]func(){
		"frame": func() { step(t, w) },
		"reads": func() {
			ecs.Get[Position](w, e)
			ecs.Has[Tag](w, e)
			q.W.Ref(e)
			q.W.SetIfDifferent(e, Shield{})
			q.Count()
		},
		"loops": func() {
			for c := range q.Chunks() {
				q.W.Write(c)[0].N++
			}
			for a, b := range ecs.Each2(q.W, q.W) {
				a.N += b.N
			}
			for _, v := range ecs.Shuffled(q.W, random) {
				v.N++
			}
		},
	}
	for name, to := range map[string]ecs.Target{"direct": w, "deferred": cmd} {
		for path, calls := range map[string]func(){
			"one": func() { ecs.Add(to, e, Value{}); ecs.Set(to, e, Value{1}); ecs.Remove[Value](to, e) },
			"list": func() {
				ecs.AddMany(to, crowd, Value{})
				ecs.AddEach(to, crowd, values)
				ecs.RemoveMany[Value](to, crowd)
			},
			"query": func() {
				ecs.AddAll(to, q, Value{})
				ecs.RemoveAll[Value](to, q)
				ecs.SetEnabledAll[Shield](to, q, true)
			},
			"shared": func() { ecs.Add(to, e, Team{N: 1}); byTeam.Team.Only(Team{N: 1}); ecs.RemoveAll[Team](to, byTeam) },
			"buffer": func() { ecs.Append(to, e, Item{}, Item{}); ecs.Remove[Item](to, e) },
			"typed":  func() { shots.Spawn(to, shot{}); shots.SpawnN(to, 300, shot{}); to.DestroyAll(spent) },
			"filled": func() {
				shots.SpawnFunc(to, 300, func(i int, s *shot) { s.Position.X = float64(i) })
				to.DestroyAll(spent)
			},
			"enabled": func() { ecs.SetEnabled[Shield](to, e, true); ecs.SetEnabledMany[Shield](to, crowd, true) },
		} {
			paths[name+"/"+path] = func() { calls(); must(t, cmd.Playback()) }
		}
	}
	paths["group"] = func() { w.Destroy(w.Instantiate(prefab)) }
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		path := paths[name]
		for range 100 {
			path()
		}
		if n := allocations(func() {
			for range 70 {
				path()
			}
		}); n > 0 {
			t.Errorf("%s: %v allocations in 70 runs", name, n)
		}
	}
}
