package scene_test

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

func TestEveryKindOfComponentComesBack(t *testing.T) {
	saved, loaded := everything(t), newWorld(t)
	s := capture(t, saved, types)
	must(s.Load(loaded, types))
	equal(t, "the hash of the loaded world", loaded.Hash(), saved.Hash())
	if !bytes.Equal(capture(t, loaded, types).Bytes(), s.Bytes()) {
		t.Error("the loaded world saves differently")
	}
	equal(t, "the number of blobs, two of three being equal", s.Info().Blobs, 2)
}

func TestReferencesThatLeaveTheSceneBecomeZeroAndAreReported(t *testing.T) {
	type Refs struct{ Inside, Unsaved, Dead ecs.Entity }
	types := types.With(scene.Types{"test.Refs": Refs{}})
	w := newWorld(t)
	dead := w.Spawn()
	w.Destroy(dead)
	b, unsaved := w.Spawn(ecs.Name("B")), w.Spawn() // B has the slot of the dead one
	a := w.Spawn(ecs.Name("A"), Refs{b, unsaved, dead}, Threat{map[ecs.Entity]float32{b: 1, unsaved: 2, dead: 3}})
	ecs.Relate(w, a, unsaved, Likes{})
	ecs.Relate(w, unsaved, a, Likes{})

	s, dangling, err := scene.Capture(w, types, scene.Only(a, b))
	want := []scene.Dangling{{a, "Likes", unsaved}, {a, "Refs.Dead", dead}, {a, "Refs.Unsaved", unsaved}, {a, "Threat.By", dead}, {a, "Threat.By", unsaved}}
	if err != nil || !slices.Equal(dangling, want) {
		t.Fatalf("Capture reports %v, %v\nwant %v", dangling, err, want)
	}
	host := newWorld(t)
	host.SpawnN(100, Tag{})
	in := must(s.Load(host, types))
	a, b = find(t, in, "A"), find(t, in, "B")
	equal(t, "A's references", get[Refs](t, host, a), Refs{Inside: b})
	equal(t, "A's map", fmt.Sprint(get[Threat](t, host, a).By), fmt.Sprint(map[ecs.Entity]float32{b: 1}))
	equal(t, "the number of entities", host.Len(), 102)
}

func TestSelectionsBringTheirLinkedGroups(t *testing.T) {
	type Thawed struct {
		ecs.Query
		_ ecs.With[Position]
		_ ecs.Without[Frozen]
	}
	w := newWorld(t)
	entities := w.SpawnN(600, Position{}, Frozen{})
	for i, e := range entities {
		ecs.Set(w, e, Position{X: float32(i)})
		ecs.SetEnabled[Frozen](w, e, i%3 != 0)
	}
	leaf := w.Spawn(ecs.Name("leaf"))
	root := w.Spawn([]ecs.Linked{{Entity: w.Spawn([]ecs.Linked{{Entity: leaf}})}})

	host := newWorld(t)
	in := must(capture(t, w, types, scene.Matching(ecs.NewQuery[Thawed](w)), scene.Only(root, root)).Load(host, types))
	equal(t, "the number of entities", host.Len(), 203)
	find(t, in, "leaf")
	for i, e := range ecs.NewQuery[Thawed](host).AppendEntities(nil) {
		equal(t, "a position", get[Position](t, host, e).X, float32(3*i))
	}
	equal(t, "the number of entities in an empty selection", capture(t, w, types, scene.Only()).Info().Entities, 0)

	w.Destroy(leaf)
	_, _, err := scene.Capture(w, types, scene.Only(leaf))
	wantError(t, err, "is not alive")
}

func TestBytesDependOnContentAlone(t *testing.T) {
	type Padded struct {
		Flag bool
		F    float64
		Tail uint8
	}
	build := func(garbage byte, nan uint64, first any) []byte {
		w := newWorld(t)
		w.Destroy(w.SpawnN(int(garbage), first)...) // other type ids and entity ids
		e := w.Spawn(Padded{}, Position{}, Inventory{Items: map[string][]int32{"a": nil, "b": nil, "c": nil, "d": nil}})
		q := ecs.NewQuery[struct {
			ecs.Query
			P ecs.Write[Padded]
		}](w)
		p := q.P.Ref(e)
		copy(unsafe.Slice((*byte)(unsafe.Pointer(p)), unsafe.Sizeof(*p)), bytes.Repeat([]byte{garbage}, 32))
		p.Flag, p.F, p.Tail = true, math.Float64frombits(nan), 9
		return capture(t, w, types.With(scene.Types{"test.Padded": Padded{}})).Bytes()
	}
	if !bytes.Equal(build(1, 0x7ff8000000000001, Padded{}), build(200, 0xfff8000000000000, Position{})) {
		t.Error("padding, ids, map order or the bits of a NaN show in the file")
	}
}

