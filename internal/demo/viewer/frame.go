package viewer

import (
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/demo"
	"github.com/weft/weft/outfit"
	"github.com/weft/weft/skin"
	"github.com/weft/weft/transform"
)

// rigid is the offset in the skinning buffer of a mesh that is not in it.
const rigid = ^uint32(0)

type meshQuery struct {
	ecs.Query
	Model   ecs.Read[skin.Model]
	World   ecs.Read[transform.World]
	Visible ecs.Read[outfit.Visible]         `ecs:"optional"`
	Morphed ecs.Read[skin.Morphed]           `ecs:"optional"`
	Weights ecs.ReadBuffer[skin.MorphWeight] `ecs:"optional"`
}

// A frame is a copy of all that it takes to draw the crowd. Blobs never change, so it can
// refer to them.
type frame struct {
	header    frameHeader
	skinning  []geom.Mat4
	weights   []float32 // of all morph targets
	instances []instance
}

type instance struct {
	shape
	world       geom.Mat4
	offset      uint32 // in the skinning buffer
	firstWeight uint32
}

// A shape is what instances must have in common to be drawn in one call.
type shape struct {
	model   skin.Model
	visible outfit.Visible
	morph   blob.Ref[skin.Morph] // zero unless it fits the mesh
}

// A frameHeader is followed by the matrices: the skinning buffer, one from each instance's
// space to the world, and the morph weights, 16 to a matrix. After them, each instance has
// the index of its first joint's matrix, or -1, that of its own, and that of its first weight
// among the elements of all matrices.
type frameHeader struct {
	Tick       uint64    `json:"tick"`
	Paused     bool      `json:"paused"`
	Dressed    bool      `json:"dressed"`
	Fall       fallState `json:"fall"`
	Characters int       `json:"characters"`
	Radius     float32   `json:"radius"` // of the crowd
	Floor      float32   `json:"floor"`  // its height
	Size       float32   `json:"size"`   // of one character
	Matrices   int       `json:"matrices"`
	Batches    []batch   `json:"batches"`
}

// A batch is the next Count instances, which share a shape.
type batch struct {
	Asset string `json:"asset"`
	Count int    `json:"count"`
}

func capture(crowd *demo.Crowd, q *meshQuery, paused bool, fall fallState) *frame {
	buffer, body := skin.BufferOf(crowd.World), crowd.Body()
	size := body.Size()
	f := &frame{
		header: frameHeader{
			Tick: crowd.World.Tick(), Paused: paused, Dressed: crowd.Dressed(), Characters: len(crowd.Characters),
			Fall: fall, Radius: crowd.Radius(), Floor: body.Min.Y, Size: max(size.X, size.Y, size.Z),
		},
		skinning:  slices.Clone(buffer.Matrices()),
		instances: make([]instance, 0, q.Count()),
	}
	for c := range q.Chunks() {
		models, worlds := q.Model.Read(c), q.World.Read(c)
		for i, e := range c.Entities() {
			in := instance{shape{model: models[i]}, worlds[i].Mat4, rigid, uint32(len(f.weights))}
			if q.Visible.Has(c) {
				in.visible = q.Visible.Read(c)[i]
			}
			if q.Morphed.Has(c) && q.Weights.Has(c) {
				f.morph(&in, q.Morphed.Read(c)[i].Morph, q.Weights.Read(c).At(i))
			}
			if offset, ok := buffer.Offset(e); ok {
				in.offset = uint32(offset)
			}
			f.instances = append(f.instances, in)
		}
	}
	return f
}

// morph gives an instance a weight for each of its targets.
func (f *frame) morph(in *instance, morph blob.Ref[skin.Morph], weights []skin.MorphWeight) {
	if !morph.Get().Fits(in.model.Mesh.Get()) {
		return
	}
	in.morph = morph
	f.weights = append(f.weights, make([]float32, morph.Get().Len())...)
	for i, w := range weights[:min(len(weights), morph.Get().Len())] {
		f.weights[int(in.firstWeight)+i] = w.Weight
	}
}

// encode may be called by any number of goroutines at once.
func (f *frame) encode(a *assets) packet {
	header := f.header
	transforms := len(f.skinning) + len(f.instances)
	header.Matrices, header.Batches = transforms+(len(f.weights)+15)/16, []batch{}
	var members [][]uint32
	batchOf := map[shape]int{}
	for i := range f.instances {
		in := &f.instances[i]
		b, ok := batchOf[in.shape]
		if !ok {
			b, batchOf[in.shape] = len(members), len(members)
			members, header.Batches = append(members, nil), append(header.Batches, batch{Asset: a.name(in.shape)})
		}
		members[b] = append(members[b], in.offset, uint32(len(f.skinning)+i), uint32(16*transforms)+in.firstWeight)
		header.Batches[b].Count++
	}
	p := newPacket(header, 16*header.Matrices+3*len(f.instances))
	for i := range f.skinning {
		elements := f.skinning[i].Array()
		p = p.floats(elements[:]...)
	}
	for i := range f.instances {
		elements := f.instances[i].world.Array()
		p = p.floats(elements[:]...)
	}
	p = p.floats(f.weights...).floats(make([]float32, -len(f.weights)&15)...)
	for _, m := range members {
		p = p.uints(m...)
	}
	return p
}
