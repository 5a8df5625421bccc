package weft_test

import (
	"bytes"
	"flag"
	"image"
	"image/png"
	"slices"
	"testing"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/collide"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/gltf"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/physics"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

var writeCheckpoint = flag.String("checkpoint.write", "", "save the sample to this file, to keep beside those of earlier formats")

// addActor adds a figure with a morph target, an encoded texture, extras, tracks, cues and root motion.
func (s sample) addActor() {
	var file bytes.Buffer
	succeed(png.Encode(&file, image.NewGray(image.Rect(0, 0, 2, 2))))
	model := figure()
	model.Nodes[0].Extras = []byte(`{"hero":true}`)
	model.Nodes[2].Weights = []float32{0.25}
	body := &model.Nodes[2].Mesh.Primitives[0]
	body.Targets = []skin.MorphTarget{{Name: "tall", Positions: []skin.Offset{{Vertex: 2, By: geom.V3(0, 1, 0)}}}}
	body.Material.Texture.File = file.Bytes()
	body.Material.Maps[skin.NormalMap] = &gltf.Texture{File: file.Bytes()}
	model.Animations = append(model.Animations, anim.ClipData{Name: "grow", Channels: []anim.Channel{
		{Target: 2, Path: anim.Weights, Times: []float32{0, 4}, Values: []float32{0, 1}},
	}})

	actor := s.Instantiate(s.addFigure(model))
	clips := ecs.Elements[gltf.Clip](s.World, actor)
	cued := must(anim.WithCues(clips[2].Clip, anim.Cue{Time: 0.49}, anim.Cue{Time: 1}))
	upper := must(anim.NewMask(anim.Subtree(s.World, actor, s.member(actor, "Chest"))))
	stretch := anim.Track{Playback: anim.Play(clips[1].Clip).Playback, Layer: 1, Mask: upper}
	stretch.FadeTo(1, 1)
	ecs.SetBuffer(s.World, actor, anim.Track{Playback: anim.Play(cued).Playback, Weight: 1}, stretch)
	ecs.Add(s.World, actor, anim.RootMotion{})
	ecs.Add(s.World, actor, ecs.Name("actor"))
}

// addPlayground adds a walker inside a trigger, a hull at rest, and a ragdoll that is getting up.
func (s sample) addPlayground() {
	s.Spawn(
		ecs.Name("walker"), transform.At(20, 0.8, 0), transform.World{}, transform.Interpolated{},
		physics.Collider{Shape: collide.Capsule(0.3, 0.5)}, physics.Kinematic{}, physics.Controller{Walk: geom.V3(1, 0, 0)},
	)
	s.Spawn(transform.At(20, 1, 0), physics.Collider{Shape: collide.Box(geom.V3(1, 1, 1))}, physics.Trigger{})

	pyramid := must(collide.Hull([]geom.Vec3{{X: -1, Z: -1}, {X: 1, Z: -1}, {Z: 1}, {Y: 1}}))
	s.Spawn(ecs.Name("pyramid"), transform.At(30, 0, 0), physics.Collider{Shape: pyramid}, physics.Dynamic{}, physics.Lock{Turn: physics.AllAxes}, physics.Monitor{})

	faller := s.Instantiate(s.addFigure(figure()))
	ecs.Set(s.World, faller, transform.At(40, 0, 0))
	ecs.Add(s.World, faller, physics.Ragdoll{})
	ecs.Add(s.World, faller, physics.RagdollMass{Total: 70})
	ecs.Add(s.World, faller, physics.RagdollBlend{Amount: 0.5})
}

// addMarble adds a body that touches the floor and the trigger from its first step on.
func (s sample) addMarble() {
	s.Spawn(transform.At(19.5, 0.1, 0.8), physics.Collider{Shape: collide.Sphere(0.1)}, physics.Dynamic{}, physics.Monitor{})
}

// resumes checks that a checkpoint of the sample loads whole and goes on.
func resumes(t *testing.T, checkpoint *scene.Checkpoint) {
	t.Helper()
	s := newSample(t)
	if losses := must(checkpoint.Load(s.World, sampleTypes)); len(losses) > 0 {
		t.Errorf("it has lost %q", losses)
	}
	s.goesOn()

	// By now, 3 seconds and a frame have passed since the start.
	s.near("the height of the actor, stretched and morphed", s.top(s.named("actor")), 1.6+1.4*181/240, 1e-3)
	s.near("the walker's x", s.position(s.named("walker")).X, 23, 0.1)
	s.near("the height of the pyramid", s.position(s.named("pyramid")).Y, 0, 0.03)

	if worn := ecs.Elements[outfit.Worn](s.World, s.named("actor")); len(worn) != 1 {
		t.Errorf("the actor wears %v, but had asked for an outfit", worn)
	}

	// One event of each kind was unread. A cue and the walker's leaving were to come, and no touch begins again.
	if h := s.heard; h.cues != 2 || h.contacts != 1 || h.triggers != 2 {
		t.Errorf("it has heard %d cues, %d contacts and %d triggers, want 2, 1 and 2", h.cues, h.contacts, h.triggers)
	}
}

// Every later release must resume this file: never write it again.
func TestTheKeptCheckpointOfEveryPackageResumes(t *testing.T) {
	resumes(t, must(scene.OpenCheckpoint("testdata/format1.ckpt")))
}

func TestTheSampleHasEveryStoredTypeAndResumes(t *testing.T) {
	s := newSample(t)
	s.addActor()
	s.addPlayground()
	s.populate(s.addMarble)
	finery := ecs.Elements[outfit.Worn](s.World, s.named("dancer"))[0].Outfit
	ecs.NewSend[outfit.Request](s.World).Send(outfit.Request{Character: s.named("actor"), On: finery})
	checkpoint := must(scene.CaptureCheckpoint(s.World, sampleTypes))
	stored := checkpoint.Info().Types
	for name := range sampleTypes {
		if !slices.ContainsFunc(stored, func(t scene.TypeInfo) bool { return t.Name == name }) {
			t.Errorf("the sample has no %s", name)
		}
	}
	resumes(t, checkpoint)
	if *writeCheckpoint != "" && !t.Failed() {
		succeed(checkpoint.WriteFile(*writeCheckpoint))
	}
}
