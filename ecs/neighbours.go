package ecs

import (
	"iter"
	"math"
	"reflect"
	"slices"

	"github.com/weft/weft/internal/engine/grid"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/world"
)

// Neighbours matches the entities that have a position T, and finds those of them that are
// near a place. The query's other terms choose who can be found, change filters aside.
//
// T has fields X, Y and perhaps Z, or is an array of two or three, or has either as its only
// field. The numbers are float32, float64 or int32. A position that is not finite is never found.
//
// A job sees the positions as they were at its run's first search, or when the workers
// began, so it may write T while it searches. Elsewhere each search sees them as they are.
// The order of the results depends only on those positions, their order, Cell and Wrap.
//
// The positions are sorted into a uniform grid, which is built again, in linear time, for the
// first search after any has changed. A search reads the cells that it touches, and allocates nothing.
type Neighbours[T any] struct {
	// Cell is the width of the cells of the grid behind the searches. The usual
	// radius is a good one. If it is zero, it is chosen by how close the entities are.
	Cell float64
	// Wrap has the length after which each axis wraps around, or zero if that does not.
	Wrap T

	near *query.Neighbourhood
}

// A Neighbour is an entity that a search has found.
type Neighbour struct {
	Entity Entity
	// Index is its place in the order of the query: in what [Read.AppendTo] gathers, unless a change filter skips some.
	Index int
	// Offset leads from the centre of the search to the entity, the shortest way round.
	Offset struct{ X, Y, Z float64 }
	// DistanceSquared is the square of the length of Offset.
	DistanceSquared float64
}

func (n *Neighbours[T]) bind(b *binder) {
	f := b.term(reflect.TypeFor[T](), query.Read, world.AsRow)
	coordinates, ok := grid.CoordinatesOf(reflect.TypeFor[T]())
	switch {
	case !ok:
		b.fail("%s is not a position; it needs fields X, Y and perhaps Z, or an array of two or three, "+
			"which are all float32, float64 or int32, and may be inside its only field", f.Type.Name)
	case f.Optional || f.Group != "":
		b.fail(`an entity without a %s is nowhere; drop the tag "optional" or "any"`, f.Type.Name)
	}
	near := query.NewNeighbourhood(f, coordinates, n.space)
	n.near = near
	b.job.Detachers = append(b.job.Detachers, near.Detach)
	b.job.Openers = append(b.job.Openers, near)
	b.job.Forkers = append(b.job.Forkers, near)
	if !n.valid() {
		b.fail(badSpace, n.Cell, n.Wrap)
	}
	if b.role == parallel {
		b.job.Fields.Guard(b.path, reflect.ValueOf(n).Elem())
	}
}

const badSpace = "Cell is %v and Wrap is %v; set each number to a finite length, or to zero"

func (n *Neighbours[T]) valid() bool {
	wrap := n.place(&n.Wrap)
	return !slices.ContainsFunc([]float64{n.Cell, wrap.X, wrap.Y, wrap.Z}, func(v float64) bool { return !(v >= 0 && v <= math.MaxFloat64) })
}

func (n *Neighbours[T]) space() grid.Space {
	if f := n.near.Field; !n.valid() {
		f.Query.Store.Guard.Fail("a search of "+f.Name, badSpace, n.Cell, n.Wrap)
	}
	return grid.Space{Cell: n.Cell, Wrap: n.place(&n.Wrap)}
}

func (n *Neighbours[T]) place(position *T) grid.Vec { return n.near.Coordinates.Read(mem.Of(position)) }

func (n *Neighbours[T]) borrow(op string) query.Loan {
	if n.near == nil {
		query.Unbound(op)
	}
	return n.near.Borrow(op)
}

// Within yields the entities that are at most radius from centre, with any that is at the centre itself.
func (n *Neighbours[T]) Within(centre T, radius float64) iter.Seq[Neighbour] {
	return func(yield func(Neighbour) bool) {
		var s grid.Search
		loan := n.borrow("Within")
		s.Within(loan.Grid, n.place(&centre), radius)
		for hits := s.Next(); len(hits) > 0; hits = s.Next() {
			for i := range hits {
				if !yield(Neighbour(hits[i])) {
					loan.Return()
					return
				}
			}
		}
		loan.Return()
	}
}

// InBox yields the entities whose coordinates are all from those of lo to those of hi. The box may
// reach over an edge that wraps around. Its centre is its middle, or zero on an axis where it is endless.
func (n *Neighbours[T]) InBox(lo, hi T) iter.Seq[Neighbour] {
	return func(yield func(Neighbour) bool) {
		var s grid.Search
		loan := n.borrow("InBox")
		s.InBox(loan.Grid, n.place(&lo), n.place(&hi))
		for hits := s.Next(); len(hits) > 0; hits = s.Next() {
			for i := range hits {
				if !yield(Neighbour(hits[i])) {
					loan.Return()
					return
				}
			}
		}
		loan.Return()
	}
}

// Nearest appends the k entities that are nearest to centre to dst, or all if there are fewer.
// The nearest comes first, and those that are equally near are in the order of the query.
func (n *Neighbours[T]) Nearest(dst []Neighbour, centre T, k int) []Neighbour {
	loan := n.borrow("Nearest")
	defer loan.Return()
	k = max(0, min(k, loan.Grid.Len()))
	dst = slices.Grow(dst, k)
	room := mem.Slice[grid.Hit](mem.Data(dst[len(dst):]), k)
	return dst[:len(dst)+loan.Grid.Nearest(room, n.place(&centre))]
}
