package outfit

import (
	"slices"
	"sync/atomic"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
	"github.com/weft/weft/jobs"
	"github.com/weft/weft/skin"
)

// A look is what is visible of a body in some outfits. It depends on nothing but the content
// of their blobs, so characters that are dressed alike share one.
type look struct {
	key     string
	layers  []layer   // until it has been worked out
	visible []Visible // one for each piece
	err     error
}

// A piece is a surface of a body or an outfit, together with its entity and mesh.
type piece struct {
	cover   Cover
	anchors []anchor
	plan    blob.Ref[plan] // which the anchors' bones are of; zero for the body
	entity  ecs.Entity
	shape   shape
}

// appendPieces appends the surfaces of a character and of the outfits that it is to wear.
// Those of an outfit that has no instance yet are the prefab's.
func appendPieces(dst []piece, w *ecs.World, c *change) []piece {
	dst = appendSurfaces(dst, w, c.character, c.rig, c.rig.Get().Surfaces, blob.Ref[plan]{})
	for _, item := range c.items {
		dst = appendSurfaces(dst, w, item.holder(), item.plan, item.plan.Get().Surfaces, item.plan)
	}
	return dst
}

func appendSurfaces[T any](dst []piece, w *ecs.World, holder ecs.Entity, r blob.Ref[T], surfaces blob.Array[surface], p blob.Ref[plan]) []piece {
	exports := ecs.Elements[ecs.Export](w, holder)
	for _, s := range blob.Slice(r, surfaces) {
		x := piece{cover: s.Cover, anchors: blob.Slice(r, s.Anchors), plan: p, entity: exported(exports, s.Export)}
		// Its owner may have destroyed the entity, or given it a mesh that needs other joints.
		model, _ := ecs.Get[skin.Model](w, x.entity)
		if mesh := model.Mesh.Get(); mesh != nil && (len(x.anchors) == 1 || mesh.JointBounds.Len() <= len(x.anchors)) {
			x.shape = shapeOf(w, x.entity, model.Mesh)
		}
		dst = append(dst, x)
	}
	return dst
}

// exported returns no entity if the buffer has been cut short.
func exported(exports []ecs.Export, i uint32) ecs.Entity {
	if uint64(i) >= uint64(len(exports)) {
		return 0
	}
	return exports[i].Entity
}

// looks works out looks on the pool's workers, and remembers the latest.
type looks struct {
	known   map[string]*look
	oldest  []*look // the known ones, in order
	pending []*look
	hiders  []hider // one a worker
	key     []byte
	bones   []*bone

	solved, rays atomic.Int64
}

// find returns the look of some pieces, which is pending if it is new.
func (ls *looks) find(r blob.Ref[rig], pieces []piece, rule Rule) *look {
	ls.key = appendHash(append(ls.key[:0], byte(rule)), r)
	for _, p := range pieces {
		ls.key = p.shape.appendKey(appendHash(ls.key, p.plan))
	}
	if l, ok := ls.known[string(ls.key)]; ok {
		return l
	}
	l := &look{key: string(ls.key), layers: make([]layer, len(pieces)), visible: make([]Visible, len(pieces))}
	for i, p := range pieces {
		l.layers[i] = layer{p.cover, p.shape, ls.joints(r, p)}
	}
	if ls.known == nil {
		ls.known = map[string]*look{}
	}
	ls.known[l.key] = l
	ls.oldest = append(ls.oldest, l)
	ls.pending = append(ls.pending, l)
	return l
}

func appendHash[T any](key []byte, r blob.Ref[T]) []byte {
	h := r.Hash()
	return append(key, h[:]...)
}

// joints returns a piece's matrices in the rest pose of a rig that has all its bones.
func (ls *looks) joints(r blob.Ref[rig], p piece) []geom.Mat4 {
	if !p.plan.IsZero() {
		ls.bones, _ = appendBones(ls.bones[:0], p.plan, r)
	}
	joints := make([]geom.Mat4, len(p.anchors))
	for i, a := range p.anchors {
		joints[i] = a.Offset
		if !p.plan.IsZero() {
			joints[i] = ls.bones[a.Bone].Rest.Mul(a.Offset)
		}
	}
	return joints
}

// start begins to work out the pending looks.
func (ls *looks) start(pool *jobs.Pool, rule Rule) jobs.Handle {
	if len(ls.pending) == 0 {
		return jobs.Handle{}
	}
	if ls.hiders == nil {
		ls.hiders = make([]hider, pool.Workers())
	}
	pending := ls.pending
	ls.pending = nil
	return pool.Schedule(jobs.Job{Name: "outfit: hide", Items: len(pending), Grain: 1, Range: func(s *jobs.Scope, lo, hi int) {
		for _, l := range pending[lo:hi] {
			rays, err := ls.hiders[s.Worker()].hide(l.visible, l.layers, rule)
			l.layers, l.err = nil, err
			if err != nil {
				clear(l.visible)
			}
			ls.rays.Add(int64(rays))
			ls.solved.Add(1)
		}
	}})
}

// keep forgets all but the latest n looks.
func (ls *looks) keep(n int) {
	excess := max(len(ls.oldest)-max(n, 0), 0)
	for _, l := range ls.oldest[:excess] {
		delete(ls.known, l.key)
	}
	ls.oldest = slices.Delete(ls.oldest, 0, excess)
}
