package anim_test

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/scene/replica"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

// ownTypes is a program's own list, with its own names.
var ownTypes = scene.Types{
	"player": anim.Player{}, "target": anim.Target{}, "track": anim.Track{}, "rest": anim.RestWeight{},
	"local": transform.Local{}, "world": transform.World{}, "morph": skin.MorphWeight{},
}

// linked names the actor, and makes its bones its linked group.
func (a actor) linked() actor {
	ecs.Add(a.w, a.player, ecs.Name("actor"))
	for _, bone := range a.bones {
		ecs.Append(a.w, a.player, ecs.Linked{Entity: bone})
	}
	return a
}

// as returns the actor that is the given entity.
func (a actor) as(w *ecs.World, player ecs.Entity) actor {
	a.w, a.player, a.bones = w, player, nil
	for _, target := range ecs.Elements[anim.Target](w, player) {
		a.bones = append(a.bones, target.Entity)
	}
	return a
}

func (a actor) in(w *ecs.World, level *scene.Instance) actor {
	player, _ := level.Find("actor")
	return a.as(w, player)
}

func (a actor) captured(types scene.Types) *scene.Scene {
	a.t.Helper()
	s, _, err := scene.Capture(a.w, types)
	if err != nil {
		a.t.Fatal(err)
	}
	return s
}

func (a actor) emptyWorld() *ecs.World { return newWorld(a.t, ecs.Workers(1)) }

// A move takes a linked actor somewhere, and returns it there. One that goes back in time calls stray before it does.
type move func(a actor, stray func(actor)) actor

var moves = map[string]move{
	"Instantiate": func(a actor, _ func(actor)) actor {
		defer a.w.Destroy(a.player)
		return a.as(a.w, a.w.Instantiate(a.player))
	},
	"Merge": func(a actor, _ func(actor)) actor {
		w := a.emptyWorld()
		return a.as(w, must(w.Merge(a.w))(a.player))
	},
	"Import": func(a actor, _ func(actor)) actor {
		w := a.emptyWorld()
		return a.as(w, must(w.Import(a.w, a.player))(a.player))
	},
	"Load": func(a actor, _ func(actor)) actor {
		w := a.emptyWorld()
		return a.in(w, must(a.captured(ownTypes).Load(w, ownTypes)))
	},
	"Stage JSON": func(a actor, _ func(actor)) actor {
		w, s := a.emptyWorld(), must(scene.Parse(must(a.captured(ownTypes).JSON())))
		return a.in(w, must(must(s.Stage(ownTypes)).Join(w)))
	},
	"Load before the system is added": func(a actor, _ func(actor)) actor {
		w := ecs.NewWorld(ecs.Workers(1))
		a.t.Cleanup(w.Close)
		level := must(a.captured(ownTypes).Load(w, ownTypes))
		anim.AddSystems(w.Root())
		return a.in(w, level)
	},
	"Reload": func(a actor, stray func(actor)) actor {
		w, s := a.emptyWorld(), a.captured(ownTypes)
		level := must(s.Load(w, ownTypes))
		stray(a.in(w, level))
		if err := level.Reload(s); err != nil {
			a.t.Fatal(err)
		}
		return a.in(w, level)
	},
	"Restore": func(a actor, stray func(actor)) actor {
		saved := must(a.w.Snapshot())
		stray(a)
		a.w.Restore(saved)
		return a
	},
	"checkpoint": func(a actor, _ func(actor)) actor {
		w, types := a.emptyWorld(), scene.Types{"event": anim.Event{}}.With(ownTypes)
		must(must(scene.CaptureCheckpoint(a.w, types)).Load(w, types))
		return a.as(w, a.player)
	},
}

var moveNames = slices.Sorted(maps.Keys(moves))

// freshPose returns the pose of a new actor that is given this one's clips, which must not be fading.
func (a actor) freshPose() []bone {
	fresh := actor{puppet: puppet{t: a.t, w: a.emptyWorld()}, rest: a.rest}
	player, _ := ecs.Get[anim.Player](a.w, a.player)
	fresh.player = fresh.w.Spawn(anim.Player{Playback: player.Playback}, a.tracks())
	for _, rest := range a.rest {
		fresh.bones = append(fresh.bones, fresh.addBone(rest))
	}
	fresh.after(0)
	return fresh.pose()
}

