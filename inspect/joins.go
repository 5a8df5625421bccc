package inspect

import (
	"slices"

	"github.com/weft/weft/internal/engine/view"
)

// keyIndex describes what one or more [ecs.Index] fields, or joins through a component, share.
type keyIndex struct {
	// Key is as in "Account.Name".
	Key string `json:"key"`
	// Built is false, and the counts are zero, until it is first used.
	Built    bool `json:"built"`
	Entities int  `json:"entities"`
	Keys     int  `json:"keys"`
	// Shared counts the keys that more than one entity has.
	Shared int `json:"shared"`
	// Readers names jobs and observers by their Go types.
	Readers []string `json:"readers"`
}

func (s *server) keyIndexes() []keyIndex {
	return mapped(s.world.Indexes(), func(x view.Index) keyIndex {
		return keyIndex{x.String(), x.Built, x.Entities, x.Keys, x.Shared, distinct(x.Readers)}
	})
}

// join describes an [ecs.Join], or a term on a relation.
type join struct {
	// Field declares it, as in "game.Flee.Enemy".
	Field string `json:"field"`
	Link  string `json:"link"`
	// Up, Optional and Without are its tags.
	Up       bool `json:"up"`
	Optional bool `json:"optional"`
	Without  bool `json:"without"`
	// Matches is how many entities its query matches now, change filters aside.
	Matches int `json:"matches"`
}

func (s *server) joins() []join {
	return mapped(s.world.Joins(), func(j view.Join) join {
		return join{j.Field, j.Link.Name(), j.Up, j.Optional, j.Without, j.Sources}
	})
}

// spatialIndex describes an [ecs.Neighbours] as it was last built.
type spatialIndex struct {
	Field    string  `json:"field"`
	Position string  `json:"position"`
	Entities int     `json:"entities"`
	Cell     float64 `json:"cell"`
}

func (s *server) spatialIndexes() []spatialIndex {
	return mapped(slices.Collect(s.world.Neighbours), func(n view.Neighbours) spatialIndex {
		return spatialIndex{n.Field, n.Position.Name(), n.Entities, n.Cell}
	})
}
