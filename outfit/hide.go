package outfit

import (
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/collide"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
)

// Hidden surfaces are found by casting rays. With the character in its rest pose, a ray leaves
// each vertex along its normal, and the vertex is covered if the ray soon meets a layer that
// may hide it. A Rule then decides which triangles to drop, from which of their vertices are
// covered.

// headStart returns how far behind its vertex a ray starts: well beyond the rounding of the
// coordinates, which would otherwise decide whether cloth that lies on the skin covers it.
func headStart(positions []geom.Vec3) float32 {
	var largest float32
	for _, p := range positions {
		largest = max(largest, geom.Abs(p.X), geom.Abs(p.Y), geom.Abs(p.Z))
	}
	return float32(largest / (1 << 18))
}

// A layer is one mesh of a dressed character at rest. It refers to nothing in the ECS, so
// workers can read it while entities come and go.
type layer struct {
	Cover
	shape
	joints []geom.Mat4 // to the character's space; the first alone moves a rigid mesh
}

// A hider finds hidden triangles, in a collision world of its own. It keeps its memory
// from one character to the next.
type hider struct {
	world  collide.World
	shapes []*collide.Mesh
	layers []layer

	// The collector's state, for the ray in flight.
	collect collide.Collector
	from    int     // its layer
	behind  float32 // its head start
	hit     bool

	positions, normals []geom.Vec3
	covered            []bool
	kept               []uint32
	builder            blob.Builder
}

// hide sets what is visible of each layer, and returns the number of rays that it cast.
func (h *hider) hide(visible []Visible, layers []layer, rule Rule) (rays int, err error) {
	h.layers = layers
	defer func() { h.layers = nil }()
	if err := h.build(); err != nil {
		return 0, err
	}
	for i := range layers {
		reach := h.reach(i)
		if reach == 0 {
			continue
		}
		if err := h.cast(i, reach); err != nil {
			return rays, err
		}
		rays += len(h.covered)
		visible[i], err = h.trim(layers[i].mesh, rule)
		if err != nil {
			return rays, err
		}
	}
	return rays, nil
}

// mayHide is the layer rule.
func (h *hider) mayHide(over, under int) bool {
	return over != under && h.layers[over].Hides&h.layers[under].On != 0
}

// reach returns the greatest distance from which anything can hide a layer.
func (h *hider) reach(under int) (reach float32) {
	for over := range h.layers {
		if h.mayHide(over, under) {
			reach = max(reach, h.layers[over].Distance)
		}
	}
	return reach
}

// build fills the world with the layers that can hide something.
func (h *hider) build() error {
	h.world.Reset()
	for i := range h.layers {
		l := &h.layers[i]
		if l.Hides == 0 {
			continue
		}
		if h.world.Len() == len(h.shapes) {
			h.shapes = append(h.shapes, new(collide.Mesh))
		}
		collider, data := h.shapes[h.world.Len()], l.data()
		h.positions = pose(h.positions, data.Positions, data.Influences, l.joints, geom.SkinPoints, geom.Mat4.MulPoint)
		if err := collider.Build(h.positions, data.Indices); err != nil {
			return err
		}
		if _, err := h.world.Add(collide.Body{Mesh: collider, Transform: geom.IdentityTRS(), ID: uint64(i)}); err != nil {
			return err
		}
	}
	h.world.Build()
	return nil
}

// cast finds out which of a layer's vertices are covered. One with no normal is not.
func (h *hider) cast(from int, reach float32) error {
	l := &h.layers[from]
	data := l.data()
	h.positions = pose(h.positions, data.Positions, data.Influences, l.joints, geom.SkinPoints, geom.Mat4.MulPoint)
	h.normals = pose(h.normals, data.Normals, data.Influences, l.joints, geom.SkinNormals, geom.Mat4.MulNormal)
	if h.collect == nil {
		h.collect = h.judge
	}
	h.from = from
	h.behind = headStart(h.positions)
	h.covered = h.covered[:0]
	for v, normal := range h.normals {
		h.hit = false
		if normal != (geom.Vec3{}) {
			ray := collide.Ray{Origin: h.positions[v].AddScaled(normal, -h.behind), Direction: normal, Length: reach + h.behind}
			if err := h.world.Cast(ray, h.collect); err != nil {
				return err
			}
		}
		h.covered = append(h.covered, h.hit)
	}
	return nil
}

// judge is the collector. It lets a ray pass through whatever may not hide its layer.
func (h *hider) judge(hit collide.Hit) collide.Verdict {
	if over := int(hit.ID); !h.mayHide(over, h.from) || hit.Distance > h.layers[over].Distance+h.behind {
		return collide.Continue
	}
	h.hit = true
	return collide.Stop
}

// trim returns the triangles that the rule keeps of the mesh that was last cast from.
func (h *hider) trim(mesh blob.Ref[skin.Mesh], rule Rule) (Visible, error) {
	indices := skin.Data(mesh).Indices
	h.kept = h.kept[:0]
	for t := range slices.Chunk(indices, 3) {
		if !rule.hides(h.covered[t[0]], h.covered[t[1]], h.covered[t[2]]) {
			h.kept = append(h.kept, t[0], t[1], t[2])
		}
	}
	if len(h.kept) == len(indices) {
		return Visible{}, nil
	}
	kept, err := blob.Build(&h.builder, triangles{mesh.Hash(), uint32(len(h.covered)), blob.NewArray(&h.builder, h.kept)})
	return Visible{kept}, err
}

// pose moves points or normals to the character's space, in the memory of dst.
func pose(dst, src []geom.Vec3, influences []geom.Influence, joints []geom.Mat4,
	skinned func(dst, src []geom.Vec3, influences []geom.Influence, joints []geom.Mat4),
	rigid func(geom.Mat4, geom.Vec3) geom.Vec3,
) []geom.Vec3 {
	dst = slices.Grow(dst[:0], len(src))[:len(src)]
	if len(influences) > 0 && len(joints) > 1 {
		skinned(dst, src, influences, joints)
		return dst
	}
	for i, v := range src {
		dst[i] = rigid(joints[0], v)
	}
	return dst
}
