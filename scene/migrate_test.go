package scene_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"reflect"
	"testing"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

// migrate saves old as "game.T" and loads it as a New, which is declared as given.
func migrate[New any](t *testing.T, old any, declared scene.Type, options ...scene.Option) (v New, losses []string, err error) {
	t.Helper()
	saved, w := newWorld(t), newWorld(t)
	saved.SpawnN(300, old, Position{1, 2})
	name := "game.T"
	if declared.Value = v; declared.Formerly != nil {
		name = "game.Renamed"
	}
	s := capture(t, saved, scene.Types{"game.T": old, "test.Position": Position{}})
	in, err := s.Load(w, scene.Types{name: declared, "test.Position": Position{}}, options...)
	if err != nil {
		equal(t, "the number of entities after an error", w.Len(), 0)
		return v, nil, err
	}
	last := in.Entities()[299]
	equal(t, "the component beside it", get[Position](t, w, last), Position{1, 2})
	v, _ = ecs.Get[New](w, last)
	return v, in.Losses(), nil
}

func wantValue[T any](t *testing.T, got T, err error, want T) {
	t.Helper()
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("loaded %+v, %v\nwant   %+v", got, err, want)
	}
}

func TestFieldsMigrateByName(t *testing.T) {
	type part struct{ A, B int8 }
	type Old struct {
		Removed []string
		Small   int8
		Count   uint32
		Speed   float32
		Parts   []part
		Pair    [2]int16
		Fixed   [2]uint8
		ByName  map[string]uint16
		HP      int32
		Level   int
	}
	type newPart struct {
		Added string
		B     float32
	}
	type New struct {
		Level  Level // has gained marshaler methods
		Health int32 `scene:"was=Life,was=HP"`
		HP     string
		ByName map[string]int
		Fixed  []uint8
		Pair   [3]int16
		Parts  []newPart
		Speed  float64
		Count  int64
		Small  int
	}
	old := Old{[]string{"x"}, -5, math.MaxUint32, 0.1, []part{{1, -2}, {3, 4}}, [2]int16{6, 7}, [2]uint8{8, 9}, map[string]uint16{"k": 65535}, 100, 2}
	got, losses, err := migrate[New](t, old, scene.Type{Formerly: []string{"game.T"}})
	wantValue(t, got, err, New{2, 100, "", map[string]int{"k": 65535}, []uint8{8, 9}, [3]int16{6, 7, 0}, []newPart{{"", -2}, {"", 4}}, float64(float32(0.1)), math.MaxUint32, -5})
	equal(t, "the list of losses", fmt.Sprint(losses), "[New.Parts.A is gone New.Removed is gone]")
}

type Box[T any] struct{ V T }

// lossy checks that an Old cannot become a New unless that is allowed, and what it then becomes.
func lossy[Old, New any](t *testing.T, old Old, want New, message string) {
	t.Helper()
	_, _, err := migrate[Box[New]](t, Box[Old]{old}, scene.Type{}, scene.AllowLoss("Bo", "Position"))
	wantError(t, err, "].V "+message, "or load with AllowLoss(")
	got, losses, err := migrate[Box[New]](t, Box[Old]{old}, scene.Type{}, scene.AllowLoss(reflect.TypeFor[Box[New]]().Name()))
	wantValue(t, got.V, err, want)
	equal(t, "the number of losses", len(losses), 1)
}

func TestLosingDataNeedsLeave(t *testing.T) {
	lossy(t, float32(-1000.5), int8(-128), "was float32 and is now int8; declare a conversion")
	lossy(t, -1e300, float32(-math.MaxFloat32), "was float64 and is now float32")
	lossy(t, uint64(math.MaxUint64), float64(1<<64), "was uint64 and is now float64")
	lossy(t, 2.9, uint8(2), "was float64 and is now uint8")
	lossy(t, math.Inf(1), int64(math.MaxInt64), "was float64 and is now int64")
	lossy(t, math.NaN(), int32(0), "was float64 and is now int32")
	lossy(t, int8(-1), uint64(0), "was int8 and is now uint64")
	lossy(t, uint32(math.MaxUint32), int32(math.MaxInt32), "was uint32 and is now int32")
	lossy(t, int32(1<<24+1), float32(1<<24), "was int32 and is now float32")
	lossy(t, uint8(2), false, "was uint8 and is now bool")
	lossy(t, uint64(1<<31), ecs.Entity(0), "was uint64 and is now ecs.Entity")
	lossy(t, ecs.Entity(0), uint64(0), "was entity and is now uint64")
	lossy(t, [3]string{"a", "b", "c"}, [2]string{"a", "b"}, "had 3 elements and now has 2")
	lossy(t, []int32{1}, [1]int32{}, "was []int32 and is now [1]int32")
	lossy(t, polygon(3), blob.Ref[Position]{}, "is a blob that was built for another layout")

	type Renamed struct{ W int32 }
	_, _, err := migrate[Renamed](t, Box[int32]{1}, scene.Type{})
	wantError(t, err, "Renamed.V is gone, and W is new", `scene:"was=V"`)
	_, _, err = migrate[Team](t, Box[int32]{1}, scene.Type{})
	wantError(t, err, `Team had the role "data" and now has "shared"`)
}