func TestWhatCannotBeSavedIsNamed(t *testing.T) {
	type (
		Callback struct{ Inner struct{ Run func() } }
		Pointer  struct{ Next []*Position }
		Anything struct{ V any }
		Address  struct{ At uintptr }
		Hidden   struct{ By map[int]ecs.Entity }
		Constant struct {
			List []ecs.Entity `ecs:"immutable"`
		}
		Mistyped struct {
			X int `scene:"skip"`
		}
	)
	loop := []Tree{{}}
	loop[0].Children = loop
	for want, component := range map[string]any{
		"Callback.Inner.Run is a func(), which cannot be saved": Callback{},
		"Pointer.Next is a *scene_test.Position":                Pointer{},
		"Anything.V is a interface {}":                          Anything{},
		"Address.At is a uintptr":                               Address{},
		"Hidden.By holds an entity where":                       Hidden{},
		"Constant.List holds an entity where":                   Constant{},
		`Mistyped.X has the unknown tag scene:"skip"`:           Mistyped{},
		`entity 0:1 "it": Inventory.Level: below ground`:        Inventory{Level: -1},
		"nest more than 100 deep, or contain themselves":        loop[0],
	} {
		w := newWorld(t)
		w.Spawn(component, ecs.Name("it"))
		name := "test." + reflect.TypeOf(component).Name()
		_, _, err := scene.Capture(w, scene.Types{name: component})
		wantError(t, err, want)
		_, _, err = scene.Capture(w, nil)
		wantError(t, err, `entity 0:1 "it" has a scene_`+name, "not in the Types")
		equal(t, "the number of types, one being transient", len(capture(t, w, scene.Types{name: scene.Type{Value: component, Transient: true}}).Info().Types), 1)
	}
}

func TestDerivedAndDeadStateIsLeftOut(t *testing.T) {
	w := newWorld(t)
	w.Destroy(w.Spawn(Handle{}))
	w.Spawn(Bounds{}, Inventory{Cache: new(5)})
	q := ecs.NewQuery[struct {
		ecs.Query
		Bounds ecs.WriteChunk[Bounds]
	}](w)
	for c := range q.Chunks() {
		q.Bounds.Write(c).Radius = 4
	}
	host := newWorld(t)
	entities := must(capture(t, w, types).Load(host, types)).Entities()
	equal(t, "the number of entities", len(entities), 1)
	equal(t, "the chunk component", get[Bounds](t, host, entities[0]), Bounds{})
	inventory := get[Inventory](t, host, entities[0])
	equal(t, "the unsaved field", inventory.Cache, nil)
	equal(t, "whether an empty map can be written to", inventory.Items != nil, true)
}

func TestMistakesInTypesAreNamed(t *testing.T) {
	for want, types := range map[string]scene.Types{
		"*scene_test.Tag is no component":       {"a": &Tag{}},
		"ecs.Entity is no component":            {"a": ecs.Entity(0)},
		"int is no component":                   {"a": 0},
		"<nil> is no component":                 {"a": scene.Type{}},
		`scene_test.Tag is already named "a"`:   {"a": Tag{}, "b": Tag{}},
		`"b" already names scene_test.Tag`:      {"a": scene.Type{Value: Tag{}, Formerly: []string{"b"}}, "b": Position{}},
		`"ecs.Name" already names ecs.Name`:     {"ecs.Name": Tag{}},
		`"" cannot name a type`:                 {"": Tag{}},
		"leave ecs.Destroyed out":               {"a": ecs.Destroyed{}},
		"want func(Old) scene_test.Tag or func": {"a": scene.Type{Value: Tag{}, Convert: []any{func(Tag) int { return 0 }}}},
	} {
		_, _, err := scene.Capture(newWorld(t), types)
		wantError(t, err, want)
	}
	defer func() {
		wantError(t, recover().(error), `"test.Tag" names both scene_test.Tag and scene_test.Position`)
	}()
	types.With(scene.Types{"test.Tag": Position{}})
}
