package viewer

import (
	"crypto/rand"
	"net/http"
	"slices"
	"sync"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
)

// assets names the shapes that frames have had, of which the demo has a few dozen. The names
// are random, so that a page which outlives the server cannot confuse them with the next one's.
type assets struct {
	mu     sync.Mutex
	names  map[shape]string
	shapes map[string]shape
}

func (a *assets) name(s shape) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.names == nil {
		a.names, a.shapes = map[shape]string{}, map[string]shape{}
	}
	if a.names[s] == "" {
		name := rand.Text()
		a.names[s], a.shapes[name] = name, s
	}
	return a.names[s]
}

func (a *assets) serve(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	s, ok := a.shapes[r.PathValue("id")]
	a.mu.Unlock()
	if !ok {
		http.NotFound(w, r)
		return
	}
	send(w, s.encode())
}

// vertexFloats counts a position, a normal, a UV, a colour, four joints and their weights,
// and where the vertex's morph offsets start and end.
const vertexFloats = 3 + 3 + 2 + 4 + 4 + 4 + 2

// A shapeHeader is followed by the vertices, the morph offsets, the indices that are kept,
// those that are removed, and the texture's RGBA pixels.
type shapeHeader struct {
	Vertices int           `json:"vertices"`
	Offsets  int           `json:"offsets"`
	Kept     int           `json:"kept"`
	Removed  int           `json:"removed"`
	Cutoff   float32       `json:"cutoff"` // the least alpha that is drawn
	Texture  textureHeader `json:"texture"`
}

type textureHeader struct {
	Width   uint32       `json:"width"`
	Height  uint32       `json:"height"`
	Wrap    [2]skin.Wrap `json:"wrap"`
	Nearest bool         `json:"nearest"`
}

func (s shape) encode() packet {
	mesh, kept := skin.Data(s.model.Mesh), s.visible.Indices(s.model.Mesh)
	header := shapeHeader{Vertices: len(mesh.Positions), Kept: len(kept), Removed: len(mesh.Indices) - len(kept)}
	tint := geom.V3(1, 1, 1).Vec4(1)
	if m := s.model.Material.Get(); m != nil {
		tint, header.Cutoff = m.BaseColor, [...]float32{skin.Opaque: 0, skin.Mask: m.AlphaCutoff, skin.Blend: 0.25}[m.Alpha]
	}
	pixels := []byte{255, 255, 255, 255}
	header.Texture = textureHeader{Width: 1, Height: 1}
	if t := s.model.Texture.Get(); t != nil && len(mesh.UVs) > 0 {
		pixels, header.Texture = blob.Slice(s.model.Texture, t.Pixels), textureHeader{t.Width, t.Height, [2]skin.Wrap{t.WrapU, t.WrapV}, t.Nearest}
	}
	offsets := s.offsets(&mesh)
	for _, list := range offsets {
		header.Offsets += len(list) / offsetFloats
	}
	p := newPacket(header, vertexFloats*len(mesh.Positions)+offsetFloats*header.Offsets+len(mesh.Indices)+len(pixels)/4)
	start := 0
	for v, list := range offsets {
		end := start + len(list)/offsetFloats
		p, start = appendVertex(p, &mesh, v, tint).floats(float32(start), float32(end)), end
	}
	for _, list := range offsets {
		p = p.floats(list...)
	}
	p = p.uints(kept...)
	for t := range slices.Chunk(mesh.Indices, 3) {
		if len(kept) > 0 && slices.Equal(t, kept[:3]) {
			kept = kept[3:]
		} else {
			p = p.uints(t...)
		}
	}
	return append(p, pixels...)
}

// offsetFloats counts a vector, and a number: twice its target's, plus one if it is for the normal.
const offsetFloats = 3 + 1

// offsets returns the morph offsets of each vertex.
func (s shape) offsets(mesh *skin.MeshData) [][]float32 {
	lists := make([][]float32, len(mesh.Positions))
	add := func(offsets []skin.Offset, number int) {
		for _, o := range offsets {
			lists[o.Vertex] = append(lists[o.Vertex], o.By.X, o.By.Y, o.By.Z, float32(number))
		}
	}
	for i := range s.morph.Get().Len() {
		target := skin.Target(s.morph, i)
		add(target.Positions, 2*i)
		if !mesh.Flat {
			add(target.Normals, 2*i+1)
		}
	}
	return lists
}

// appendVertex takes the four strongest influences. The shader scales them to sum to 1.
func appendVertex(p packet, mesh *skin.MeshData, v int, color geom.Vec4) packet {
	var uv geom.Vec2
	if len(mesh.UVs) > 0 {
		uv = mesh.UVs[v]
	}
	if len(mesh.Colors) > 0 {
		color = color.Vec3().Mul(mesh.Colors[v].Vec3()).Vec4(color.W * mesh.Colors[v].W)
	}
	var joints, weights [4]float32
	per := len(mesh.Influences) / len(mesh.Positions)
	for i, in := range mesh.Influences[v*per:][:min(per, 4)] {
		joints[i], weights[i] = float32(in.Joint), in.Weight
	}
	at, n := mesh.Positions[v], mesh.Normals[v]
	if mesh.Flat {
		n = geom.Vec3{} // which has the shader take the triangle's
	}
	return p.floats(at.X, at.Y, at.Z, n.X, n.Y, n.Z, uv.X, uv.Y, color.X, color.Y, color.Z, color.W).floats(joints[:]...).floats(weights[:]...)
}
