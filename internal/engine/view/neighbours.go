package view

import "github.com/weft/weft/internal/engine/query"

// Neighbours is a spatial index, as it was last built.
type Neighbours struct {
	// Field declares it, as in "game.Steer.Near".
	Field    string
	Position Type
	// Entities is how many a search can find, and Cell the width of a cell. Both are zero before the first build.
	Entities int
	Cell     float64
}

// Neighbours yields the spatial indexes of the systems' jobs, in order, and then those of the observers. No job may be running.
func (w *World) Neighbours(yield func(Neighbours) bool) {
	for job := range w.parts().Scheduler.Everyone {
		for _, opener := range job.Openers {
			n, ok := opener.(*query.Neighbourhood)
			if ok && !yield(Neighbours{n.Field.Name, Type{n.Field.Type}, n.Built().Len(), n.Built().Cell()}) {
				return
			}
		}
	}
}
