package scene_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

type Owner ecs.Entity

func (Owner) IsEntity() {}

type (
	Deed  struct{ Holder Owner }
	Fixed struct {
		To ecs.Entity `ecs:"immutable"`
	}
	Friends struct{ ByRole map[string]ecs.Entity }
	// Mind has a method of its own over that of Friends.
	Mind struct {
		Friends
		Foes map[string]ecs.Entity
	}
	// Packed shows its entity only to its method.
	Packed struct{ Bits uint64 }
)

func (f *Friends) RemapEntities(remap func(ecs.Entity) ecs.Entity) {
	for role, e := range f.ByRole {
		f.ByRole[role] = remap(e)
	}
}

func (m *Mind) RemapEntities(remap func(ecs.Entity) ecs.Entity) {
	m.Friends.RemapEntities(remap)
	(&Friends{m.Foes}).RemapEntities(remap)
}

func (p *Packed) RemapEntities(remap func(ecs.Entity) ecs.Entity) {
	p.Bits = uint64(remap(ecs.Entity(p.Bits)))
}

func TestEveryFormOfReferenceIsRemapped(t *testing.T) {
	types := scene.Types{"Deed": Deed{}, "Fixed": Fixed{}, "Mind": Mind{}, "Packed": Packed{}}
	saved, w := newWorld(t), newWorld(t)
	saved.Destroy(saved.SpawnN(3)...)
	orc := saved.Spawn(ecs.Name("orc"))
	roles := map[string]ecs.Entity{"first": orc}
	original := saved.Spawn(ecs.Name("hero"), Deed{Owner(orc)}, Fixed{orc}, Mind{Friends{roles}, roles}, Packed{uint64(orc)})
	w.SpawnN(5)
	in := must(capture(t, saved, types).Load(w, types))
	equal(t, "the saved value afterwards", get[Packed](t, saved, original).Bits, uint64(orc))
	hero, orc := find(t, in, "hero"), find(t, in, "orc")
	mind := get[Mind](t, w, hero)
	sameList(t, "the references", []ecs.Entity{
		ecs.Entity(get[Deed](t, w, hero).Holder), get[Fixed](t, w, hero).To, mind.ByRole["first"], mind.Foes["first"], ecs.Entity(get[Packed](t, w, hero).Bits),
	}, orc, orc, orc, orc, orc)
}

// Boxed marshals whatever it holds as text.
type Boxed struct{ V any }

func (b Boxed) MarshalText() ([]byte, error) { return fmt.Append(nil, b.V), nil }

func (b *Boxed) UnmarshalText(text []byte) error {
	b.V = string(text)
	return nil
}

func TestAReferenceOutOfReachIsNotSaved(t *testing.T) {
	type (
		Behind struct {
			All []ecs.Entity `ecs:"immutable"`
		}
		Beside struct {
			Friends
			Foes map[string]Owner
		}
		Node struct {
			E     ecs.Entity
			Named map[string][]Node
		}
		Nodes []Node
	)
	type Deep struct{ Roots []Node }
	for field, v := range map[string]any{"Behind.All": Behind{}, "Beside.Foes": Beside{}, "Nodes.Named.E": Nodes{}, "Deep.Roots.Named.E": Deep{}} {
		w := newWorld(t)
		w.Spawn(v)
		_, _, err := scene.Capture(w, scene.Types{"T": v})
		wantError(t, err, field+" holds an entity where the world cannot remap it")
	}

	w, types := newWorld(t), scene.Types{"Boxed": Boxed{}}
	e := w.Spawn(Boxed{"text"})
	equal(t, "a boxed string", get[Boxed](t, w, must(capture(t, w, types).Load(w, types)).Entities()[0]).V, "text")
	ecs.Set(w, e, Boxed{e})
	_, _, err := scene.Capture(w, types)
	wantError(t, err, "an entity in marshaled bytes cannot be remapped")
}

func TestANumberDoesNotBecomeAnEntity(t *testing.T) {
	type Before struct{ Holder uint64 }
	saved, w := newWorld(t), newWorld(t)
	saved.Spawn(Before{uint64(saved.Spawn())})
	s, types := capture(t, saved, scene.Types{"Deed": Before{}}), scene.Types{"Deed": Deed{}}
	_, err := s.Load(w, types)
	wantError(t, err, "Deed.Holder was uint64", "does not say which entity it means")
	equal(t, "the holder, given up", get[Deed](t, w, must(s.Load(w, types, scene.AllowLoss())).Entities()[1]).Holder, 0)
}

// Stamp overrides the marshalers of the time that it embeds, which cannot be saved beside a pointer.
type Stamp struct {
	time.Time
	Note *string
}

func (s Stamp) MarshalBinary() ([]byte, error) { return []byte(*s.Note), nil }

func (s *Stamp) UnmarshalBinary(data []byte) error {
	s.Note = new(string(data))
	return nil
}

