package outfit_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

const frame = time.Second / 60

// strip returns a row of unit squares from x = from to x = to, at depth z and facing +z.
// Square i has the triangles 2i and 2i+1, and each of those touches both of its sides.
func strip(from, to int, z float32) (d skin.MeshData) {
	for x := from; x <= to; x++ {
		d.Positions = append(d.Positions, geom.V3(float32(x), 0, z), geom.V3(float32(x), 1, z))
	}
	for i := range uint32(to - from) {
		d.Indices = append(d.Indices, 2*i, 2*i+2, 2*i+1, 2*i+1, 2*i+2, 2*i+3)
	}
	return d
}

// sheet returns one rectangle that reaches past a strip's top and bottom.
func sheet(from, to, z float32) skin.MeshData {
	return skin.MeshData{
		Positions: []geom.Vec3{{X: from, Y: -1, Z: z}, {X: to, Y: -1, Z: z}, {X: from, Y: 2, Z: z}, {X: to, Y: 2, Z: z}},
		Indices:   []uint32{0, 1, 2, 2, 1, 3},
	}
}

// bound gives each vertex wholly to one joint.
func bound(d skin.MeshData, joint func(geom.Vec3) uint32) skin.MeshData {
	for _, p := range d.Positions {
		d.Influences = append(d.Influences, geom.Influence{Joint: joint(p), Weight: 1})
	}
	return d
}

// The body is a strip of eight squares. Its bone Hip is at the origin, and its child Hand
// at x = 4 moves the vertices beyond.
var (
	boneNames   = []string{"Hip", "Hand"}
	inverseBind = []geom.Mat4{geom.Identity(), geom.Translate(geom.V3(-4, 0, 0))}
)

func hipOrHand(p geom.Vec3) uint32 {
	if p.X > 4 {
		return 1
	}
	return 0
}

// A stage is a world with all the systems, and a body's prefab.
type stage struct {
	*ecs.World
	t        testing.TB
	dresser  *outfit.Dresser
	requests ecs.Send[outfit.Request]
	body     ecs.Entity
}

func newStage(t testing.TB, options ...ecs.Option) *stage {
	s := stageIn(t, ecstest.NewWorld(t, options...))
	s.body = s.newBody("Hand")
	return s
}

func stageIn(t testing.TB, w *ecs.World) *stage {
	outfit.AddSystems(w.Root())
	s := &stage{World: w, t: t, dresser: ecs.Resource[outfit.Dresser](w), requests: ecs.NewSend[outfit.Request](w)}
	physics.AddSystems(w.AddGroup("fixed", ecs.FixedStep(frame, 4)))
	transform.AddSystems(w.Root())
	skin.AddSystems(w.Root())
	return s
}

func (s *stage) newBody(handName string) ecs.Entity {
	spawn := func(parent ecs.Entity, x float32, components ...any) ecs.Entity {
		return s.Spawn(append(components, ecs.Prefab{}, transform.At(x, 0, 0), transform.World{}, transform.Parent{Entity: parent})...)
	}
	root := spawn(0, 0)
	hip := spawn(root, 0, ecs.Name("Hip"))
	hand := spawn(hip, 4, ecs.Name(handName))
	binding, err := skin.NewSkin(skin.SkinData{InverseBind: inverseBind})
	s.must(err)
	mesh := spawn(root, 0, ecs.Name("flesh"), s.model(bound(strip(0, 8, 0), hipOrHand)), skin.Skinned{Skin: binding}, []skin.Joint{{Bone: hip}, {Bone: hand}})
	ecs.SetBuffer(s.World, root, ecs.Linked{Entity: hip}, ecs.Linked{Entity: hand}, ecs.Linked{Entity: mesh})
	s.must(outfit.Prepare(s.World, root))
	return root
}

func (s *stage) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *stage) model(d skin.MeshData) skin.Model {
	mesh, err := skin.NewMesh(d)
	s.must(err)
	return skin.Model{Mesh: mesh}
}

func (s *stage) prefab(name string, d skin.MeshData, components ...any) ecs.Entity {
	return s.Spawn(append(components, ecs.Prefab{}, ecs.Name(name), s.model(d))...)
}

// cloth returns a part that is skinned like the body.
func (s *stage) cloth(name string, d skin.MeshData, cover outfit.Cover) outfit.Part {
	return outfit.Part{Prefab: s.prefab(name, bound(d, hipOrHand)), Attach: outfit.Skin{Bones: boneNames, InverseBind: inverseBind}, Cover: cover}
}

