// Package hot has the loops whose machine code a test looks at.
package hot

import "github.com/weft/weft/ecs"

type (
	position struct{ X, Y float64 }
	velocity struct{ X, Y float64 }
)

type movers struct {
	ecs.Query
	Pos ecs.Write[position]
	Vel ecs.Read[velocity]
}

func Chunks(q *movers) {
	for c := range q.Chunks() {
		pos, vel := q.Pos.Write(c), q.Vel.Read(c)
		for i := range c.Len() {
			pos[i].X += vel[i].X
		}
	}
}

func Rows(q *movers, last *ecs.Entity) {
	for c, rows := range q.Rows() {
		pos, vel := q.Pos.Write(c), q.Vel.ReadOptional(c)
		for i, e := range rows.In(c) {
			if v := vel.At(i); v != nil {
				pos[i].X += v.X
				*last = e
			}
		}
	}
}

func Each2(q *movers) {
	for pos, vel := range ecs.Each2(q.Pos, q.Vel) {
		pos.X += vel.X
	}
}

func Lookup(l ecs.Lookup[position], entities []ecs.Entity) (sum float64) {
	for _, e := range entities {
		pos, _ := l.Get(e)
		sum += pos.X
	}
	return sum
}