func TestUnknownTypesAndLostBitsNeedLeave(t *testing.T) {
	type (
		Thawed    struct{ Since int16 }
		LikesOnly struct {
			ecs.Relation `ecs:"exclusive"`
		}
	)
	saved, w := newWorld(t), newWorld(t)
	a, b := saved.Spawn(Frozen{Since: 4}, Tag{}), saved.Spawn()
	ecs.SetEnabled[Frozen](saved, a, false)
	ecs.Relate(saved, a, a, Likes{})
	ecs.Relate(saved, a, b, Likes{})
	s, now := capture(t, saved, types), scene.Types{"test.Frozen": Thawed{}, "test.Likes": LikesOnly{}}
	allowed := []string{"nothing"}
	for _, step := range [][2]string{{"Thawed", "is switched off on some"}, {"test.Tag", "is not in the Types"}, {"LikesOnly", "has links that replace one another"}} {
		_, err := s.Load(w, now, scene.AllowLoss(allowed...))
		wantError(t, err, step[0]+" "+step[1])
		allowed = append(allowed, step[0])
	}
	in := must(s.Load(w, now, scene.AllowLoss()))
	equal(t, "the component", get[Thawed](t, w, in.Entities()[0]), Thawed{4})
}

func TestTransientAndDoubledTypesOnLoading(t *testing.T) {
	saved, w := newWorld(t), newWorld(t)
	e := saved.Spawn(Tag{}, Position{})
	ecs.Relate(saved, e, e, Likes{})
	s := capture(t, saved, types)
	_, err := s.Load(w, scene.Types{"test.Tag": scene.Type{Value: Position{}, Formerly: []string{"test.Position"}}})
	wantError(t, err, "has Position under two names")

	fewer := types.With(scene.Types{"test.Tag": scene.Type{Value: Tag{}, Transient: true}, "test.Likes": scene.Type{Value: Likes{}, Transient: true}})
	in := must(s.Load(w, fewer))
	if !bytes.Equal(capture(t, w, types).Bytes(), capture(t, saved, fewer).Bytes()) || len(in.Losses()) > 0 {
		t.Error("leaving types out on loading differs from leaving them out on saving")
	}
	equal(t, "the number of types", len(capture(t, w, types).Info().Types), 1)
}

func TestConversions(t *testing.T) {
	type (
		Degrees struct{ Angle float32 }
		Words   struct {
			Angle string
			Extra bool
		}
		Turns struct{ Angle float64 }
	)
	declared := scene.Type{Convert: []any{
		func(w Words) (Turns, error) {
			if w.Angle != "half" {
				return Turns{}, errors.New("unknown word")
			}
			return Turns{0.5}, nil
		},
		func(d Degrees) Turns { return Turns{float64(d.Angle) / 360} },
	}}
	type FewerWords struct{ Angle string }
	type Quarters struct{ Angle int8 }
	for old, want := range map[any]float64{
		Degrees{90}:        0.25, // an exact match comes before migration by name
		Turns{3}:           3,
		Quarters{2}:        2,
		FewerWords{"half"}: 0.5, // by name, and then through the function
	} {
		got, _, err := migrate[Turns](t, old, declared)
		wantValue(t, got, err, Turns{want})
	}
	_, _, err := migrate[Turns](t, Words{Angle: "some"}, declared)
	wantError(t, err, "converting Turns: unknown word")
}

func TestConversionsCarryEntities(t *testing.T) {
	type Targets struct{ All []ecs.Entity }
	saved, w := newWorld(t), newWorld(t)
	saved.Spawn(ecs.Name("a"), Target{saved.Spawn(ecs.Name("b"))})
	w.SpawnN(9)
	in := must(capture(t, saved, types).Load(w, scene.Types{"test.Target": scene.Type{
		Value: Targets{}, Convert: []any{func(old Target) Targets { return Targets{[]ecs.Entity{old.Entity, 1 << 31}} }},
	}}))
	wantValue(t, get[Targets](t, w, find(t, in, "a")).All, nil, []ecs.Entity{find(t, in, "b"), 0})
}

func TestAnIntThatDoesNotFitIsAnError(t *testing.T) {
	got, _, err := migrate[Box[int]](t, Box[int64]{1 << 40}, scene.Type{})
	if math.MaxInt == math.MaxInt32 {
		wantError(t, err, "does not fit this platform's int")
	} else {
		wantValue(t, int64(got.V), err, 1<<40)
	}
}
