package scene_test

import (
	"fmt"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

func ExampleTypes_defined() {
	w := ecs.NewWorld()
	defer w.Close()
	mana, _ := w.Define("mod.Mana", "struct{ Left float32 }")
	w.Spawn(mana.New().Interface())

	types := scene.Types{"mod.Mana": mana}
	saved, _, _ := scene.Capture(w, types)
	_, err := saved.Load(w, types)
	fmt.Println(w.Len(), err)
	// Output: 2 <nil>
}

func typesOf(components ...ecs.Component) scene.Types {
	types := scene.Types{}
	for _, c := range components {
		types[c.String()] = c
	}
	return types
}

func TestDefinedTypesAreSavedRemappedAndMigrated(t *testing.T) {
	w := newWorld(t)
	spell := must(w.Define("mod.Spell", "struct{ ecs.Enableable; Cost int16; At ecs.Entity; Words []string }"))
	runes := must(w.Define("mod.Rune", "struct{ ecs.Element; N uint8 }"))
	value := spell.New()
	value.FieldByName("Cost").SetInt(300)
	value.FieldByName("At").SetUint(uint64(w.Spawn(ecs.Name("troll"))))
	value.FieldByName("Words").Set(reflect.ValueOf([]string{"a", "b"}))
	w.Spawn(ecs.Name("mage"), ecs.Off(value.Interface()), reflect.MakeSlice(runes.New().Type(), 3, 3).Interface())
	binary := capture(t, w, typesOf(spell, runes))

	for _, s := range []*scene.Scene{binary, must(scene.Parse(must(binary.JSON())))} {
		later := newWorld(t)
		later.SpawnN(5)
		newer := must(later.Define("mod.Spell", "struct{ Words []string; At ecs.Entity; Price float64 `scene:\"was=Cost\"`; ecs.Enableable }"))
		in := must(s.Load(later, typesOf(newer, runes)))
		mage := find(t, in, "mage")
		got, _ := newer.Get(later, mage)
		list, _ := runes.Get(later, mage)
		equal(t, "the spell", fmt.Sprint(got.FieldByName("Price"), got.FieldByName("Words"), got.FieldByName("At"), newer.IsEnabled(later, mage), list.Len()),
			fmt.Sprint(300, []string{"a", "b"}, find(t, in, "troll"), false, 3))
	}
	_, _, err := scene.Capture(w, typesOf(runes))
	wantError(t, err, "mod.Spell")

	path, resumed := filepath.Join(t.TempDir(), "run"), newWorld(t)
	equal(t, "saving", scene.SaveCheckpoint(path, w, typesOf(spell, runes)), nil)
	equal(t, "loading", scene.LoadCheckpoint(path, resumed, typesOf(spell, runes)), nil)
	equal(t, "the hash", resumed.Hash(), w.Hash())
}
