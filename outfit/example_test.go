package outfit_test

import (
	"fmt"
	"log"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// triangle returns a model of one triangle that faces +z.
func triangle(size, z float32) skin.Model {
	corners := []geom.Vec3{geom.V3(-size, -size, z), geom.V3(size, -size, z), geom.V3(0, size, z)}
	mesh, err := skin.NewMesh(skin.MeshData{Positions: corners, Indices: []uint32{0, 1, 2}})
	check(err)
	return skin.Model{Mesh: mesh}
}

// newKnight returns a prefab with one bone, such as package gltf would bake.
func newKnight(w *ecs.World) ecs.Entity {
	root := w.Spawn(ecs.Prefab{}, transform.At(0, 0, 0), transform.World{})
	head := w.Spawn(ecs.Prefab{}, ecs.Name("Head"), transform.At(0, 1.6, 0), transform.World{}, transform.Parent{Entity: root}, triangle(0.1, 0))
	ecs.Append(w, root, ecs.Linked{Entity: head})
	return root
}

func Example() {
	w := ecs.NewWorld()
	defer w.Close()
	outfit.AddSystems(w.Root())
	transform.AddSystems(w.Root())
	skin.AddSystems(w.Root())

	knight := newKnight(w)
	check(outfit.Prepare(w, knight))
	helmet, err := outfit.Bake(w, knight, outfit.Design{Name: "helmet", Slot: "head", Parts: []outfit.Part{{
		Prefab: w.Spawn(ecs.Prefab{}, triangle(0.12, 0.01)),
		Attach: outfit.Parent{Bone: "Head"},
		Cover:  outfit.Over(1, 0.03),
	}}})
	check(err)

	player, requests := w.Instantiate(knight), ecs.NewSend[outfit.Request](w)
	head := ecs.Elements[ecs.Linked](w, player)[0].Entity
	for _, r := range []outfit.Request{{Character: player, On: helmet}, {Character: player, Off: helmet}} {
		requests.Send(r)
		check(w.Update(time.Second / 60))

		model, _ := ecs.Get[skin.Model](w, head)
		visible, _ := ecs.Get[outfit.Visible](w, head)
		indices := visible.Indices(model.Mesh)
		fmt.Println(len(ecs.Elements[outfit.Worn](w, player)), "worn; the head's indices are", indices)
	}
	// Output:
	// 1 worn; the head's indices are []
	// 0 worn; the head's indices are [0 1 2]
}

// Pickup is on a character that has walked into something to wear.
type Pickup struct{ Outfit ecs.Entity }

type Equip struct {
	ecs.Query
	Pickup   ecs.Read[Pickup]
	Requests ecs.Send[outfit.Request]
	Cmd      ecs.Commands
}

func (j *Equip) UpdateParallel(c ecs.Chunk) {
	for i, p := range j.Pickup.Read(c) {
		j.Requests.For(c).Send(outfit.Request{Character: c.Entities()[i], On: p.Outfit})
		ecs.Remove[Pickup](j.Cmd.For(c), c.Entities()[i])
	}
}

func ExampleRequest() {
	w := ecs.NewWorld()
	defer w.Close()
	w.AddSystem("equip", &Equip{})
	outfit.AddSystems(w.Root())

	knight := newKnight(w)
	check(outfit.Prepare(w, knight))
	player := w.Instantiate(knight)
	for _, name := range []string{"cap", "crown"} {
		part := outfit.Part{Prefab: w.Spawn(ecs.Prefab{}, triangle(0.1, 0.2)), Attach: outfit.Parent{Bone: "Head"}}
		hat, err := outfit.Bake(w, knight, outfit.Design{Name: name, Slot: "head", Parts: []outfit.Part{part}})
		check(err)
		ecs.Add(w, player, Pickup{hat})
		check(w.Update(time.Second / 60))
	}
	for _, worn := range ecs.Elements[outfit.Worn](w, player) {
		fmt.Println(ecs.Get[ecs.Name](w, worn.Outfit))
	}
	// Output: crown true
}