func TestAnyHistoryEndsInThePoseOfAFreshCharacter(t *testing.T) {
	eachSeed(t, 16, func(t *testing.T, r *rand.Rand, s stock, a actor) {
		change := pick(r, actor.changePlayer, actor.changePlayer, actor.change)
		stray := func(a actor) {
			change(a, r, s)
			a.after(0.2)
		}
		a = a.linked()
		for range 8 {
			var history []string
			for range 1 + r.IntN(6) {
				step := pick(r, "change", "change", "update", pick(r, moveNames...), pick(r, moveNames...))
				history = append(history, step)
				switch step {
				case "change":
					change(a, r, s)
				case "update":
					a.after(pick(r, 0, 0.05, 0.3))
				default:
					a = moves[step](a, stray)
				}
			}
			a.after(2) // every fade is over
			if d := distance(a.pose(), a.freshPose()); d > 1e-6 {
				t.Fatalf("after %q, the pose is off by %v", history, d)
			}
		}
	})
}

func TestAMovedCharacterResetsOnlyWhatWasAnimated(t *testing.T) {
	first, second, third := newClip(t, slide(0, 0, 8)), newClip(t, slide(1, 0, 8)), newClip(t, slide(2, 0, 8))
	for name, move := range moves {
		for _, when := range []string{"before", "after"} {
			t.Run(when+" "+name, func(t *testing.T) {
				a := actor{puppet: newPuppet(t, newWorld(t, ecs.Workers(1)), 3, anim.Play(first))}.linked()
				ecs.Set(a.w, a.bones[2], transform.At(42, 0, 0))
				a.after(0.5, 4, -1, 42)
				if when == "before" {
					ecs.Set(a.w, a.player, anim.Play(second))
				}
				a = move(a, func(a actor) {
					ecs.Set(a.w, a.player, anim.Play(third))
					a.after(0.5, -1, -1, 4)
				})
				if when == "after" {
					ecs.Set(a.w, a.player, anim.Play(second))
				}
				a.after(0.25, -1, 2, 42)
			})
		}
	}
}

// posedActor returns an actor whose first bone has been animated to x = 4, and a clip for its second.
func posedActor(t *testing.T) (actor, clipRef) {
	t.Helper()
	a := actor{puppet: newPuppet(t, newWorld(t, ecs.Workers(1)), 2, anim.Play(newClip(t, slide(0, 0, 8))))}.linked()
	a.after(0.5, 4, -1)
	return a, newClip(t, slide(1, 0, 8))
}

func TestACopyMadeByCommandsLeavesNoPoseBehind(t *testing.T) {
	a, next := posedActor(t)
	var clone ecs.Entity
	a.w.AddSystem("clone", &cloner{prefab: a.player, clip: next})
	a.after(0)
	for _, e := range ecs.NewQuery[players](a.w).AppendEntities(nil) {
		if e != a.player {
			clone = e
		}
	}
	a.as(a.w, clone).after(0.25, -1, 2)
}

type players struct {
	ecs.Query
	_ ecs.With[anim.Player]
}

// cloner makes one copy of a prefab, and gives it a clip.
type cloner struct {
	Cmd    ecs.Commands
	prefab ecs.Entity
	clip   clipRef
}

func (j *cloner) Update() {
	if j.prefab != 0 {
		ecs.Set(j.Cmd, j.Cmd.Instantiate(j.prefab), anim.Play(j.clip))
		j.prefab = 0
	}
}

func TestRebuiltTargetsLeaveNoPoseBehind(t *testing.T) {
	a, next := posedActor(t)
	targets := slices.Clone(ecs.Elements[anim.Target](a.w, a.player))
	ecs.Remove[anim.Target](a.w, a.player)
	ecs.SetBuffer(a.w, a.player, targets...)
	ecs.Set(a.w, a.player, anim.Play(next))
	a.after(0.25, -1, 2)
}

func TestASceneWithoutItsPlayersLeavesNoPoseBehind(t *testing.T) {
	a, next := posedActor(t)
	w, types := a.emptyWorld(), ownTypes.With(scene.Types{"player": scene.Type{Value: anim.Player{}, Transient: true}})
	a = a.in(w, must(a.captured(types).Load(w, types)))
	ecs.Add(w, a.player, anim.Play(next))
	a.after(0.25, -1, 2)
}

