package bvh

import (
	"math"

	"github.com/weft/weft/geom"
)

// A Packet is a leaf of a mesh: up to Width triangles, one in each lane. Unused
// lanes come last and are collapsed onto one point, which no ray hits.
type Packet struct {
	Corners [3][3][Width]float32 // corner, axis, lane
	ID      [Width]uint32
}

// Unused is the ID of a lane that holds no triangle.
const Unused = math.MaxUint32

// Corner returns a corner of a lane's triangle.
func (p *Packet) Corner(lane, corner int) geom.Vec3 {
	c := &p.Corners[corner]
	return geom.V3(c[0][lane], c[1][lane], c[2][lane])
}

func (p *Packet) setCorner(lane, corner int, v geom.Vec3) {
	c := &p.Corners[corner]
	c[0][lane], c[1][lane], c[2][lane] = v.X, v.Y, v.Z
}

// Fill copies in the corners of the triangles that the IDs name.
func (p *Packet) Fill(vertices []geom.Vec3, indices []uint32) {
	for lane, id := range &p.ID {
		var a, b, c geom.Vec3
		if id == Unused {
			a = p.Corner(0, 0) // so as not to widen the box
			b, c = a, a
		} else {
			t := indices[3*int(id):][:3]
			a, b, c = vertices[t[0]], vertices[t[1]], vertices[t[2]]
		}
		p.setCorner(lane, 0, a)
		p.setCorner(lane, 1, b)
		p.setCorner(lane, 2, c)
	}
}

// Bounds returns the box around the packet's triangles.
func (p *Packet) Bounds() geom.Box {
	var low, high [3]float32
	for axis := range 3 {
		a, b, c := &p.Corners[0][axis], &p.Corners[1][axis], &p.Corners[2][axis]
		low[axis] = min(lowest(a), lowest(b), lowest(c))
		high[axis] = max(highest(a), highest(b), highest(c))
	}
	return geom.Box{Min: geom.V3(low[0], low[1], low[2]), Max: geom.V3(high[0], high[1], high[2])}
}

// hitPacket is the watertight test of Woop, Benthin and Wald. It shears space
// so that the ray is the z axis, and asks on which side of each edge that axis
// passes. A vertex is sheared alike in every triangle that has it, and the
// sides are found exactly, so no ray passes between triangles.
func (r *RayWalk) hitPacket(p *Packet) (lanes uint32) {
	for lane, id := range &p.ID {
		if id == Unused {
			continue
		}
		a, b, c := r.sheared(&p.Corners[0], lane), r.sheared(&p.Corners[1], lane), r.sheared(&p.Corners[2], lane)
		if !agree(roughEdge(c, b), roughEdge(a, c), roughEdge(b, a)) {
			continue
		}
		u, v, w := exactEdge(c, b), exactEdge(a, c), exactEdge(b, a)
		det := u + v + w
		t := geom.V3(u, v, w).Dot(geom.V3(a.Z, b.Z, c.Z)) / det * r.shear[2] // NaN if det is zero
		if agree(u, v, w) && t >= 0 && t <= r.Limit {
			r.distance[lane], r.v[lane], r.w[lane], r.det[lane] = t, v, w, det
			lanes |= 1 << lane
		}
	}
	return lanes
}

func (r *RayWalk) sheared(corner *[3][Width]float32, lane int) geom.Vec3 {
	z := corner[r.axisRow[2]/rowSize][lane] - r.origin[2]
	return geom.Vec3{
		X: corner[r.axisRow[0]/rowSize][lane] - r.origin[0] - float32(r.shear[0]*z),
		Y: corner[r.axisRow[1]/rowSize][lane] - r.origin[1] - float32(r.shear[1]*z),
		Z: z,
	}
}

func agree(u, v, w float32) bool { return min(u, v, w) >= 0 || max(u, v, w) <= 0 }

// roughEdge may round to zero, but never to the wrong sign, as it could if the
// subtraction were fused with a product.
func roughEdge(p, q geom.Vec3) float32 { return float32(p.X*q.Y) - float32(p.Y*q.X) }

// exactEdge has the right sign, because products of float32s are exact in
// float64. It also keeps distances true on long, thin triangles.
func exactEdge(p, q geom.Vec3) float32 {
	return float32(float64(float64(p.X)*float64(q.Y)) - float64(float64(p.Y)*float64(q.X)))
}
