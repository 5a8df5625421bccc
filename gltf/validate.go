package gltf

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/weft/weft/anim"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/skin"
)

// A mesh or skin counts once for each node that uses it, since that is what baking
// and posing pay for: a short file can use a big mesh many times.
const (
	maxPlacedPrimitives = 1 << 20
	maxPlacedJoints     = 1 << 24 // plus morph weights
	maxPlacedElements   = 1 << 28 // vertices plus triangles
	maxJoints           = 1 << 16 // in one skin
)

// Validate checks what the doc comments of a Model's parts promise, and that every
// index is in range and every number finite. Models from [Load] and [Decode] have
// passed it; [Bake] and [WriteGLB] call it.
func (m *Model) Validate() error {
	if err := m.validate(); err != nil {
		return fmt.Errorf("gltf: %w", err)
	}
	return nil
}

func (m *Model) validate() error {
	if _, err := m.parents(); err != nil {
		return err
	}
	v := validator{model: m, inScene: make([]bool, len(m.Nodes)), meshes: map[*Mesh]meshFacts{}}
	for n := range m.Walk() {
		v.inScene[n] = true
	}
	for i := range m.Nodes {
		if err := v.node(i); err != nil {
			return fmt.Errorf("%s: %w", place("nodes", i, m.Nodes[i].Name), err)
		}
	}
	for i, a := range m.Animations {
		if a.Duration < 0 || !geom.IsFinite(a.Duration) {
			return fmt.Errorf("%s: its duration is %v", place("animations", i, a.Name), a.Duration)
		}
		moved := map[[2]int]bool{}
		for j, c := range a.Channels {
			err := validateChannel(c, len(m.Nodes))
			target := [2]int{c.Target, int(c.Path)}
			if err == nil && moved[target] {
				err = fmt.Errorf("an earlier channel animates the %v of node %d too", c.Path, c.Target)
			}
			if err != nil {
				return fmt.Errorf("%s: channels[%d]: %w", place("animations", i, a.Name), j, err)
			}
			moved[target] = true
		}
	}
	return nil
}

// parents returns each node's parent, or -1, if the nodes form trees with Roots at the top.
func (m *Model) parents() ([]int, error) {
	parents := slices.Repeat([]int{-1}, len(m.Nodes))
	for i, n := range m.Nodes {
		for _, child := range n.Children {
			if err := inRange(child, len(m.Nodes), "nodes"); err != nil {
				return nil, fmt.Errorf("%s: children: %w", place("nodes", i, n.Name), err)
			}
			if p := parents[child]; p >= 0 {
				return nil, fmt.Errorf("%s: it is a child of node %d and again of node %d; a node has one parent and is on no cycle",
					place("nodes", child, m.Nodes[child].Name), p, i)
			}
			parents[child] = i
		}
	}
	// Climb from each node until the path joins one climbed before, which led to a
	// root, or joins itself.
	climb := make([]int, len(m.Nodes))
	for start := range m.Nodes {
		n := start
		for ; n >= 0 && climb[n] == 0; n = parents[n] {
			climb[n] = start + 1
		}
		if n >= 0 && climb[n] == start+1 {
			return nil, fmt.Errorf("%s: it is its own ancestor; remove the cycle", place("nodes", n, m.Nodes[n].Name))
		}
	}
	listed := map[int]bool{}
	for _, root := range m.Roots {
		if err := inRange(root, len(m.Nodes), "nodes"); err != nil {
			return nil, fmt.Errorf("the scene's roots: %w", err)
		}
		if parents[root] >= 0 || listed[root] {
			return nil, fmt.Errorf("%s: it is a root of the scene, so it must be listed once and have no parent", place("nodes", root, m.Nodes[root].Name))
		}
		listed[root] = true
	}
	return parents, nil
}

// A validator checks nodes, each mesh once, and adds up what the nodes use.
type validator struct {
	model                        *Model
	inScene                      []bool
	meshes                       map[*Mesh]meshFacts
	primitives, joints, elements int64
}

