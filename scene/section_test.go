package scene_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

// Pointer is a reference that is only ever written at run time.
type Pointer struct{ To []ecs.Entity }

// errand runs a function with the world to itself.
type errand struct {
	World *ecs.World
	run   func()
}

func (j *errand) Update() { j.run() }

func TestReferencesWrittenAtRunTimeAreMended(t *testing.T) {
	const sections, each = 6, 3
	saved := newWorld(t)
	for i := range sections * each {
		saved.Spawn(ecs.Name(fmt.Sprint(i)), scene.Section{Number: uint32(i / each)}, Target{})
	}
	s := capture(t, saved, types)
	// Each way of holding a reference, as a function that writes one and a function that reads it.
	ways := []struct {
		set func(w *ecs.World, e, to ecs.Entity)
		get func(w *ecs.World, e ecs.Entity) ecs.Entity
	}{
		{func(w *ecs.World, e, to ecs.Entity) { ecs.Set(w, e, Target{to}) },
			func(w *ecs.World, e ecs.Entity) ecs.Entity { return get[Target](t, w, e).Entity }},
		{func(w *ecs.World, e, to ecs.Entity) { ecs.Add(w, e, Pointer{[]ecs.Entity{to}}) },
			func(w *ecs.World, e ecs.Entity) ecs.Entity { return get[Pointer](t, w, e).To[0] }},
		{func(w *ecs.World, e, to ecs.Entity) { ecs.Add(w, e, Team{Leader: to}) },
			func(w *ecs.World, e ecs.Entity) ecs.Entity { return get[Team](t, w, e).Leader }},
		{func(w *ecs.World, e, to ecs.Entity) { ecs.Relate(w, e, e, Likes{Via: to}) },
			func(w *ecs.World, e ecs.Entity) ecs.Entity {
				link, _ := ecs.NewRelated[Likes](w).Get(e, e)
				return link.Via
			}},
	}
	for seed := range uint64(20) {
		w, random := newWorld(t), rand.New(rand.NewPCG(seed, 0))
		w.SpawnN(int(seed%2)*500, Target{}) // with these, the instance is the smaller thing to search
		in, job := must(s.Load(w, types)), &errand{}
		w.AddSystem("errand", job)
		handles := in.Entities()
		type place struct{ holder, way int }
		refers := map[place]int{}
		job.run = func() {
			section, p := random.IntN(sections), place{random.IntN(len(handles)), random.IntN(len(ways))}
			switch op := random.IntN(5); {
			case op == 0:
				in.Unload(uint32(section))
			case op <= 2:
				succeed(t, in.Load(uint32(section)))
				for i := section * each; i < (section+1)*each; i++ {
					handles[i] = find(t, in, fmt.Sprint(i))
				}
			case w.Alive(handles[p.holder]):
				refers[p] = random.IntN(len(handles))
				ways[p.way].set(w, handles[p.holder], handles[refers[p]])
			}
		}
		for step := range 300 {
			if step%3 == 0 {
				succeed(t, w.Update(time.Millisecond))
			} else {
				job.run()
			}
			for p, to := range refers {
				if e := handles[p.holder]; !w.Alive(e) {
					delete(refers, p)
				} else if got := ways[p.way].get(w, e); got != handles[to] {
					t.Fatalf("seed %d, step %d: %+v refers to %v, want %v", seed, step, p, got, handles[to])
				}
			}
		}
	}
}

// ring has sections of which each refers and links to the next.
func ring(t testing.TB, sections int) *scene.Scene {
	w := newWorld(t)
	var entities []ecs.Entity
	for i := range sections {
		entities = append(entities, w.Spawn(scene.Section{Number: uint32(i)}, Target{}, Counted{}))
	}
	for i, e := range entities {
		next := entities[(i+1)%sections]
		ecs.Set(w, e, Target{next})
		ecs.Set(w, e, Counted{next})
		ecs.Relate(w, e, next, Likes{Via: next})
	}
	return capture(t, w, countedTypes)
}