func TestPlayersThatAreTransientOnlyOnLoadingLeaveNoPoseBehind(t *testing.T) {
	// More characters than a chunk holds, of which each has animated one of two bones.
	a, next := posedActor(t)
	copies := ecs.InstantiateN(a.w, a.player, 300)
	for i := 0; i < len(copies); i += 3 {
		ecs.Set(a.w, copies[i], anim.Play(next))
	}
	a.after(0.25)
	types := maps.Clone(ownTypes)
	delete(types, "player")
	types["renamed"] = scene.Type{Value: anim.Player{}, Transient: true, Formerly: []string{"player"}}
	w := a.emptyWorld()
	level := must(a.captured(ownTypes).Load(w, types))
	if n := ecs.NewQuery[players](w).Count(); n > 0 {
		t.Fatalf("%d players have been loaded", n)
	}
	var characters []actor
	for _, e := range level.Entities() {
		if ecs.Has[anim.Target](w, e) {
			ecs.Add(w, e, anim.Player{})
			characters = append(characters, a.as(w, e))
		}
	}
	if len(characters) != len(copies)+1 {
		t.Fatalf("%d characters have been loaded", len(characters))
	}
	for _, c := range characters {
		c.after(0, -1, -1)
	}
}

// mirror returns a function that sends the actor's world to one client, and returns the actor there.
func (a actor) mirror(types scene.Types) (send func() actor) {
	w := a.emptyWorld()
	server, client := must(replica.NewServer(a.w, types)), must(replica.NewClient(w, types, nil))
	view := server.NewView()
	return func() actor {
		a.t.Helper()
		if err := server.Capture(); err != nil {
			a.t.Fatal(err)
		}
		must(client.Apply(view.Delta(client.Ack())))
		player, _ := client.Entity(replica.ID(a.player))
		return a.as(w, player)
	}
}

func TestAClientPredictsTheServersPose(t *testing.T) {
	eachSeed(t, 16, func(t *testing.T, r *rand.Rand, s stock, a actor) {
		send := a.mirror(ownTypes)
		change := pick(r, actor.changePlayer, actor.change)
		for frame := range 12 {
			change(a, r, s)
			a.after(pick(r, 0.05, 0.3))
			there := send()
			confirmed := must(there.w.Snapshot())
			ecs.Add(there.w, there.player, anim.Player{})
			ecs.SetBuffer[anim.Track](there.w, there.player)
			there.after(0)
			if d := distance(there.pose(), there.freshPose()); d > 1e-6 {
				t.Fatalf("frame %d: the pose is off by %v", frame, d)
			}
			there.w.Restore(confirmed)
			if r.IntN(4) == 0 {
				there.after(0)
			}
		}
	})
}

func TestAClientResetsOnlyWhatWasLastAnimated(t *testing.T) {
	a, next := posedActor(t)
	send := a.mirror(ownTypes)
	send()
	ecs.Set(a.w, a.player, anim.Play(next))
	a.after(0.25, -1, 2)
	ecs.Set(a.w, a.bones[0], transform.At(42, 0, 0))
	send()
	ecs.Set(a.w, a.player, anim.Play(newClip(t, slide(2, 0, 8)))) // between an update and a capture
	send().after(0.25, 42, -1)
}

func TestAClientResetsWhatItHasAnimatedItself(t *testing.T) {
	a, next := posedActor(t)
	send := a.mirror(ownTypes)
	there := send()
	ecs.Set(there.w, there.player, anim.Play(next))
	there.after(0.25, -1, 2)
	a.after(0.25, 6, -1)
	send().after(0, 6, -1)
}

func TestAMarkIsRefusedAsAComponent(t *testing.T) {
	w, mark := newWorld(t), anim.Target{}.RequiredComponents()[0]
	const want = "it is no component"
	if _, err := w.ComponentOf(reflect.TypeOf(mark)); !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("ComponentOf gives %v", err)
	}
	defer func() {
		if raised := recover(); !strings.Contains(fmt.Sprint(raised), want) || w.Len() > 0 {
			t.Errorf("Spawn gives %v, and %d entities", raised, w.Len())
		}
	}()
	w.Spawn(mark)
}

func storesMarks(s *scene.Scene) bool {
	return slices.ContainsFunc(s.Info().Types, func(t scene.TypeInfo) bool { return strings.HasSuffix(t.Name, "#sidecar") })
}

