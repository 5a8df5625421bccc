package scene_test

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/transform"
)

type (
	Door   struct{ Open bool }
	Switch struct{ Door ecs.Entity }
	Sound  struct{ Stop func() }
)

var gameTypes = scene.Types{
	"game.Door":   Door{},
	"game.Switch": Switch{},
	"game.Sound":  scene.Type{Value: Sound{}, Transient: true},
}.With(transform.Types())

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "level.weft")
	editor, game := ecs.NewWorld(), ecs.NewWorld()
	defer editor.Close()
	defer game.Close()

	door := editor.Spawn(ecs.Name("door"), Door{}, transform.At(1, 0, 0))
	editor.Spawn(ecs.Name("switch"), Switch{Door: door})
	dangling, err := scene.Save(path, editor, gameTypes)
	if err != nil {
		panic(err)
	}

	game.SpawnN(10, Door{})
	level, err := scene.Load(path, game, gameTypes)
	if err != nil {
		panic(err)
	}
	lever, _ := level.Find("switch")
	wired, _ := ecs.Get[Switch](game, lever)
	fmt.Println(len(dangling), wired.Door)
	// Output: 0 10:1
}

// dungeon returns a scene with a door in section 0, and its switch in section 1.
func dungeon() *scene.Scene {
	w := ecs.NewWorld()
	defer w.Close()
	door := w.Spawn(ecs.Name("door"), Door{})
	w.Spawn(ecs.Name("switch"), Switch{Door: door}, scene.Section{Number: 1})
	s, _, err := scene.Capture(w, gameTypes)
	return must(s, err)
}

func ExampleScene_JSON() {
	fmt.Printf("%s", must(dungeon().JSON()))
	// Output:
	// {
	//   "weft": 1,
	//   "types": {
	//     "ecs.Name": {"shape": "string"},
	//     "game.Door": {"shape": "{Open bool}"},
	//     "game.Switch": {"shape": "{Door entity}"},
	//     "scene.Section": {"role": "shared", "shape": "{Number uint32}"}
	//   },
	//   "entities": [
	//     {"id": "door", "components": {
	//       "ecs.Name": "door",
	//       "game.Door": {"Open": false}
	//     }},
	//     {"id": "switch", "components": {
	//       "ecs.Name": "switch",
	//       "game.Switch": {"Door": "door"},
	//       "scene.Section": {"Number": 1}
	//     }}
	//   ]
	// }
}

func ExampleInstance() {
	w, s := ecs.NewWorld(), dungeon()
	defer w.Close()

	level, err := s.Load(w, gameTypes, scene.Sections(1))
	if err != nil {
		panic(err)
	}
	lever, _ := level.Find("switch")
	wired, _ := ecs.Get[Switch](w, lever)
	fmt.Println(w.Alive(wired.Door)) // false: the door is in section 0

	if err := level.Load(0); err != nil {
		panic(err)
	}
	wired, _ = ecs.Get[Switch](w, lever)
	fmt.Println(w.Alive(wired.Door)) // true
	level.Unload()
	// Output:
	// false
	// true
}

func ExampleStaged() {
	w, s := ecs.NewWorld(), dungeon()
	defer w.Close()

	var staged *scene.Staged
	done := make(chan error, 1)
	go func() {
		var err error
		staged, err = s.Stage(gameTypes)
		done <- err
	}()
	for len(done) == 0 {
		_ = w.Update(time.Second / 60) // the game goes on
	}
	if err := <-done; err != nil {
		panic(err)
	}
	level, err := staged.Join(w)
	fmt.Println(len(level.Entities()), err)
	// Output: 2 <nil>
}

func ExampleType() {
	type DoorV1 struct{ Open bool }
	type Gate struct{ Angle float32 }
	types := scene.Types{
		"game.Gate": scene.Type{
			Value:    Gate{},
			Formerly: []string{"game.Door"},
			Convert: []any{func(old DoorV1) Gate {
				if old.Open {
					return Gate{Angle: 90}
				}
				return Gate{Angle: 5}
			}},
		},
	}

	w := ecs.NewWorld()
	defer w.Close()
	_, err := dungeon().Load(w, types)
	fmt.Println(err)
	level := must(dungeon().Load(w, types, scene.AllowLoss("game.Switch")))
	door, _ := level.Find("door")
	fmt.Println(ecs.Get[Gate](w, door))
	// Output:
	// scene: game.Switch is not in the Types; add it, list it in the Formerly of its new name, or load with AllowLoss("game.Switch")
	// {5} true
}