// Counted counts how often it is searched for references.
type Counted struct{ Next ecs.Entity }

var (
	searches     int
	countedTypes = types.With(scene.Types{"test.Counted": Counted{}})
)

func (c *Counted) RemapEntities(remap func(ecs.Entity) ecs.Entity) {
	searches++
	c.Next = remap(c.Next)
}

func TestSectionsLoadedInTurnAreNotSearchedAgain(t *testing.T) {
	const sections = 400
	w := newWorld(t)
	in := must(ring(t, sections).Load(w, countedTypes, scene.Sections()))
	searches = 0
	for _, n := range rand.New(rand.NewPCG(1, 2)).Perm(sections) {
		succeed(t, in.Load(uint32(n)))
	}
	if searches > 8*sections {
		t.Errorf("%d sections took %d searches", sections, searches)
	}
	entities, likes := in.Entities(), ecs.NewRelated[Likes](w)
	for i, e := range entities {
		next := entities[(i+1)%sections]
		link, _ := likes.Get(e, next)
		sameList(t, "the references", []ecs.Entity{get[Target](t, w, e).Entity, get[Counted](t, w, e).Next, link.Via}, next, next, next)
	}
}

func TestASectionOfAWholeSceneIsMendedWithoutTheRest(t *testing.T) {
	const sections, each = 300, 100
	saved, w := newWorld(t), newWorld(t)
	var previous ecs.Entity
	for i := range sections {
		previous = saved.SpawnN(each, scene.Section{Number: uint32(i)}, Target{previous})[0]
	}
	in := must(capture(t, saved, types).Load(w, types))
	cycle := func(section int) uint64 {
		used := allocated(func() {
			in.Unload(uint32(section))
			succeed(t, in.Load(uint32(section)))
		})
		entities := in.Entities()
		equal(t, "a target in the next section", get[Target](t, w, entities[(section+2)*each-1]).Entity, entities[section*each])
		return used
	}
	if first, later := cycle(7), cycle(200); first > later+8*sections*each {
		t.Errorf("the first section to come back took %d bytes, and a later one %d", first, later)
	}
}

func TestAPartAllocatesNothingForTheRest(t *testing.T) {
	cost := func(rest int) (loading, saving uint64) {
		saved, w := newWorld(t), newWorld(t)
		crowd := saved.SpawnN(rest, scene.Section{Number: 1}, Position{})
		one := saved.Spawn(scene.Section{Number: 2}, Target{crowd[rest-1]})
		for _, e := range crowd[1:] {
			ecs.Relate(saved, e, crowd[0], Likes{})
		}
		ecs.Relate(saved, one, one, Likes{})
		s := capture(t, saved, types)
		must(s.Load(w, types, scene.Sections(2))) // the scene is indexed once
		loading = allocated(func() { must(s.Load(w, types, scene.Sections(2))) })
		return loading, allocated(func() { capture(t, saved, types, scene.Only(crowd[0])) })
	}
	const rest = 100_000
	loadingFew, savingFew := cost(10)
	loadingMany, savingMany := cost(rest)
	if loadingMany > loadingFew+rest || savingMany > savingFew+rest {
		t.Errorf("beside %d entities, loading one takes %d bytes for %d, and saving one %d for %d", rest, loadingMany, loadingFew, savingMany, savingFew)
	}
}

func TestFindPassesOverTheDead(t *testing.T) {
	saved, w := newWorld(t), newWorld(t)
	saved.SpawnN(40, ecs.Name("guard"))
	in := must(capture(t, saved, types).Load(w, types))
	for _, e := range in.Entities() {
		equal(t, "the first living guard", find(t, in, "guard"), e)
		w.Destroy(e)
	}
	_, found := in.Find("guard")
	equal(t, "whether one is left", found, false)
}
