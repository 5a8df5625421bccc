package scene_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/transform"
)

// level has a door in section 0, and in section 1 a switch that refers to it in every possible way.
func level(t testing.TB) *scene.Scene {
	w := newWorld(t)
	door := w.Spawn(ecs.Name("door"), Position{X: 1}, Frozen{})
	lever := w.Spawn(ecs.Name("switch"), scene.Section{Number: 1}, Target{door}, Team{Leader: door}, []Waypoint{{Guard: door}})
	ecs.Relate(w, lever, door, Likes{Weight: 3})
	ecs.Relate(w, lever, lever, Likes{Via: door})
	return capture(t, w, types)
}

func wantWired(t *testing.T, w *ecs.World, in *scene.Instance) {
	t.Helper()
	door, lever, likes := find(t, in, "door"), find(t, in, "switch"), ecs.NewRelated[Likes](w)
	equal(t, "the switch's target", get[Target](t, w, lever).Entity, door)
	equal(t, "the leader of its team", get[Team](t, w, lever).Leader, door)
	equal(t, "the guard of its waypoint", ecs.Elements[Waypoint](w, lever)[0].Guard, door)
	link, _ := likes.Get(lever, door)
	equal(t, "the weight of its link to the door", link.Weight, 3)
	link, _ = likes.Get(lever, lever)
	equal(t, "the data of its link to itself", link.Via, door)
}

func TestInstancesKeepTheirReferencesToThemselves(t *testing.T) {
	s, w := level(t), newWorld(t)
	host := w.Spawn(ecs.Name("host")) // its index is also the door's id in the file
	first, second := must(s.Load(w, types, scene.Sections(0))), must(s.Load(w, types, scene.Sections(1)))
	if err := second.Load(0); err != nil {
		t.Fatal(err)
	}
	if err := first.Load(1); err != nil {
		t.Fatal(err)
	}
	wantWired(t, w, first)
	wantWired(t, w, second)

	door := find(t, first, "door")
	ecs.Add(w, door, transform.Parent{Entity: host})
	ecs.Relate(w, door, host, ChildOf{})
	ecs.Set(w, door, Position{X: 99})
	ecs.SetEnabled[Frozen](w, door, false)
	if err := first.Reload(s); err != nil {
		t.Fatal(err)
	}
	wantWired(t, w, first)
	wantWired(t, w, second)
	equal(t, "the door after the reload", find(t, first, "door"), door)
	equal(t, "its position", get[Position](t, w, door).X, 1)
	equal(t, "whether it is frozen", ecs.IsEnabled[Frozen](w, door), true)
	equal(t, "its parent", get[transform.Parent](t, w, door).Entity, host)
	parent, _ := ecs.NewRelated[ChildOf](w).Target(door)
	equal(t, "the target of its link", parent, host)
	equal(t, "the number of entities", w.Len(), 5)
}

func TestASectionUnloadsAndComesBack(t *testing.T) {
	w := newWorld(t)
	in := must(level(t).Load(w, types))
	lever := find(t, in, "switch")
	watcher := ecs.NewQuery[struct {
		ecs.Query
		_ ecs.Changed[Target]
	}](w)
	for range 2 {
		in.Unload(0)
		w.Spawn(Tag{}) // takes the door's slot
		equal(t, "whether the switch's target is alive", w.Alive(get[Target](t, w, lever).Entity), false)
		equal(t, "the loaded sections", fmt.Sprint(in.Sections()), "[1]")
		watcher.Advance()
		if err := in.Load(); err != nil {
			t.Fatal(err)
		}
		wantWired(t, w, in)
		equal(t, "the number of changed targets", watcher.Count(), 1)
	}
	in.Unload(0)
	if err := in.Reload(level(t)); err != nil {
		t.Fatal(err)
	}
	equal(t, "the entities after a reload of one section", fmt.Sprint(in.Entities()), fmt.Sprint([]ecs.Entity{lever}))
	if err := in.Load(0, 1); err != nil {
		t.Fatal(err)
	}
	wantWired(t, w, in)
	wantError(t, in.Load(7), "no section 7; its sections are [0 1]")
	in.Unload()
	equal(t, "the number of entities left", w.Len(), 2)
	equal(t, "the number in the instance", len(in.Entities()), 0)
}

func TestHandlesDoNotDependOnTheOrderOfAMap(t *testing.T) {
	saved, threat := newWorld(t), Threat{map[ecs.Entity]float32{}}
	for i, e := range saved.SpawnN(50, scene.Section{Number: 1}) {
		threat.By[e] = float32(i)
	}
	saved.Spawn(threat)
	s, a, b := capture(t, saved, types), newWorld(t), newWorld(t)
	must(s.Load(a, types, scene.Sections(0)))
	must(s.Load(b, types, scene.Sections(0)))
	equal(t, "the hash of a second world", b.Hash(), a.Hash())
}

