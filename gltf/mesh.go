package gltf

import (
	"fmt"
	"maps"
	"slices"

	"github.com/weft/weft/geom"
)

func (d *decoder) mesh(i integer) (*Mesh, error) {
	src := d.doc.Meshes[i]
	m := &Mesh{Name: src.Name, Primitives: make([]Primitive, len(src.Primitives))}
	names := d.targetNames(src.Extras, place("meshes", i, src.Name))
	for j := range src.Primitives {
		where := fmt.Sprintf("meshes[%d].primitives[%d]", i, j)
		err := d.primitive(&m.Primitives[j], &src.Primitives[j], where)
		if err == nil && m.Primitives[j].Positions != nil {
			err = d.targets(&m.Primitives[j], &src.Primitives[j], names, where)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", where, err)
		}
	}
	d.morphs[i] = m.morphCount()
	return m, nil
}

func (d *decoder) primitive(p *Primitive, src *docPrimitive, where string) (err error) {
	positions, ok := src.Attributes["POSITION"]
	if !ok {
		d.warnings.add(where, "a primitive with no POSITION is left empty")
		return nil
	}
	if src.Extensions.Draco != nil && d.doc.Accessors[positions].BufferView == nil {
		return d.needsDraco() // though the file does not say so
	}
	var material docMaterial
	if src.Material != nil {
		p.Material, err = once(d.materials, *src.Material, d.material)
		if err != nil {
			return err
		}
		material = d.doc.Materials[*src.Material]
	}

	a := d.attributes(src.Attributes)
	p.Positions = attribute(a, "POSITION", 3, toVec3)
	p.Normals = attribute(a, "NORMAL", 3, toVec3)
	p.UVs = a.uvs(material.PBR.BaseColorTexture.mapping())
	p.Colors = a.colors()
	p.Influences = a.influences(len(p.Positions))
	a.surface(p, &material, where)
	if err := a.finish(where); err != nil {
		return err
	}
	p.Indices, err = d.triangles(src, len(p.Positions), where)
	if err != nil {
		return err
	}
	if err := p.validate(); err != nil {
		return err
	}
	normalize(p.Influences, p.influencesPerVertex())
	return d.spend(24 * int64(p.jointsNeeded())) // baking keeps a box for each joint up to the highest
}

// attributes hands out the attributes of vertices or of instances, and keeps the first error.
type attributes struct {
	*decoder
	accessors, unread map[string]integer
	err               error
}

func (d *decoder) attributes(accessors map[string]integer) *attributes {
	return &attributes{decoder: d, accessors: accessors, unread: maps.Clone(accessors)}
}

// take runs read on the accessor of an attribute, if there is one.
func (a *attributes) take(name string, read func(integer) error) {
	if i, ok := a.accessors[name]; ok && a.err == nil {
		delete(a.unread, name)
		if err := read(i); err != nil {
			a.err = fmt.Errorf("%s: %w", name, err)
		}
	}
}

// finish warns of the attributes that nothing took, and returns the first error.
func (a *attributes) finish(where string) error {
	for _, name := range slices.Sorted(maps.Keys(a.unread)) {
		a.warnings.add(where, "the attribute %.40q is left out", name)
	}
	return a.err
}

func attribute[T any](a *attributes, name string, width int, pack func([]float32) T) (values []T) {
	a.take(name, func(i integer) (err error) {
		values, err = readFloats(a.decoder, i, width, pack)
		return err
	})
	return values
}

func (a *attributes) uvs(m uvMapping) []geom.Vec2 {
	return attribute(a, fmt.Sprint("TEXCOORD_", m.set), 2, m.apply)
}

// surface reads what only a material's maps need. The mesh is of use without it, and
// exporters do write tangents that are NaN, so a fault here is only a warning.
func (a *attributes) surface(p *Primitive, material *docMaterial, where string) {
	if a.err != nil {
		return
	}
	forgive := func(name string, values int) bool {
		if a.err == nil && values != 0 && values != len(p.Positions) {
			a.err = fmt.Errorf("%s has %d values for %d vertices", name, values, len(p.Positions))
		}
		if a.err == nil {
			return false
		}
		a.warnings.add(where, "an attribute is left out: %v", a.err)
		a.err = nil
		return true
	}
	if p.Normals != nil { // tangents mean nothing without them
		p.Tangents = attribute(a, "TANGENT", 4, toVec4)
	}
	if forgive("TANGENT", len(p.Tangents)) {
		p.Tangents = nil
	}
	read := map[uvMapping][]geom.Vec2{material.PBR.BaseColorTexture.mapping(): nil}
	for kind, slot := range material.maps() {
		if *slot.use == nil {
			continue
		}
		m := (*slot.use).mapping()
		name := fmt.Sprint("TEXCOORD_", m.set)
		if _, ok := a.accessors[name]; !ok {
			a.warnings.add(where, "the material's %s uses %s, which is missing", slot.name, name)
		}
		if _, ok := read[m]; !ok {
			read[m] = a.uvs(m)
		}
		if forgive(name, len(read[m])) {
			read[m] = nil
		}
		p.MapUVs[kind] = read[m]
	}
}

