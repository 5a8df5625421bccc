package skin_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"time"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

func Example() {
	// A rope of two vertices, one on each of two bones.
	rope, err := skin.NewMesh(skin.MeshData{
		Positions:  []geom.Vec3{{Y: 0}, {Y: 1}},
		Influences: []geom.Influence{{Joint: 0, Weight: 1}, {Joint: 1, Weight: 1}},
	})
	if err != nil {
		panic(err)
	}
	bind, err := skin.NewSkin(skin.SkinData{InverseBind: []geom.Mat4{geom.Identity(), geom.Translate(geom.V3(0, -1, 0))}})
	if err != nil {
		panic(err)
	}

	w := ecs.NewWorld()
	defer w.Close()
	anim.AddSystems(w.Root())
	transform.AddSystems(w.Root())
	skin.AddSystems(w.Root())

	base := w.Spawn(transform.At(0, 0, 0), transform.World{})
	tip := w.Spawn(transform.At(3, 1, 0), transform.World{}, transform.Parent{Entity: base})
	mesh := w.Spawn(transform.At(0, 0, 0), transform.World{},
		skin.Model{Mesh: rope}, skin.Skinned{Skin: bind}, []skin.Joint{{Bone: base}, {Bone: tip}})
	if err := w.Update(time.Second / 60); err != nil {
		panic(err)
	}

	buffer := skin.BufferOf(w)
	matrices := buffer.Matrices()    // upload these once a frame
	offset, _ := buffer.Offset(mesh) // and add this to the mesh's joint indices
	positions, _ := skin.Pose(w, mesh, nil, nil)
	fmt.Println(len(matrices), offset, positions)
	// Output: 2 0 [{0 0 0} {3 1 0}]
}

func ExampleDeform() {
	mesh, err := skin.NewMesh(skin.MeshData{
		Positions:  []geom.Vec3{{X: 1}},
		Influences: []geom.Influence{{Joint: 0, Weight: 3}, {Joint: 1, Weight: 1}},
	})
	if err != nil {
		panic(err)
	}
	joints := []geom.Mat4{geom.Identity(), geom.Translate(geom.V3(0, 4, 0))} // as from Buffer.Joints
	positions := make([]geom.Vec3, mesh.Get().Positions.Len())
	skin.Deform(positions, nil, mesh, joints)
	fmt.Println(positions)
	// Output: [{1 1 0}]
}

func ExampleNewMorph() {
	face, err := skin.NewMesh(skin.MeshData{Positions: []geom.Vec3{{}, {X: 1}}})
	if err != nil {
		panic(err)
	}
	w := ecs.NewWorld()
	defer w.Close()

	smile := skin.MorphTarget{Name: "smile", Positions: []skin.Offset{{Vertex: 1, By: geom.V3(0, 2, 0)}}}
	morph, err := skin.NewMorph(face.Get().Positions.Len(), []skin.MorphTarget{smile})
	if err != nil {
		panic(err)
	}
	head := w.Spawn(skin.Model{Mesh: face}, skin.Morphed{Morph: morph}, []skin.MorphWeight{{Weight: 0.25}})

	positions, _ := skin.Pose(w, head, nil, nil)
	fmt.Println(positions[1])
	// Output: {1 0.5 0}
}

// grinning returns a mesh of two vertices, and a morph whose one target lifts the second.
func grinning() (blob.Ref[skin.Mesh], blob.Ref[skin.Morph]) {
	mesh, err := skin.NewMesh(skin.MeshData{
		Positions:  []geom.Vec3{{}, {X: 1}},
		Influences: []geom.Influence{{Weight: 1}, {Weight: 1}},
	})
	if err != nil {
		panic(err)
	}
	morph, err := skin.NewMorph(2, []skin.MorphTarget{{Name: "grin", Positions: []skin.Offset{{Vertex: 1, By: geom.V3(0, 2, 0)}}}})
	if err != nil {
		panic(err)
	}
	return mesh, morph
}

// A renderer that morphs on the GPU uploads the targets once.
func ExampleTarget() {
	mesh, morph := grinning()
	if morph.Get().Fits(mesh.Get()) {
		for i := range morph.Get().Len() {
			target := skin.Target(morph, i)
			fmt.Println(target.Name, target.Positions)
		}
	}
	// Output: grin [{1 {0 2 0}}]
}

func ExampleDeformMorphed() {
	mesh, morph := grinning()
	weights, joints := []skin.MorphWeight{{Weight: 0.5}}, []geom.Mat4{geom.Translate(geom.V3(0, 0, 3))}
	positions := make([]geom.Vec3, 2)
	skin.DeformMorphed(positions, nil, mesh, morph, weights, joints)
	fmt.Println(positions)
	fmt.Printf("%.1f\n", skin.MorphBounds(mesh, morph, weights).Max.Y)
	// Output:
	// [{0 0 3} {1 1 3}]
	// 1.0
}

func ExampleSurface() {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 4, 2))); err != nil {
		panic(err)
	}
	shadows, err := skin.NewTextureFile(file.Bytes(), skin.TextureData{})
	if err != nil {
		panic(err)
	}
	surface := skin.Surface{Roughness: 1, OcclusionStrength: 1}
	surface.Maps[skin.OcclusionMap] = skin.Map{Texture: shadows}

	// The renderer decodes the maps that it has a use for.
	texture, err := skin.DecodeTexture(surface.Maps[skin.OcclusionMap].Texture)
	if err != nil {
		panic(err)
	}
	fmt.Println(skin.Image(texture).Bounds())
	// Output: (0,0)-(4,2)
}
