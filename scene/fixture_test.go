package scene_test

import (
	"bytes"
	"errors"
	"math"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/scene"
)

// One type for each way of storing something. testdata/format1.weft holds them
// all, so they must not change.
type (
	Position struct{ X, Y float32 }
	Tag      struct{}
	Frozen   struct {
		ecs.Enableable
		Since int16
	}
	Team struct {
		ecs.Shared
		Color  string
		Leader ecs.Entity
	}
	Waypoint struct {
		ecs.Element `ecs:"inline=2"`
		At          Position
		Guard       ecs.Entity
	}
	Mark   struct{ ecs.Element }
	Bounds struct {
		ecs.PerChunk
		Radius float32
	}
	Handle struct {
		ecs.Cleanup
		Slot uint32
	}
	Score struct {
		ecs.Tracked
		Points int
	}
	Likes struct {
		ecs.Relation
		Weight float32
		Via    ecs.Entity
	}
	ChildOf struct {
		ecs.Relation `ecs:"exclusive,cascade"`
	}
	Target  struct{ ecs.Entity } // which has Entity's MarshalText, and must be remapped all the same
	Numbers struct {
		B   bool
		I64 int64
		I8  int8
		I16 int16
		I32 int32
		U8  uint8
		U16 uint16
		U32 uint32
		U64 uint64
		I   int
		U   uint
		F32 float32
		F64 float64
		C   complex64
		A   [2][2]uint16
	}
	Tree struct {
		Label    string
		Children []Tree
	}
	Inventory struct {
		Items   map[string][]int32
		Slots   [2]Target
		When    time.Time
		Level   Level
		Address netip.Addr
		secret  []byte
		Cache   *int `scene:"-"`
	}
	Threat struct{ By map[ecs.Entity]float32 }
	Shape  struct{ Outline blob.Ref[Polygon] }

	Level   int
	Polygon struct {
		Corners blob.Array[Position]
		Closed  bool
	}
)

func (l Level) MarshalText() ([]byte, error) {
	if l < 0 {
		return nil, errors.New("below ground")
	}
	return bytes.Repeat([]byte("*"), int(l)), nil
}

func (l *Level) UnmarshalText(text []byte) error {
	if *l = Level(len(text)); strings.Trim(string(text), "*") != "" {
		return errors.New("not all stars")
	}
	return nil
}

func (t *Threat) RemapEntities(remap func(ecs.Entity) ecs.Entity) {
	by := map[ecs.Entity]float32{}
	for e, v := range t.By {
		by[remap(e)] = v
	}
	t.By = by
}

func (p *Polygon) Validate(blob.Ref[Polygon]) error {
	if p.Closed && p.Corners.Len() < 3 {
		return errors.New("too few corners")
	}
	return nil
}

var types = scene.Types{
	"test.Position": Position{}, "test.Tag": Tag{}, "test.Frozen": Frozen{}, "test.Team": Team{},
	"test.Waypoint": Waypoint{}, "test.Mark": Mark{}, "test.Bounds": Bounds{}, "test.Handle": Handle{},
	"test.Score": Score{}, "test.Likes": Likes{}, "test.ChildOf": ChildOf{}, "test.Target": Target{},
	"test.Numbers": Numbers{}, "test.Tree": Tree{}, "test.Inventory": Inventory{}, "test.Threat": Threat{},
	"test.Shape": Shape{},
}

func polygon(corners int) blob.Ref[Polygon] {
	var b blob.Builder
	points := make([]Position, corners)
	for i := range points {
		points[i] = Position{float32(i), float32(-i)}
	}
	return must(blob.Build(&b, Polygon{Corners: blob.NewArray(&b, points)}))
}

// everything returns a world with every kind of thing that a scene can hold. Its
// entities are made in storage order, so a load into an empty world has the same hash.
func everything(t testing.TB) *ecs.World {
	w := newWorld(t)
	hero := w.Spawn(ecs.Name("hero"), Position{1, 2}, Frozen{Since: -3}, Score{Points: 1 << 30}, Handle{Slot: 7})
	twin := w.Spawn(ecs.Name("twin \"é\"\n\xff"), Position{float32(math.Inf(-1)), 1e-30}, Frozen{}, Score{}, Handle{})
	ecs.SetEnabled[Frozen](w, twin, false)
	w.Spawn()
	w.Spawn(Numbers{true, math.MinInt64, -8, -16, -32, 8, 16, 32, math.MaxUint64, -1, 1, float32(math.NaN()), math.Copysign(0, -1), 1 + 2i, [2][2]uint16{{1, 2}, {3, 4}}})
	w.Spawn(Tree{"root", []Tree{{"left", []Tree{{"leaf", nil}}}, {"right", nil}}}, Threat{map[ecs.Entity]float32{hero: 1, twin: 0.5}})
	w.Spawn(Inventory{
		Items: map[string][]int32{"keys": {1, 2}, "coins": {3}, "": nil}, Slots: [2]Target{{twin}, {}},
		When: time.Unix(1e9, 5).UTC(), Level: 3, Address: netip.MustParseAddr("192.0.2.1"), secret: []byte{0, 255},
	})
	w.Spawn(Team{Color: "red", Leader: hero}, []Waypoint{{At: Position{1, 1}}, {Guard: twin}, {Guard: hero}}, []Mark{{}, {}}, Bounds{})
	w.Spawn(Team{Color: "blue"}, []Waypoint{}, scene.Section{Number: 2}, Target{hero})
	member := w.Spawn(ecs.Prefab{}, Shape{polygon(3)})
	w.Spawn(ecs.Prefab{}, Shape{polygon(3)})
	w.Spawn(ecs.Prefab{}, Shape{})
	root := w.Spawn(ecs.Prefab{}, ecs.Inactive{}, Tag{}, Shape{polygon(4)}, []ecs.Linked{{Entity: member}}, []ecs.Export{{Entity: member}})
	ecs.Relate(w, twin, hero, Likes{Weight: 2, Via: root})
	ecs.Relate(w, hero, twin, Likes{Weight: 1})
	ecs.Relate(w, member, root, ChildOf{})
	return w
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newWorld(t testing.TB) *ecs.World { return ecstest.NewWorld(t, ecs.Workers(1)) }

// capture returns a scene of entities that refer to no others.
func capture(t testing.TB, w *ecs.World, types scene.Types, selections ...scene.Selection) *scene.Scene {
	t.Helper()
	s, dangling, err := scene.Capture(w, types, selections...)
	if err != nil || len(dangling) > 0 {
		t.Fatalf("Capture: %v, dangling %v", err, dangling)
	}
	return s
}

func find(t testing.TB, in *scene.Instance, name string) ecs.Entity {
	t.Helper()
	e, ok := in.Find(name)
	if !ok {
		t.Fatalf("the instance has no %q", name)
	}
	return e
}

func get[T any](t testing.TB, w *ecs.World, e ecs.Entity) T {
	t.Helper()
	v, ok := ecs.Get[T](w, e)
	if !ok {
		t.Fatalf("entity %v has no %T", e, v)
	}
	return v
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error is %v\nwant one with %q", err, part)
		}
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
