package collide

import (
	"fmt"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/internal/convex"
)

// Hull returns the smallest convex solid that holds the points. It keeps at most
// 256 of them: of more, those that stand out most.
//
// It is an error if the points enclose no volume, or one is not finite or beyond 1e9.
func Hull(points []geom.Vec3) (Collider, error) {
	if err := checkMesh(points, nil); err != nil {
		return Collider{}, err
	}
	indices, err := convex.Hull(points)
	if err != nil {
		return Collider{}, fmt.Errorf("collide: no hull can be made: %w; it takes four that enclose a volume", err)
	}
	c, err := BakeMesh(points, indices)
	if err != nil {
		return Collider{}, err
	}
	c.Kind = KindHull
	return c, nil
}

// isHull reports whether a mesh has as many triangles as some hull does.
func isHull(r blob.Ref[BakedMesh]) bool {
	m := r.Get()
	return m != nil && m.Len() >= 4 && m.Len() <= 2*convex.MaxHullVertices-4 && m.Len()%2 == 0
}

// A hullCloud is the corners of a hull's triangles. Being one pointer wide, it
// becomes a [convex.Cloud] without an allocation.
type hullCloud struct{ mesh blob.Ref[BakedMesh] }

func (h hullCloud) Support(direction geom.Vec3) geom.Vec3 {
	packets := blob.Slice(h.mesh, h.mesh.Get().packets)
	found, top := geom.Vec3{}, -inf
	for i := range packets {
		p := &packets[i]
		for corner := range p.Corners {
			for lane := range p.ID { // an unused lane repeats a corner
				v := p.Corner(lane, corner)
				if reach := v.Dot(direction); reach > top {
					found, top = v, reach
				}
			}
		}
	}
	return found
}
