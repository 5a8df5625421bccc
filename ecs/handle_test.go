package ecs_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/weft/weft/ecs"
)

func handle[T any](t *testing.T, w *ecs.World) ecs.Component {
	t.Helper()
	c, err := w.ComponentOf(reflect.TypeFor[T]())
	must(t, err)
	return c
}

func define(t *testing.T, w *ecs.World, name, text string) ecs.Component {
	t.Helper()
	c, err := w.Define(name, text)
	must(t, err)
	return c
}

func TestComponentsAreFoundByName(t *testing.T) {
	w := newWorld(t)
	shield, other := handle[Shield](t, w), define(t, w, "mod.Shield", "struct{}")
	score := handle[Score](t, w)
	for name, want := range map[string]ecs.Component{
		"Score": score, "ecs_test.Shield": shield, "mod.Shield": other, reflect.TypeFor[Shield]().PkgPath() + ".Shield": shield,
	} {
		if got, err := w.Component(name); got != want || err != nil {
			t.Errorf("%s is %v, %v; want %v", name, got, err, want)
		}
	}
	for name, words := range map[string]string{
		"Shield": "ecs_test.Shield and mod.Shield", "scroe": "did you mean", "game.Score": "ecs_test.Score?", "Score ticks": "ComponentOf", "": "no such type",
	} {
		_, err := w.Component(name)
		says(t, err, words)
	}
	for _, bad := range []reflect.Type{nil, reflect.TypeFor[int](), reflect.TypeFor[*Value](), reflect.TypeFor[struct{ N int }]()} {
		_, err := w.ComponentOf(bad)
		says(t, err, "as a component")
	}
	panics(t, func() { w.Spawn(other) }, "New().Interface()")
	panics(t, func() { w.Spawn(other.New()) }, "pass its Interface()")
	e := w.Spawn(other.New().Interface(), Shield{}, Score{})
	same(t, fmt.Sprint(w.Components(e)), "[ecs_test.Score ecs_test.Shield mod.Shield]")
	w.Destroy(e)
	same(t, len(w.Components(e)), 0)
}

func TestValuesOfAnotherTypeChangeNothing(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		mana, twin := define(t, w, "mod.Mana", "struct{ N int }"), define(t, w, "mod.Twin", "struct{ N int }")
		e := w.Spawn(mana.New().Interface(), Value{}, []Item{{}})
		before := w.Hash()
		says(t, mana.Set(to, e, twin.New()), "Set[Mana]", "is a mod.Twin; pass a mod.Mana")
		says(t, twin.Add(to, e, reflect.Value{}), "Add[Twin]", "no value")
		says(t, handle[Item](t, w).Set(to, e, reflect.ValueOf(Item{})), "pass a []ecs_test.Item")
		says(t, handle[Value](t, w).Set(to, e, reflect.ValueOf(struct{ v Value }{}).Field(0)), "unexported")
		flush()
		same(t, w.Hash(), before)
	})
}

func TestHandlesServeEveryKindOrRefuse(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		e := w.Spawn()
		tag, extent, cleanup, likes := handle[Tag](t, w), handle[Extent](t, w), handle[Handle](t, w), handle[Likes](t, w)
		for _, c := range []ecs.Component{tag, extent, cleanup} {
			must(t, c.Add(to, e, c.New()))
		}
		panics(t, func() { _ = extent.Add(to, e, reflect.ValueOf(Extent{Max: 1})) }, "starts at zero")
		panics(t, func() { _ = extent.Set(to, e, extent.New()) }, "belongs to a chunk")
		panics(t, func() { _ = likes.Add(to, e, likes.New()) }, "is a relation")
		panics(t, func() { tag.SetEnabled(to, e, false) }, "Enableable")
		panics(t, func() { ecs.Component{}.Remove(to, e) }, "zero Component")
		flush()
		same(t, []bool{tag.Has(w, e), extent.Has(w, e), cleanup.IsEnabled(w, e)}, []bool{true, true, true})
		to.Destroy(e)
		must(t, cleanup.Set(to, e, reflect.ValueOf(Handle{N: 4})))
		flush()
		same(t, get[Handle](t, w, e).N, 4)
		cleanup.Remove(to, e)
		flush()
		same(t, w.Alive(e), false)
	})
}

func TestValuesAreCopiedOnTheWayInAndOut(t *testing.T) {
	bothWays(t, func(t *testing.T, w *ecs.World, to ecs.Target, flush func()) {
		e, path, items := w.Spawn(), Path{[]int{1}}, []Item{{A: 1}}
		must(t, handle[Path](t, w).Add(to, e, reflect.ValueOf(path)))
		must(t, handle[Item](t, w).Add(to, e, reflect.ValueOf(items)))
		path.Steps[0], items[0].A = 2, 2
		flush()
		out, _ := handle[Path](t, w).Get(w, e)
		out.Field(0).Index(0).SetInt(3)
		out, _ = handle[Item](t, w).Get(w, e)
		out.Index(0).FieldByName("A").SetInt(3)
		same(t, []int{get[Path](t, w, e).Steps[0], ecs.Elements[Item](w, e)[0].A}, []int{1, 1})
	})
}

