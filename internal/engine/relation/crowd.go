package relation

import (
	"maps"

	"github.com/weft/weft/internal/engine/entity"
)

// crowd is a hash index of the links that are too far down both of their rings to be found by
// walking. It is keyed by the index of the source and then of the target. A map for each
// source stays in the cache while that source is worked on, which one map of millions of pairs
// would not.
type crowd map[uint32]map[uint32]Link

func (c crowd) find(source, target entity.Entity) Link { return c[source.Index()][target.Index()] }

func (c *crowd) add(source, target entity.Entity, at Link) {
	if *c == nil {
		*c = crowd{}
	}
	targets := (*c)[source.Index()]
	if targets == nil {
		targets = map[uint32]Link{}
		(*c)[source.Index()] = targets
	}
	targets[target.Index()] = at
}

func (c crowd) remove(source, target entity.Entity) {
	targets := c[source.Index()]
	delete(targets, target.Index())
	if len(targets) == 0 {
		delete(c, source.Index())
	}
}

func (c crowd) clone() crowd {
	copied := maps.Clone(c)
	for source, targets := range copied {
		copied[source] = maps.Clone(targets)
	}
	return copied
}