// pendant returns two bodies, "link" and "bob", that hang half a unit and one and a half
// below the hand.
func (s *stage) pendant() outfit.Part {
	link := s.Spawn(ecs.Prefab{}, ecs.Name("link"), transform.At(0, 0, 0), physics.Dynamic{Gyration: 0.5, Damping: 2})
	bob := s.Spawn(ecs.Prefab{}, ecs.Name("bob"), transform.At(0, -1, 0), physics.Dynamic{Gyration: 0.5, Damping: 2})
	top, bottom := physics.Frame{Position: geom.V3(0, 0.5, 0)}, physics.Frame{Position: geom.V3(0, -0.5, 0)}
	ecs.Add(s.World, bob, physics.Joint{A: link, B: bob, FrameA: bottom, FrameB: top})
	ecs.SetBuffer(s.World, link, ecs.Linked{Entity: bob})
	return outfit.Part{Prefab: link, Attach: outfit.Joint{Bone: "Hand", Joint: physics.Joint{FrameB: top}}}
}

// costume has each kind of part. The right of its suit follows the pendant's bob.
func (s *stage) costume() ecs.Entity {
	suit := s.cloth("suit", sheet(1.5, 6.5, 0.05), outfit.Over(1, 0.1))
	suit.Attach = outfit.Skin{Bones: []string{"Hip", "bob"}, InverseBind: []geom.Mat4{geom.Identity(), geom.Translate(geom.V3(-4, 1.5, 0))}}
	ring := outfit.Part{Prefab: s.prefab("ring", strip(0, 1, 0), transform.At(0, 0, 2)), Attach: outfit.Parent{Bone: "Hand"}}
	return s.bake("", s.pendant(), suit, ring)
}

func (s *stage) bake(slot string, parts ...outfit.Part) ecs.Entity {
	s.t.Helper()
	baked, err := outfit.Bake(s.World, s.body, outfit.Design{Name: "clothes", Slot: slot, Parts: parts})
	s.must(err)
	return baked
}

// apply sends requests and runs a frame.
func (s *stage) apply(requests ...outfit.Request) {
	s.t.Helper()
	for _, r := range requests {
		s.requests.Send(r)
	}
	s.must(s.Update(frame))
}

// dressed returns a new character in the given outfits.
func (s *stage) dressed(outfits ...ecs.Entity) ecs.Entity {
	s.t.Helper()
	character := s.Instantiate(s.body)
	for _, o := range outfits {
		s.requests.Send(outfit.Request{Character: character, On: o})
	}
	s.apply()
	return character
}

// find returns the member of a group, or of a group within it, that has a name.
func (s *stage) find(root ecs.Entity, name string) ecs.Entity {
	if got, _ := ecs.Get[ecs.Name](s.World, root); string(got) == name {
		return root
	}
	for _, member := range ecs.Elements[ecs.Linked](s.World, root) {
		if e := s.find(member.Entity, name); e != 0 {
			return e
		}
	}
	return 0
}

// wantHidden checks which triangles of a character's mesh are missing from its indices.
func (s *stage) wantHidden(character ecs.Entity, mesh string, want ...int) {
	s.t.Helper()
	model, ok := ecs.Get[skin.Model](s.World, s.find(character, mesh))
	if !ok {
		s.t.Fatalf("there is no mesh %q", mesh)
	}
	visible, _ := ecs.Get[outfit.Visible](s.World, s.find(character, mesh))
	var got []int
	all, kept := skin.Data(model.Mesh).Indices, visible.Indices(model.Mesh)
	for t := range len(all) / 3 {
		if len(kept) > 0 && slices.Equal(kept[:3], all[3*t:][:3]) {
			kept = kept[3:]
		} else {
			got = append(got, t)
		}
	}
	if !slices.Equal(got, want) || len(kept) > 0 {
		s.t.Errorf("%s: triangles %v are hidden, want %v; %d indices are not the mesh's", mesh, got, want, len(kept))
	}
}

func (s *stage) wantWorn(character ecs.Entity, want ...ecs.Entity) {
	s.t.Helper()
	var got []ecs.Entity
	for _, worn := range ecs.Elements[outfit.Worn](s.World, character) {
		got = append(got, worn.Outfit)
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("it wears %v, want %v", got, want)
	}
}

// wantVertex checks where a vertex of a character's mesh is in the world.
func (s *stage) wantVertex(character ecs.Entity, mesh string, vertex int, want geom.Vec3) {
	s.t.Helper()
	positions, _ := skin.Pose(s.World, s.find(character, mesh), nil, nil)
	if got := positions[vertex]; got.Sub(want).Len() > 0.02 {
		s.t.Errorf("vertex %d of %s is at %v, want %v", vertex, mesh, got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error %v, want one with %q", err, part)
		}
	}
}