func TestScenesStoreMarksOnlyIfTheyMust(t *testing.T) {
	a, next := posedActor(t)
	if storesMarks(a.captured(ownTypes)) {
		t.Error("a scene stores marks that its players imply")
	}
	ecs.Set(a.w, a.player, anim.Play(next))
	s, w := a.captured(ownTypes), a.emptyWorld()
	if !storesMarks(s) {
		t.Error("a scene lacks the mark of a replaced player")
	}
	loaded := a.in(w, must(s.Load(w, ownTypes)))
	if !bytes.Equal(loaded.captured(ownTypes).Bytes(), s.Bytes()) {
		t.Error("loading and saving changes the scene")
	}
	for d := range must(scene.Diff(s, w, ownTypes)) {
		t.Errorf("the scene differs from its world: %v", d)
	}
	for d := range must(scene.Diff(must(scene.CaptureCheckpoint(w, ownTypes)), w, ownTypes)) {
		t.Errorf("a checkpoint differs from its world: %v", d)
	}
}

func TestMarksChangeNoHashAndNoArchetype(t *testing.T) {
	a, next := posedActor(t)
	ecs.Set(a.w, a.player, anim.Play(next))
	byHand := actor{puppet: newPuppet(t, a.emptyWorld(), 2, anim.Play(next))}.linked()
	ecs.Set(byHand.w, byHand.bones[0], transform.At(4, 0, 0))
	if a.w.Hash() != byHand.w.Hash() {
		t.Error("the hash differs from that of the same world made by hand")
	}
	a.after(0.25, -1, 2)
	byHand.after(0.25, 4, 2)

	ecs.Remove[anim.Target](a.w, a.player)
	like := a.w.Spawn(anim.Player{}, ecs.Name("like"), []ecs.Linked{})
	for c := range ecs.NewQuery[players](a.w).Chunks() {
		if want := []ecs.Entity{a.player, like}; !slices.Equal(c.Entities(), want) {
			t.Errorf("without targets, a chunk has %v, want %v", c.Entities(), want)
		}
	}
}

func TestReloadMatchesNamelessCharactersWithOrWithoutMarks(t *testing.T) {
	a, next := posedActor(t)
	ecs.Remove[ecs.Name](a.w, a.player)
	w := a.emptyWorld()
	level := must(a.captured(ownTypes).Load(w, ownTypes))
	player := ecs.NewQuery[players](w).AppendEntities(nil)[0]
	ecs.Set(a.w, a.player, anim.Play(next))
	if err := level.Reload(a.captured(ownTypes)); err != nil || !w.Alive(player) {
		t.Fatalf("the reload gives %v, and has kept the player: %v", err, w.Alive(player))
	}
	a.as(w, player).after(0.25, -1, 2)
}

func TestAStoredMarkGoesWithItsTargets(t *testing.T) {
	a, next := posedActor(t)
	ecs.Set(a.w, a.player, anim.Play(next))
	s := a.captured(ownTypes)
	for name, entry := range map[string]scene.Types{
		"unknown":      {},
		"transient":    {"target": scene.Type{Value: anim.Target{}, Transient: true}},
		"another type": {"target": anim.RootMotion{}},
	} {
		types := maps.Clone(ownTypes)
		delete(types, "target")
		maps.Copy(types, entry)
		w := a.emptyWorld()
		if loaded := a.in(w, must(s.Load(w, types, scene.AllowLoss("target", "RootMotion")))); len(loaded.bones) > 0 {
			t.Errorf("%s: the targets have been loaded", name)
		}
	}

	// By hand, a file can have the mark alone.
	text := string(must(s.JSON()))
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return strings.Contains(line, `"target": [`) })
	w := a.emptyWorld()
	if loaded := a.in(w, must(must(scene.Parse([]byte(strings.Join(lines, "\n")))).Load(w, ownTypes))); len(loaded.bones) > 0 {
		t.Error("the targets are still in the file")
	}
}

func TestATypeMayEmbedTarget(t *testing.T) {
	type labelled struct {
		anim.Target
		Label int32
	}
	a, next := posedActor(t)
	ecs.Append(a.w, a.player, labelled{Label: 1})
	ecs.Remove[labelled](a.w, a.player)
	a = moves["Instantiate"](a, nil)
	ecs.Set(a.w, a.player, anim.Play(next))
	a.after(0.25, -1, 2)
}
