package scene_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

// randomWorld returns a world that has seen churn. Each entity has a name of its own.
func randomWorld(t *testing.T, r *rand.Rand) (*ecs.World, []ecs.Entity) {
	w := newWorld(t)
	entities := w.SpawnN(2+r.IntN(1<<r.IntN(11)), Position{})
	r.Shuffle(len(entities), func(i, j int) { entities[i], entities[j] = entities[j], entities[i] })
	w.Destroy(entities[:len(entities)/3]...)
	entities = append(entities[len(entities)/3:], w.SpawnN(r.IntN(5))...)
	for i, e := range entities {
		ecs.Add(w, e, ecs.Name(strconv.Itoa(i)))
	}
	someone := func() ecs.Entity { return entities[r.IntN(len(entities))] }
	changes := []func(e ecs.Entity){
		func(e ecs.Entity) { ecs.Add(w, e, Position{r.Float32(), float32(r.NormFloat64())}) },
		func(e ecs.Entity) {
			ecs.Add(w, e, Frozen{Since: int16(r.Uint32())})
			ecs.SetEnabled[Frozen](w, e, r.IntN(2) == 0)
		},
		func(e ecs.Entity) { ecs.Add(w, e, Target{someone()}) },
		func(e ecs.Entity) { ecs.Add(w, e, Team{Color: "red", Leader: entities[r.IntN(2)]}) },
		func(e ecs.Entity) { ecs.Add(w, e, scene.Section{Number: r.Uint32N(3)}) },
		func(e ecs.Entity) { ecs.Add(w, e, Score{Points: int(r.Int32())}) },
		func(e ecs.Entity) { ecs.Add(w, e, Shape{polygon(r.IntN(4))}) },
		func(e ecs.Entity) { ecs.Add(w, e, Threat{map[ecs.Entity]float32{someone(): 1}}) },
		func(e ecs.Entity) {
			ecs.Append(w, e, Waypoint{Guard: someone()}, Waypoint{At: Position{X: r.Float32()}})
		},
		func(e ecs.Entity) { ecs.Relate(w, e, someone(), Likes{Weight: r.Float32(), Via: someone()}) },
	}
	r.Shuffle(len(changes), func(i, j int) { changes[i], changes[j] = changes[j], changes[i] })
	for kinds, i := 1+r.IntN(len(changes)), 0; i < 3*len(entities); i++ {
		changes[r.IntN(kinds)](someone())
	}
	return w, entities
}

// spell describes entities through the public API, with names in place of handles.
func spell(w *ecs.World, entities []ecs.Entity) []string {
	name := func(e ecs.Entity) ecs.Name { n, _ := ecs.Get[ecs.Name](w, e); return n }
	likes := ecs.NewRelated[Likes](w)
	var lines []string
	for _, e := range entities {
		var b strings.Builder
		say := func(args ...any) { fmt.Fprintln(&b, args...) }
		say(name(e), ecs.IsEnabled[Frozen](w, e))
		say(ecs.Get[Position](w, e))
		say(ecs.Get[Frozen](w, e))
		say(ecs.Get[Score](w, e))
		say(ecs.Get[Shape](w, e))
		say(ecs.Get[scene.Section](w, e))
		target, _ := ecs.Get[Target](w, e)
		team, _ := ecs.Get[Team](w, e)
		say(name(target.Entity), team.Color, name(team.Leader))
		threat, _ := ecs.Get[Threat](w, e)
		for by := range threat.By {
			say(name(by))
		}
		for _, p := range ecs.Elements[Waypoint](w, e) {
			say(p.At, name(p.Guard))
		}
		lines = append(lines, b.String())
		for target, link := range likes.Targets(e) {
			lines = append(lines, fmt.Sprint(name(e), " likes ", name(target), " ", link.Weight, " ", name(link.Via)))
		}
	}
	slices.Sort(lines)
	return lines
}

func TestSaveThenLoadReproducesTheWorld(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 0))
		saved, entities := randomWorld(t, r)
		s, want := capture(t, saved, types), spell(saved, entities)
		if !bytes.Equal(must(scene.Parse(must(s.JSON()))).Bytes(), s.Bytes()) {
			t.Fatalf("seed %d: the JSON form is another scene", seed)
		}
		w, own := randomWorld(t, r)
		wantOwn := spell(w, own)
		check := func(step string, in *scene.Instance, err error) {
			if err != nil || !slices.Equal(spell(w, in.Entities()), want) || !slices.Equal(spell(w, own), wantOwn) {
				t.Fatalf("seed %d: %s gives other entities: %v", seed, step, err)
			}
		}
		whole, err := s.Load(w, types)
		check("a load", whole, err)

		parts, sections := must(s.Load(w, types, scene.Sections())), s.Info().Sections
		for range 5 {
			if n := sections[r.IntN(len(sections))]; r.IntN(3) == 0 {
				parts.Unload(n)
			} else if err := parts.Load(n); err != nil {
				t.Fatal(err)
			}
		}
		check("a load by sections", parts, parts.Load())

		for _, e := range whole.Entities() {
			if r.IntN(4) == 0 {
				w.Destroy(e)
			} else {
				ecs.Remove[Position](w, e)
			}
		}
		check("a reload", whole, whole.Reload(s))

		edited, entities := randomWorld(t, r)
		want = spell(edited, entities)
		check("a reload of another version", parts, parts.Reload(capture(t, edited, types)))
		whole.Unload()
		equal(t, "the number of entities", w.Len(), len(own)+len(entities))
	}
}