func (a *attributes) colors() []geom.Vec4 {
	if i, ok := a.unread["COLOR_0"]; ok && a.doc.Accessors[i].Type == typeNames[3] {
		colors := attribute(a, "COLOR_0", 3, func(f []float32) geom.Vec4 { return saturate(toVec3(f).Vec4(1)) })
		for i := range colors {
			colors[i].W = 1 // also where a sparse accessor has no data
		}
		return colors
	}
	return attribute(a, "COLOR_0", 4, func(f []float32) geom.Vec4 { return saturate(toVec4(f)) })
}

// influences interleaves the sets of four joints and weights, vertex by vertex.
func (a *attributes) influences(vertices int) (all []geom.Influence) {
	var jointSets [][][4]uint16
	var weightSets [][][4]float32
	for set := 0; a.err == nil; set++ {
		var joints [][4]uint16
		a.take(fmt.Sprint("JOINTS_", set), func(i integer) (err error) {
			joints, err = read(a.decoder, i, 4, toJoints)
			return err
		})
		weights := attribute(a, fmt.Sprint("WEIGHTS_", set), 4, func(f []float32) [4]float32 { return [4]float32(f) })
		if a.err != nil || joints == nil && weights == nil {
			break
		}
		if len(joints) != vertices || len(weights) != vertices {
			a.err = fmt.Errorf("JOINTS_%d and WEIGHTS_%[1]d have %d and %d values for %d vertices", set, len(joints), len(weights), vertices)
			return nil
		}
		jointSets = append(jointSets, joints)
		weightSets = append(weightSets, weights)
	}
	all = slices.Grow(all, 4*len(jointSets)*vertices)
	for v := range vertices {
		for set, joints := range jointSets {
			for k, joint := range joints[v] {
				all = append(all, geom.Influence{Joint: uint32(joint), Weight: weightSets[set][v][k]})
			}
		}
	}
	return all
}

// triangles returns a primitive's triangle list, whatever its mode.
func (d *decoder) triangles(src *docPrimitive, vertices int, where string) (indices []uint32, err error) {
	mode := integer(modeTriangles)
	if src.Mode != nil {
		mode = *src.Mode
	}
	switch {
	case mode > modeFan:
		return nil, fmt.Errorf("mode %d is unknown", mode)
	case mode < modeTriangles:
		d.warnings.add(where, "points and lines are left out, all but their vertices")
		return nil, nil
	case src.Indices != nil:
		indices, err = read(d, *src.Indices, 1, toIndex)
		if err != nil {
			return nil, fmt.Errorf("indices: %w", err)
		}
		if err := indicesInRange(indices, vertices); err != nil {
			return nil, fmt.Errorf("accessors[%d]: %w", *src.Indices, err)
		}
	default:
		indices = make([]uint32, vertices)
		for i := range indices {
			indices[i] = uint32(i)
		}
	}
	if mode != modeTriangles {
		if err := d.spend(12 * int64(len(indices))); err != nil {
			return nil, err
		}
		return unroll(indices, mode), nil
	}
	if len(indices)%3 != 0 {
		d.warnings.add(where, "an incomplete last triangle is left out")
	}
	return indices[:len(indices)/3*3], nil
}

// unroll turns a strip or a fan into a list with the same winding.
func unroll(v []uint32, mode integer) []uint32 {
	triangles := make([]uint32, 0, 3*max(len(v)-2, 0))
	for i := range len(v) - 2 {
		if mode == modeFan {
			triangles = append(triangles, v[i+1], v[i+2], v[0])
		} else {
			triangles = append(triangles, v[i], v[i+1+i%2], v[i+2-i%2])
		}
	}
	return triangles
}

func saturate(c geom.Vec4) geom.Vec4 {
	return geom.Vec4{X: clamp01(c.X), Y: clamp01(c.Y), Z: clamp01(c.Z), W: clamp01(c.W)}
}

func clamp01(x float32) float32 { return min(max(x, 0), 1) }
