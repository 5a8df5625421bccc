package weft_test

import (
	"image"
	"testing"
	"time"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

const frame = time.Second / 60

var sampleTypes = gltf.Types().With(outfit.Types())

func must[T any](v T, err error) T {
	succeed(err)
	return v
}

func succeed(err error) {
	if err != nil {
		panic(err)
	}
}

// A sample is the world behind the files in testdata. It has every package at work in it.
type sample struct {
	*ecs.World
	t     *testing.T
	heard *listener
}

// A listener counts events. It runs first, so those of the last update are unread in a checkpoint.
type listener struct {
	Cues     ecs.Receive[anim.Event]
	Contacts ecs.Receive[physics.ContactEvent]
	Triggers ecs.Receive[physics.TriggerEvent]

	cues, contacts, triggers int
}

func (l *listener) Update() {
	l.cues += len(l.Cues.All())
	l.contacts += len(l.Contacts.All())
	l.triggers += len(l.Triggers.All())
}

func newSample(t *testing.T) sample {
	w, heard := ecstest.NewWorld(t), new(listener)
	w.AddSystem("listen", heard)
	anim.AddSystems(w.Root())
	outfit.AddSystems(w.Root())
	fixed := w.AddGroup("fixed", ecs.FixedStep(frame, 4))
	physics.AddSystems(fixed)
	physics.AddRagdollSystems(w.Root())
	transform.AddInterpolatedSystems(w.Root(), fixed)
	skin.AddSystems(w.Root())
	return sample{w, t, heard}
}

func (s sample) run(frames int) {
	for range frames {
		succeed(s.Update(frame))
	}
}

// sheet returns a triangle that faces +z, with its middle at a height.
func sheet(size, y, z float32) skin.MeshData {
	return skin.MeshData{
		Positions: []geom.Vec3{geom.V3(-size, y-size, z), geom.V3(size, y-size, z), geom.V3(0, y+size, z)},
		UVs:       []geom.Vec2{{}, {X: 1}, {Y: 1}},
		Indices:   []uint32{0, 1, 2},
	}
}

// onJoint binds all the vertices of a triangle to one joint.
func onJoint(data skin.MeshData, joint uint32) skin.MeshData {
	data.Influences = []geom.Influence{{Joint: joint, Weight: 1}, {Joint: joint, Weight: 1}, {Joint: joint, Weight: 1}}
	return data
}

var chestBind = geom.Translate(geom.V3(0, -1.5, 0))

// figure returns a model of two bones, with a textured triangle on the upper one, and two clips.
func figure() *gltf.Model {
	texture := &gltf.Texture{TextureData: skin.TextureData{Image: image.NewGray(image.Rect(0, 0, 2, 2))}}
	body := gltf.Primitive{MeshData: onJoint(sheet(0.1, 1.5, 0), 1), Material: &gltf.Material{Texture: texture}}
	return &gltf.Model{
		Nodes: []gltf.Node{
			{Name: "Hips", Local: geom.At(geom.V3(0, 1, 0)), Children: []int{1}},
			{Name: "Chest", Local: geom.At(geom.V3(0, 0.5, 0))},
			{
				Name: "Body", Local: geom.IdentityTRS(), Mesh: &gltf.Mesh{Primitives: []gltf.Primitive{body}},
				Skin: &gltf.Skin{Joints: []int{0, 1}, InverseBind: []geom.Mat4{geom.Translate(geom.V3(0, -1, 0)), chestBind}},
			},
		},
		Roots: []int{0, 2},
		Animations: []anim.ClipData{
			{Name: "turn", Channels: []anim.Channel{{Target: 1, Path: anim.Rotation, Times: []float32{0, 4}, Values: []float32{0, 0, 0, 1, 0, 0.6, 0, 0.8}}}},
			{Name: "stretch", Channels: []anim.Channel{{Target: 1, Path: anim.Translation, Times: []float32{0, 4}, Values: []float32{0, 0.5, 0, 0, 0.9, 0}}}},
		},
	}
}

// member returns the entity with a name in the linked group of a root.
func (s sample) member(root ecs.Entity, name ecs.Name) ecs.Entity {
	for _, linked := range ecs.Elements[ecs.Linked](s.World, root) {
		if has, _ := ecs.Get[ecs.Name](s.World, linked.Entity); has == name {
			return linked.Entity
		}
	}
	s.t.Fatalf("%v has no %s", root, name)
	return 0
}

// addFigure returns a prefab that can be dressed and made a ragdoll.
func (s sample) addFigure(model *gltf.Model) ecs.Entity {
	prefab := must(gltf.Bake(s.World, model))
	limb := physics.Collider{Shape: collide.Sphere(0.2)}
	ecs.SetBuffer(s.World, prefab,
		physics.Limb{Bone: s.member(prefab, "Hips"), Collider: limb, Mass: 30},
		physics.Limb{Bone: s.member(prefab, "Chest"), Collider: limb, Mass: 20, Kind: physics.Ball, Cone: 1},
	)
	succeed(outfit.Prepare(s.World, prefab))
	return prefab
}

// addOutfit returns an outfit with a part of each kind. Its shirt hides the figure's triangle.
func (s sample) addOutfit(prefab ecs.Entity) ecs.Entity {
	model := func(data skin.MeshData) ecs.Entity {
		return s.Spawn(ecs.Prefab{}, skin.Model{Mesh: must(skin.NewMesh(data))})
	}
	pendant := s.Spawn(ecs.Prefab{}, transform.At(0, 0, 0), physics.Collider{Shape: collide.Sphere(0.05)}, physics.Dynamic{})
	chain := physics.Joint{Kind: physics.Ball, FrameA: physics.Frame{Position: geom.V3(0.5, 0, 0)}, FrameB: physics.Frame{Position: geom.V3(0, 0.2, 0)}}
	return must(outfit.Bake(s.World, prefab, outfit.Design{Name: "finery", Slot: "all", Parts: []outfit.Part{
		{Prefab: model(sheet(0.1, 0.4, 0)), Attach: outfit.Parent{Bone: "Chest"}},
		{
			Prefab: model(onJoint(sheet(0.15, 1.5, 0.01), 0)),
			Attach: outfit.Skin{Bones: []string{"Chest"}, InverseBind: []geom.Mat4{chestBind}},
			Cover:  outfit.Over(1, 0.03),
		},
		{Prefab: pendant, Attach: outfit.Joint{Bone: "Hips", Joint: chain}},
	}}))
}

// addLevel adds a collider of each kind that the first release had.
func (s sample) addLevel() {
	shelf := must(collide.BakeMesh([]geom.Vec3{{X: -2, Z: -2}, {Z: 2}, {X: 2, Z: -2}}, []uint32{0, 1, 2}))
	s.Spawn(transform.At(0, 0, 0), physics.Collider{Shape: collide.Plane()}, physics.Material{Friction: 0.8})
	s.Spawn(transform.At(10, 1, 0), physics.Collider{Shape: shelf})
	s.Spawn(ecs.Name("crate"), transform.At(10, 4, 0), physics.Collider{Shape: collide.Box(geom.V3(0.5, 0.5, 0.5))}, physics.Dynamic{Mass: 20})
	s.Spawn(transform.At(15, 1, 0), physics.Collider{Shape: collide.Capsule(0.3, 0.5)}, physics.Kinematic{})
}

// populate adds a level, a dressed dancer half way through a fade, a driven ragdoll, and an entity
// whose end is due. That takes 30 frames, and it calls beforeLast before the last of them.
func (s sample) populate(beforeLast func()) {
	s.addLevel()
	prefab := s.addFigure(figure())
	dancer, puppet := s.Instantiate(prefab), s.Instantiate(prefab)
	ecs.Add(s.World, dancer, ecs.Name("dancer"))
	ecs.Add(s.World, puppet, ecs.Name("puppet"))
	ecs.Set(s.World, puppet, transform.At(5, 0, 0))
	ecs.Add(s.World, puppet, physics.Ragdoll{Drive: 1})
	ecs.NewSend[outfit.Request](s.World).Send(outfit.Request{Character: dancer, On: s.addOutfit(prefab)})

	clips := ecs.Elements[gltf.Clip](s.World, prefab)
	player := anim.Play(clips[0].Clip)
	player.CrossFade(anim.Play(clips[1].Clip).Playback, 1)
	ecs.Set(s.World, dancer, player)
	s.run(29)
	beforeLast()
	s.run(1)
	s.Spawn(ecs.Name("doomed"), transform.At(0, 0, 0), transform.DestroyTree{})
}

// named returns the entity with a name, or zero.
func (s sample) named(name ecs.Name) ecs.Entity {
	q := ecs.NewQuery[struct {
		ecs.Query
		Name ecs.Read[ecs.Name]
	}](s.World)
	for c := range q.Chunks() {
		for i, has := range q.Name.Read(c) {
			if has == name {
				return c.Entities()[i]
			}
		}
	}
	return 0
}

func (s sample) near(what string, got, want, tolerance float32) {
	s.t.Helper()
	if !(geom.Abs(got-want) <= tolerance) {
		s.t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func (s sample) position(e ecs.Entity) geom.Vec3 {
	local, _ := ecs.Get[transform.Local](s.World, e)
	return local.Translation
}

// body returns the entity that has a character's own mesh.
func (s sample) body(character ecs.Entity) ecs.Entity {
	for _, linked := range ecs.Elements[ecs.Linked](s.World, character) {
		if ecs.Has[gltf.Source](s.World, linked.Entity) {
			return linked.Entity
		}
	}
	s.t.Fatalf("%v has no mesh", character)
	return 0
}

// top returns the height of the last vertex of a character's posed mesh.
func (s sample) top(character ecs.Entity) float32 {
	positions, _ := skin.Pose(s.World, s.body(character), nil, nil)
	return positions[2].Y
}

func (s sample) visibleIndices(character ecs.Entity) int {
	model, _ := ecs.Get[skin.Model](s.World, s.body(character))
	visible, _ := ecs.Get[outfit.Visible](s.World, s.body(character))
	return len(visible.Indices(model.Mesh))
}

// goesOn runs what populate left for a second and a half, and checks each package's part in that.
// It allows for a later release whose bodies take slightly other paths.
func (s sample) goesOn() {
	s.t.Helper()
	dancer, puppet := s.named("dancer"), s.named("puppet")
	if s.named("doomed") == 0 {
		s.t.Error("the doomed entity has gone already")
	}
	s.run(90)
	if s.named("doomed") != 0 {
		s.t.Error("the doomed entity lives on")
	}
	s.near("the height of the crate, on its shelf", s.position(s.named("crate")).Y, 1.5, 0.03)
	s.near("the height of the dancer, half way through the stretch", s.top(dancer), 1.8, 1e-4)
	s.near("the height of the driven puppet", s.top(puppet), 1.6, 0.1)
	ecs.Set(s.World, puppet, physics.Ragdoll{Unsupported: true})
	s.run(60)
	s.near("the height of the limp puppet", s.top(puppet), 0.5, 0.5)

	worn := ecs.Elements[outfit.Worn](s.World, dancer)
	if len(worn) != 1 || s.visibleIndices(dancer) != 0 {
		s.t.Fatalf("the dancer wears %v, and shows %d indices", worn, s.visibleIndices(dancer))
	}
	requests, finery := ecs.NewSend[outfit.Request](s.World), worn[0].Outfit
	requests.Send(outfit.Request{Character: dancer, Off: finery})
	requests.Send(outfit.Request{Character: puppet, On: finery})
	s.run(1)
	if bare, dressed := s.visibleIndices(dancer), s.visibleIndices(puppet); bare != 3 || dressed != 0 {
		s.t.Errorf("the undressed dancer shows %d indices and the dressed puppet %d, want 3 and 0", bare, dressed)
	}
}