type meshFacts struct {
	elements int64
	targets  int64 // summed over the primitives
	joints   int   // that a skin must have
}

func (v *validator) node(i int) error {
	n := &v.model.Nodes[i]
	if !n.Local.IsFinite() || n.Local.Rotation == (geom.Quat{}) {
		return errors.New("its transform is not finite, or has no rotation; start from geom.IdentityTRS")
	}
	if !allFinite(n.Weights) {
		return fmt.Errorf("its morph weights %.3v are not finite", n.Weights)
	}
	if len(n.Extras) > 0 && !json.Valid(n.Extras) {
		return errors.New("its extras are not JSON")
	}
	if n.Mesh == nil {
		return nil
	}
	facts, known := v.meshes[n.Mesh]
	if !known {
		for j := range n.Mesh.Primitives {
			p := &n.Mesh.Primitives[j]
			if err := p.validate(); err != nil {
				return fmt.Errorf("its mesh's primitives[%d]: %w", j, err)
			}
			facts.elements += int64(len(p.Positions) + len(p.Indices)/3)
			facts.targets += int64(len(p.Targets))
			facts.joints = max(facts.joints, p.jointsNeeded())
		}
		v.meshes[n.Mesh] = facts
	}
	v.primitives += int64(len(n.Mesh.Primitives))
	v.elements += facts.elements
	v.joints += facts.targets
	if n.Skin != nil {
		v.joints += int64(len(n.Skin.Joints)) * int64(max(1, len(n.Mesh.Primitives)))
	}
	if v.primitives > maxPlacedPrimitives || v.joints > maxPlacedJoints || v.elements > maxPlacedElements {
		return fmt.Errorf("the nodes up to this one use more than the limit of %d primitives, %d joints and morph weights, or %d vertices and triangles; split the model",
			maxPlacedPrimitives, maxPlacedJoints, maxPlacedElements)
	}
	if n.Skin == nil {
		return nil
	}
	if facts.joints > len(n.Skin.Joints) {
		return fmt.Errorf("the JOINTS of its mesh: %w", inRange(facts.joints-1, len(n.Skin.Joints), "joints in its skin"))
	}
	if err := v.skin(n.Skin, v.inScene[i]); err != nil {
		return fmt.Errorf("its skin: %w", err)
	}
	return nil
}

func (v *validator) skin(s *Skin, inScene bool) error {
	if len(s.Joints) == 0 || len(s.Joints) > maxJoints || len(s.InverseBind) != len(s.Joints) {
		return fmt.Errorf("it has %d joints and %d inverse bind matrices; it needs 1 to %d, and as many of each", len(s.Joints), len(s.InverseBind), maxJoints)
	}
	seen := make(map[int]bool, len(s.Joints))
	for i, joint := range s.Joints {
		err := inRange(joint, len(v.inScene), "nodes")
		switch {
		case err != nil:
		case seen[joint]:
			err = fmt.Errorf("node %d is listed twice", joint)
		case inScene && !v.inScene[joint]:
			err = fmt.Errorf("node %d is not in the scene", joint)
		case !s.InverseBind[i].IsFinite():
			err = errors.New("its inverse bind matrix is not finite")
		}
		if err != nil {
			return fmt.Errorf("joints[%d]: %w", i, err)
		}
		seen[joint] = true
	}
	return nil
}

func (p *Primitive) validate() error {
	n := len(p.Positions)
	err := errors.Join(perVertex("POSITION", p.Positions, n), perVertex("NORMAL", p.Normals, n), perVertex("COLOR_0", p.Colors, n),
		perVertex("TANGENT", fitting(p.Tangents, p), n), p.validateTargets())
	if err != nil {
		return err
	}
	broken := func(uvs []geom.Vec2) bool {
		return slices.ContainsFunc(uvs, func(uv geom.Vec2) bool { return !geom.IsFinite(uv.X) || !geom.IsFinite(uv.Y) })
	}
	if p.UVs != nil && len(p.UVs) != n || broken(p.UVs) || slices.ContainsFunc(p.MapUVs[:], broken) {
		return fmt.Errorf("TEXCOORD needs %d finite values", n)
	}
	if p.influencesPerVertex()*n != len(p.Influences) {
		return fmt.Errorf("%d influences cannot be shared equally among %d vertices", len(p.Influences), n)
	}
	for i, x := range p.Influences {
		if x.Weight < 0 || !geom.IsFinite(x.Weight) {
			return fmt.Errorf("the WEIGHTS of vertex %d include %v; each must be finite and not negative", i/p.influencesPerVertex(), x.Weight)
		}
	}
	if len(p.Indices)%3 != 0 {
		return fmt.Errorf("%d indices do not make whole triangles", len(p.Indices))
	}
	if err := indicesInRange(p.Indices, n); err != nil {
		return err
	}
	return p.Material.validate()
}