func TestReloadFollowsAnEditedScene(t *testing.T) {
	v1 := newWorld(t)
	kept := v1.Spawn(ecs.Name("kept"), Position{}, Tag{})
	gone := v1.Spawn(ecs.Name("gone"), []ecs.Linked{{Entity: kept}})
	v1.Spawn(Score{Points: 1})
	killed := v1.Spawn(ecs.Name("killed"), Handle{})
	ecs.Relate(v1, kept, gone, ChildOf{})
	ecs.Relate(v1, kept, killed, Likes{})

	v2 := newWorld(t)
	added := v2.Spawn(ecs.Name("added"), scene.Section{Number: 3})
	v2.Spawn(Score{Points: 2})
	v2.Spawn(ecs.Name("killed"))
	v2.Spawn(ecs.Name("kept"), Position{X: 5}, Target{added})

	w := newWorld(t)
	in := must(capture(t, v1, types).Load(w, types))
	old := in.Entities()
	w.Destroy(find(t, in, "killed"))
	next := capture(t, v2, types)

	hash := w.Hash()
	v2.Spawn(Level(0))
	wantError(t, in.Reload(capture(t, v2, types.With(scene.Types{"test.Level": Level(0)}))), "test.Level is not in the Types")
	equal(t, "the hash after a failed reload", w.Hash(), hash)

	if err := in.Reload(next); err != nil {
		t.Fatal(err)
	}
	equal(t, "the kept entity", find(t, in, "kept"), old[0])
	equal(t, "whether it has the component that was dropped", ecs.Has[Tag](w, old[0]), false)
	equal(t, "its target", get[Target](t, w, old[0]).Entity, find(t, in, "added"))
	equal(t, "whether the dropped entity is alive", w.Alive(old[1]), false)
	equal(t, "the score of the nameless one", get[Score](t, w, old[2]).Points, 2)
	equal(t, "whether the destroyed one is new", find(t, in, "killed") != old[3], true)
	equal(t, "the number of entities, with the one that lingers", w.Len(), 5)
}

func TestStagingRunsBesideTheWorld(t *testing.T) {
	s, w, other := level(t), newWorld(t), newWorld(t)
	w.Spawn(Position{})
	in := must(s.Load(w, types, scene.Sections()))
	ready := make(chan *scene.Staged)
	for _, section := range []uint32{0, 1} {
		go func() { ready <- must(in.Stage(section)) }()
	}
	for range 2 {
		w.SpawnN(300, Position{}, Frozen{})
		staged := <-ready
		_, err := staged.Join(other)
		wantError(t, err, "in another world")
		equal(t, "the instance", must(staged.Join(w)), in)
		_, err = staged.Join(w)
		wantError(t, err, "joined a world already")
	}
	wantWired(t, w, in)
	_, err := must(in.Stage(1)).Join(w)
	wantError(t, err, "has one of these sections already")
}

type census struct {
	ecs.Query
	Target ecs.Read[Target]
	seen   *[]ecs.Entity
}

func (c *census) Observe(chunk ecs.Chunk) {
	for _, target := range c.Target.Read(chunk) {
		*c.seen = append(*c.seen, target.Entity)
	}
}

func TestObserversSeeFinishedEntities(t *testing.T) {
	s, w := level(t), newWorld(t)
	w.SpawnN(5)
	var seen []ecs.Entity
	w.AddObserver("census", ecs.OnSpawn(), &census{seen: &seen})
	in := must(s.Load(w, types))
	w.Destroy(find(t, in, "switch"))
	if err := in.Reload(s); err != nil {
		t.Fatal(err)
	}
	if door := find(t, in, "door"); !slices.Equal(seen, []ecs.Entity{door, door}) {
		t.Errorf("the observer saw targets %v, want %v twice", seen, door)
	}
}

func TestEqualBlobsAreKeptOnce(t *testing.T) {
	saved, w := newWorld(t), newWorld(t)
	saved.Spawn(Shape{polygon(500)})
	one, another := capture(t, saved, types), capture(t, saved, types)
	outline := func(s *scene.Scene, options ...scene.Option) blob.Ref[Polygon] {
		return get[Shape](t, w, must(s.Load(w, types, options...)).Entities()[0]).Outline
	}
	first := outline(one)
	equal(t, "the blob of a second instance", outline(one), first)
	var pool blob.Pool
	equal(t, "the blob of another scene in one pool", outline(another, scene.ShareBlobs(&pool)), outline(one, scene.ShareBlobs(&pool)))

	inPlace := false
	for i := range one.Bytes() {
		inPlace = inPlace || &one.Bytes()[i] == &first.Bytes()[0]
	}
	equal(t, "whether a large blob is used where it lies", inPlace, true)
}
