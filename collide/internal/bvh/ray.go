package bvh

import (
	"math"

	"github.com/weft/weft/geom"
)

const (
	// Slack is how much a box must be padded, relative to the size of the
	// coordinates, to hold every point that rounding could make a ray hit.
	// Rounding in the triangle and box tests adds up to 11 half-ulps; this is 16.
	Slack = 0x1p-20

	// MinDirection is the least that a direction's largest component may be.
	MinDirection = 0x1p-64

	// flat stands in for smaller components, so that inverses are finite and a
	// ray in the plane of a box face gives no NaN.
	flat = 0x1p-100

	rowSize = 4 * Width
)

// A RayWalk yields the leaves that a ray meets, nearer boxes first. It can be
// resumed, so the loop over nodes runs in assembly and what to do about a hit
// is left to Go.
type RayWalk struct {
	// Limit is where the ray ends. The caller may lower it between leaves.
	Limit float32

	// The ray, as Start was given it. The first step derives the rest.
	from, toward geom.Vec3
	reach        float32
	aimed        bool

	// The box test, by axis. Moving the origin pads all boxes at once.
	entry, exit [4]float32 // the origin as the near and the far planes see it
	negInverse  [4]float32
	nearRow     [4]uint32 // offset in bytes of the near planes: 0 or rowSize

	// The triangle test, with the axes rotated to put the ray's longest third.
	axisRow [4]uint32 // offset in bytes within a corner
	origin  [4]float32
	shear   [4]float32

	// What the last packet gave. V and W are yet to be divided by det.
	distance, v, w, det [Width]float32
	lanes               uint32

	depth uint32
	stack [stackSize]uint64 // a box's distance, as bits, above its Ref
}

// Start aims the walk from the root of a tree. Origin and direction must be
// [Within] MaxCoordinate, the direction must reach MinDirection, and limit must
// be positive. For a mesh, reach is the size of its largest coordinate; it is
// zero if the boxes already have their [Slack].
func (r *RayWalk) Start(origin, direction geom.Vec3, limit, reach float32) {
	r.from = origin
	r.toward = direction
	r.reach = reach
	r.aimed = false
	r.Limit = limit
	r.depth = 1
	r.stack[0] = 0
}

// StartBox is Start for a box that moves, or stands still. The walk then yields
// at least the leaves that the box touches on its way.
func (r *RayWalk) StartBox(centre, half, move geom.Vec3, limit, reach float32) {
	pad := Reach(half)
	if Reach(move) < MinDirection {
		move = geom.Vec3{Y: MinDirection}
		pad += 2 * MinDirection
	}
	// The walk pads every box by reach times Slack, which is the box's size and its rounding.
	r.Start(centre, move, limit, reach+float32(pad*(4+1/Slack)))
}

func (r *RayWalk) aim() {
	o, d := [3]float32{r.from.X, r.from.Y, r.from.Z}, [3]float32{r.toward.X, r.toward.Y, r.toward.Z}
	pad := math.Float32bits((Reach(r.from) + r.reach) * Slack)
	var longest uint32 // a size with its axis in the low bits
	for axis := range uint32(3) {
		size, sign := magnitude(d[axis]), math.Float32bits(d[axis])&signBit
		ahead := math.Float32frombits(pad | sign)
		r.entry[axis], r.exit[axis] = o[axis]+ahead, o[axis]-ahead
		r.negInverse[axis] = -1 / math.Float32frombits(max(size, math.Float32bits(flat))|sign)
		r.nearRow[axis] = sign / signBit * rowSize
		longest = max(longest, size&^3|axis)
	}
	z := longest & 3
	x, y, scale := (z+1)%3, (z+2)%3, -r.negInverse[z]
	r.axisRow = [4]uint32{x * rowSize, y * rowSize, z * rowSize}
	r.origin = [4]float32{o[x], o[y], o[z]}
	r.shear = [4]float32{d[x] * scale, d[y] * scale, scale}
	r.aimed = true
}

// NextLeaf returns the next leaf whose box the ray meets.
func (r *RayWalk) NextLeaf(nodes []Node) (leaf int, ok bool) {
	if len(nodes) == 0 {
		return 0, false
	}
	ref := rayLeaf(r, nodes)
	return ref.index(), ref != 0
}

// NextPacket returns the next packet in which the ray hits triangles, and a
// bit for each of them. When there are no more it returns no bits.
func (r *RayWalk) NextPacket(nodes []Node, packets []Packet) (packet int, lanes uint32) {
	if len(nodes) == 0 {
		return 0, 0
	}
	r.lanes = 0
	ref := rayPacket(r, nodes, packets)
	return ref.index(), r.lanes
}

// Distance returns where the ray hit a triangle of the last packet.
func (r *RayWalk) Distance(lane int) float32 { return geom.Abs(r.distance[lane]) }

// Weights returns the barycentric weights of its second and third corners.
func (r *RayWalk) Weights(lane int) (v, w float32) {
	return geom.Abs(r.v[lane] / r.det[lane]), geom.Abs(r.w[lane] / r.det[lane])
}

// ordered returns an integer that compares like x with any x that is not
// negative, which is all that the box test needs.
func ordered(x float32) int32 { return int32(math.Float32bits(x)) }

func rayLeafGo(r *RayWalk, nodes []Node) Ref {
	if !r.aimed {
		r.aim()
	}
	limit := ordered(r.Limit)
	for r.depth > 0 {
		r.depth--
		top := r.stack[r.depth]
		if int32(top>>32) > limit {
			continue
		}
		if Ref(top).isLeaf() {
			return Ref(top)
		}
		r.pushChildren(&nodes[Ref(top).index()], limit)
	}
	return 0
}

// pushChildren stacks the children that the ray meets, the nearest on top.
func (r *RayWalk) pushChildren(n *Node, limit int32) {
	x, y, z := r.nearRow[0]/rowSize&1, r.nearRow[1]/rowSize&1, r.nearRow[2]/rowSize&1
	p, base := &n.Planes, r.depth
	for slot, child := range &n.Child {
		near := max(0,
			ordered((r.entry[0]-p[0][x][slot])*r.negInverse[0]),
			ordered((r.entry[1]-p[1][y][slot])*r.negInverse[1]),
			ordered((r.entry[2]-p[2][z][slot])*r.negInverse[2]))
		far := min(limit,
			ordered((r.exit[0]-p[0][x^1][slot])*r.negInverse[0]),
			ordered((r.exit[1]-p[1][y^1][slot])*r.negInverse[1]),
			ordered((r.exit[2]-p[2][z^1][slot])*r.negInverse[2]))
		if near > far {
			continue
		}
		entry, i := uint64(near)<<32|uint64(child), r.depth
		for ; i > base && r.stack[i-1] < entry; i-- {
			r.stack[i] = r.stack[i-1]
		}
		r.stack[i] = entry
		r.depth++
	}
}

func rayPacketGo(r *RayWalk, nodes []Node, packets []Packet) Ref {
	for {
		ref := rayLeafGo(r, nodes)
		if ref == 0 {
			return 0
		}
		r.lanes = r.hitPacket(&packets[ref.index()])
		if r.lanes != 0 {
			return ref
		}
	}
}
