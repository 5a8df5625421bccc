package walk

import "github.com/weft/weft/geom"

// A corner is the surfaces that a move has met, as their unit normals.
type corner struct {
	normals [maxSlides]geom.Vec3
	count   int
}

func (c *corner) add(normal geom.Vec3) {
	c.normals[c.count] = normal
	c.count++
}

// clip returns the vector nearest to v that heads into none of the surfaces. That
// is v, or runs along one of them, or along the crease of two, or is zero.
func (c *corner) clip(v geom.Vec3) geom.Vec3 {
	if c.admits(v) {
		return v
	}
	var best geom.Vec3
	try := func(u geom.Vec3) {
		if u.Dot(u) > best.Dot(best) && c.admits(u) {
			best = u
		}
	}
	for i, n := range c.normals[:c.count] {
		try(v.AddScaled(n, -v.Dot(n)))
		for _, m := range c.normals[:i] {
			crease := n.Cross(m).Normalize()
			try(crease.Scale(v.Dot(crease)))
		}
	}
	return best
}

func (c *corner) admits(v geom.Vec3) bool {
	least := -grazing / 2 * v.Len()
	for _, n := range c.normals[:c.count] {
		if v.Dot(n) < least {
			return false
		}
	}
	return true
}