func TestATypeMayOverrideAnEmbeddedMarshaler(t *testing.T) {
	w, types := newWorld(t), scene.Types{"Stamp": Stamp{}}
	w.Spawn(Stamp{Note: new("late")})
	equal(t, "the note", *get[Stamp](t, w, must(capture(t, w, types).Load(w, types)).Entities()[0]).Note, "late")
}

// Moody calls mood whenever it is remapped.
type Moody struct{ To ecs.Entity }

var (
	mood       = func(_, _ ecs.Entity) {}
	moodyTypes = scene.Types{"Moody": Moody{}}
)

func (m *Moody) RemapEntities(remap func(ecs.Entity) ecs.Entity) {
	from := m.To
	m.To = remap(from)
	mood(from, m.To)
}

func moodyScene(t *testing.T) *scene.Scene {
	calm := mood
	t.Cleanup(func() { mood = calm })
	w := newWorld(t)
	w.Spawn(ecs.Name("moody"), Moody{w.Spawn(scene.Section{Number: 1})})
	return capture(t, w, moodyTypes)
}

func TestAMethodThatMisbehavesChangesNothing(t *testing.T) {
	for want, misbehave := range map[string]func(*ecs.World){
		"no mood":                        func(*ecs.World) { panic("no mood") },
		"inside an observer or callback": func(w *ecs.World) { w.Spawn() },
	} {
		t.Run(want, func(t *testing.T) {
			s, w := moodyScene(t), newWorld(t)
			in, staged := must(s.Load(w, moodyTypes, scene.Sections(0))), must(s.Stage(moodyTypes))
			hash, calm := w.Hash(), mood
			mood = func(_, _ ecs.Entity) { misbehave(w) }
			_, loading := s.Load(w, moodyTypes)
			_, joining := staged.Join(w)
			for _, err := range []error{loading, joining, in.Load(1), in.Reload(s)} {
				wantError(t, err, "Moody.RemapEntities panicked", want)
			}
			equal(t, "the hash", w.Hash(), hash)

			mood = calm
			succeed(t, in.Load(1))
			for _, in := range []*scene.Instance{in, must(staged.Join(w))} {
				equal(t, "whether the reference is alive", w.Alive(get[Moody](t, w, find(t, in, "moody")).To), true)
			}
		})
	}
}

func TestAMethodThatPanicsAfterItsRehearsalIsReported(t *testing.T) {
	s, w := moodyScene(t), newWorld(t)
	w.SpawnN(3)
	part := must(s.Load(w, moodyTypes, scene.Sections(0)))
	upset := errors.New("upset")
	mood = func(from, to ecs.Entity) {
		if from != to {
			panic(upset)
		}
	}
	whole, err := s.Load(w, moodyTypes)
	for _, err := range []error{err, whole.Reload(s), part.Load(1)} {
		wantError(t, err, "the entities are loaded")
		equal(t, "whether the error wraps the panic", errors.Is(err, upset), true)
	}
	for _, in := range []*scene.Instance{whole, part} {
		equal(t, "the number of entities", len(in.Entities()), 2)
		equal(t, "the value", get[Moody](t, w, find(t, in, "moody")), Moody{})
	}
}

// Brittle panics on saving if it is 1, and on loading in any case.
type Brittle int

func (b Brittle) MarshalText() ([]byte, error) { return []byte{"x"[b]}, nil }

func (*Brittle) UnmarshalText([]byte) error { panic("cracked") }

func TestAPanickingMarshalerOrConversionIsAnError(t *testing.T) {
	w, brittle := newWorld(t), scene.Types{"T": Brittle(0)}
	e := w.Spawn(Brittle(0))
	s, hash := capture(t, w, brittle), w.Hash()
	_, err := s.Load(w, brittle)
	wantError(t, err, "Brittle: UnmarshalText panicked: cracked")
	_, err = s.Load(w, scene.Types{"T": scene.Type{Value: Position{}, Convert: []any{func(string) Position { panic("lost") }}}})
	wantError(t, err, "converting Position", "panicked: lost")
	equal(t, "the hash", w.Hash(), hash)
	ecs.Set(w, e, Brittle(1))
	_, _, err = scene.Capture(w, brittle)
	wantError(t, err, "MarshalText panicked")
	w.Destroy(e)
	equal(t, "the number of entities", w.Len(), 0)
}

func TestKeysThatAreStoredAlikeHaveOneOrder(t *testing.T) {
	type Odds struct{ By map[float64]Shape }
	w, odds, types := newWorld(t), Odds{map[float64]Shape{}}, scene.Types{"Odds": Odds{}}
	for corners := range 20 {
		odds.By[math.NaN()] = Shape{polygon(corners)}
	}
	w.Spawn(odds)
	first := capture(t, w, types).Bytes()
	for range 5 {
		equal(t, "whether the bytes are the same", bytes.Equal(capture(t, w, types).Bytes(), first), true)
	}
}