func TestEntitiesInDefinedTypesAreRemapped(t *testing.T) {
	w := newWorld(t)
	pack := define(t, w, "mod.Pack", "struct{ Leader ecs.Entity; Others []struct{ At [1]ecs.Entity } }")
	cmd, value := ecs.NewCommands(w), pack.New()
	wolf := cmd.Spawn(Value{})
	value.FieldByName("Leader").SetUint(uint64(wolf))
	others := value.FieldByName("Others")
	others.Set(reflect.MakeSlice(others.Type(), 1, 1))
	others.Index(0).Field(0).Index(0).SetUint(uint64(wolf))
	must(t, pack.Add(cmd, wolf, value))
	panics(t, func() { _ = pack.Add(ecs.NewCommands(w), w.Spawn(), value) }, "placeholder")
	must(t, cmd.Playback())
	first, _ := ecs.NewQuery[having[Value]](w).Single()
	for _, e := range []ecs.Entity{first, w.Instantiate(first)} {
		got, _ := pack.Get(w, e)
		same(t, fmt.Sprint(got.FieldByName("Leader"), got.FieldByName("Others")), fmt.Sprintf("%v [{[%[1]v]}]", e))
	}
}

func TestDefinitionsHaveOneIdentity(t *testing.T) {
	w, other := newWorld(t), newWorld(t)
	mana := define(t, w, "mod.Mana", "struct{ A, B int32 }")
	same(t, mana == define(t, other, "mod.Mana", "struct {\n\tA rune // left\n\tB int32\n}"), true)
	_, err := w.Define("mod.Mana", "struct{ A int32 }")
	says(t, err, "another type of that name")
	same(t, define(t, w, "mod.Last", "struct{ N int32; ecs.Enableable }").Type().Size(), 4)

	w.Spawn(mana.New().Interface())
	other.Spawn(define(t, other, "mod.Twin", "struct{ A, B int32 }").New().Interface())
	same(t, w.Hash() == other.Hash(), false)
}

var badDefinitions = map[string]string{
	"":                                    "not Go",
	"struct{ A int } x":                   "not Go",
	"[]int":                               "no struct type",
	"struct{ a int }":                     "capital",
	"struct{ _ int }":                     "capital",
	"struct{ A int; A bool }":             "two fields named A",
	"struct{ ecs.Shared; Shared int }":    "two fields named Shared",
	"struct{ A *int }":                    "Bad.A is a *int",
	"struct{ A []map[int]int }":           "Bad.A is a map[int]int",
	"struct{ A struct{ B func() } }":      "Bad.A.B is a func()",
	"struct{ A struct{} }":                "holds nothing",
	"struct{ A struct{ ecs.Shared } }":    "outermost",
	"struct{ ecs.Relation }":              "embeds ecs.Relation",
	"struct{ ecs.Shared; ecs.Element }":   "only one of",
	"struct{ ecs.Shared; ecs.Tracked }":   "only plain components",
	"struct{ ecs.Element `ecs:\"x\"` }":   "unknown tag",
	"struct{ A [0]int }":                  "length 0",
	"struct{ A [n]int }":                  "length n",
	"struct{ A [9999999999999999]int64 }": "more than 65536 bytes",
	"struct{ A, B [40000]byte }":          "more than 65536 bytes",
	"struct{ A [][][][][][][][][]int }":   "nests more than 8",

	"struct{ ecs.Element `ecs:\"inline=99\"`; A [999]byte }": "more than 65536 bytes",
}

func TestBadDefinitionsAreRefused(t *testing.T) {
	w := newWorld(t)
	known := len(w.ComponentTypes())
	for text, words := range badDefinitions {
		_, err := w.Define("mod.Bad", text)
		says(t, err, "Bad", words)
	}
	_, err := w.Define("mod.Bad", "struct{"+strings.Repeat(" ", 1<<14)+"}")
	says(t, err, "the limit is 16384")
	for _, name := range []string{"", "Mana", "a.b.c", "ecs.Name", "a b.C", "mod." + strings.Repeat("A", 200)} {
		_, err := w.Define(name, "struct{}")
		says(t, err, "no name for a type")
	}
	same(t, len(w.ComponentTypes()), known)
}

func FuzzDefine(f *testing.F) {
	for text := range badDefinitions {
		f.Add(text)
	}
	f.Add("struct{ ecs.Element `ecs:\"inline=2\"`; ecs.Cleanup; A, B [2]struct{ E ecs.Entity; S []string `x:\"y\"` } }")
	f.Fuzz(func(t *testing.T, text string) {
		w := newWorld(t, ecs.Workers(1))
		if c, err := w.Define("mod.Any", text); err == nil {
			same(t, c.Has(w, w.Spawn(c.New().Interface())), true)
		}
	})
}