func indicesInRange(indices []uint32, vertices int) error {
	for i, index := range indices {
		if int64(index) >= int64(vertices) {
			return fmt.Errorf("indices[%d]: %w", i, inRange(int64(index), vertices, "vertices"))
		}
	}
	return nil
}

func (p *Primitive) jointsNeeded() (n int) {
	for _, x := range p.Influences {
		n = max(n, int(min(x.Joint, maxJoints))+1)
	}
	return n
}

func (m *Material) validate() error {
	if m == nil {
		return nil
	}
	factors := []float32{m.Metallic, m.Roughness, m.AlphaCutoff, m.NormalScale, m.OcclusionStrength}
	if !m.BaseColor.IsFinite() || !m.Emissive.IsFinite() || !allFinite(factors) || m.Alpha > skin.Blend {
		return fmt.Errorf("material %q has a factor that is not finite, or an unknown alpha mode", m.Name)
	}
	if !m.Texture.usable(true) || slices.ContainsFunc(m.Maps[:], func(t *Texture) bool { return !t.usable(false) }) {
		return fmt.Errorf("material %q has a texture with no image, or an unknown way to wrap", m.Name)
	}
	return nil
}

func validateChannel(c anim.Channel, nodes int) error {
	if err := inRange(c.Target, nodes, "nodes"); err != nil {
		return err
	}
	if c.Path > anim.Weights || c.Interpolation > anim.CubicSpline {
		return errors.New("its path or interpolation is unknown")
	}
	width, perKey := valueWidth(c), valuesPerKey(c)
	if len(c.Times) == 0 || len(c.Values) != width*perKey*len(c.Times) {
		return fmt.Errorf("it has %d key times and %d values; it needs a time or more, and %d values for each", len(c.Times), len(c.Values)/width, perKey)
	}
	for i, t := range c.Times {
		if t < 0 || !geom.IsFinite(t) || i > 0 && t < c.Times[i-1] {
			return fmt.Errorf("key %d is at time %v; times must increase from 0 or later", i, t)
		}
	}
	if i := slices.IndexFunc(c.Values, func(v float32) bool { return !geom.IsFinite(v) }); i >= 0 {
		return fmt.Errorf("key %d is not finite", i/(width*perKey))
	}
	return nil
}

func allFinite(values []float32) bool {
	return !slices.ContainsFunc(values, func(v float32) bool { return !geom.IsFinite(v) })
}

func perVertex[V interface{ IsFinite() bool }](name string, values []V, n int) error {
	if values != nil && len(values) != n {
		return fmt.Errorf("%s has %d values for %d vertices", name, len(values), n)
	}
	for i, v := range values {
		if !v.IsFinite() {
			return fmt.Errorf("%s is not finite at element %d", name, i)
		}
	}
	return nil
}

func inRange[I ~int | ~int64](i I, n int, what string) error {
	if i < 0 || int64(i) >= int64(n) {
		return fmt.Errorf("index %d is out of range: there are %d %s", i, n, what)
	}
	return nil
}

// place names an element of one of the file's lists.
func place[I ~int | ~int64](list string, i I, name string) string {
	if name == "" {
		return fmt.Sprintf("%s[%d]", list, i)
	}
	return fmt.Sprintf("%s[%d] %.60q", list, i, name)
}
