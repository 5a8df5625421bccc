package gltf_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

func addHero(w *ecs.World, path string) error {
	model, err := gltf.Load(path)
	if err != nil {
		return err
	}
	for _, warning := range model.Warnings {
		log.Print(warning)
	}
	prefab, err := gltf.Bake(w, model)
	if err != nil {
		return err
	}
	hero := w.Instantiate(prefab)
	if clips := ecs.Elements[gltf.Clip](w, hero); len(clips) > 0 {
		ecs.Set(w, hero, anim.Play(clips[0].Clip))
	}
	return nil
}

func smile(w *ecs.World, hero ecs.Entity) {
	for _, part := range ecs.Elements[ecs.Linked](w, hero) {
		if ecs.Has[skin.Morphed](w, part.Entity) {
			ecs.SetBuffer(w, part.Entity, skin.MorphWeight{Weight: 1})
		}
	}
}

func ExampleBake_morph() {
	w := ecs.NewWorld()
	defer w.Close()
	transform.AddSystems(w.Root())
	face := gltf.Primitive{
		MeshData: skin.MeshData{Positions: []geom.Vec3{{}, {X: 1}, {Y: 1}}, Indices: []uint32{0, 1, 2}},
		Targets:  []skin.MorphTarget{{Positions: []skin.Offset{{Vertex: 1, By: geom.V3(0, 2, 0)}}}},
	}
	prefab, err := gltf.Bake(w, &gltf.Model{
		Nodes: []gltf.Node{{Local: geom.IdentityTRS(), Mesh: &gltf.Mesh{Primitives: []gltf.Primitive{face}}}},
		Roots: []int{0},
	})
	if err != nil {
		panic(err)
	}
	hero := w.Instantiate(prefab)
	smile(w, hero)
	err = w.Update(time.Second)
	var vertices []geom.Vec3
	for _, part := range ecs.Elements[ecs.Linked](w, hero) {
		vertices, _ = skin.Pose(w, part.Entity, vertices, nil)
	}
	fmt.Println(vertices, err) // Output: [{0 0 0} {1 2 0} {0 1 0}] <nil>
}

func ExampleBake() {
	w := ecs.NewWorld()
	defer w.Close()
	anim.AddSystems(w.Root())
	transform.AddSystems(w.Root())
	skin.AddSystems(w.Root())

	if err := errors.Join(addHero(w, "testdata/kick.gltf"), w.Update(time.Second)); err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(skin.BufferOf(w).Matrices()[1].Translation())
	// Output: {2 1 0}
}

func ExampleModel() {
	triangle := gltf.Primitive{MeshData: skin.MeshData{
		Positions: []geom.Vec3{{}, {X: 1}, {Y: 1}},
		Indices:   []uint32{0, 1, 2},
	}}
	model := &gltf.Model{
		Nodes: []gltf.Node{{Name: "sail", Local: geom.IdentityTRS(), Mesh: &gltf.Mesh{Primitives: []gltf.Primitive{triangle}}}},
		Roots: []int{0},
	}
	var file bytes.Buffer
	if err := gltf.WriteGLB(&file, model); err != nil {
		log.Fatal(err)
	}

	again, err := gltf.Decode(file.Bytes(), nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(again.Nodes[0].Name, again.Nodes[0].Mesh.Primitives[0].Positions)
	// Output: sail [{0 0 0} {1 0 0} {0 1 0}]
}

func ExampleExtras() {
	w := ecs.NewWorld()
	defer w.Close()
	door := gltf.Node{Name: "door", Local: geom.IdentityTRS(), Extras: []byte(`{"locked":true}`)}
	prefab, err := gltf.Bake(w, &gltf.Model{Nodes: []gltf.Node{door}, Roots: []int{0}})
	if err != nil {
		log.Panic(err)
	}
	for _, node := range ecs.Elements[ecs.Linked](w, prefab) {
		if extras, ok := ecs.Get[gltf.Extras](w, node.Entity); ok {
			fmt.Println(extras.JSON)
		}
	}
	// Output: {"locked":true}
}
