package replica

import (
	"sort"

	"github.com/weft/weft/ecs"
)

// horizon is for how many frames a server remembers what has gone. A client that is further behind gets a whole state.
const horizon = 256

// A journal lists the entities that something has happened to, by frame.
type journal []entry

type entry struct {
	entity ecs.Entity
	frame  frame
}

func (j *journal) add(e ecs.Entity, now frame) { *j = append(*j, entry{e, now}) }

// since returns the entries after a frame.
func (j journal) since(base frame) journal {
	return j[sort.Search(len(j), func(i int) bool { return j[i].frame > base }):]
}

func (j journal) appendEntities(entities []ecs.Entity) []ecs.Entity {
	for _, entry := range j {
		entities = append(entities, entry.entity)
	}
	return entities
}

// trim drops the entries that lie beyond the horizon, and returns them.
func (j *journal) trim(now frame) (dropped journal) {
	kept := j.since(oldest(now))
	dropped = (*j)[:len(*j)-len(kept)]
	*j = kept
	if len(kept) == 0 {
		*j = nil
	}
	return dropped
}

// oldest returns the earliest frame that a delta can start from.
func oldest(now frame) frame { return max(now, horizon) - horizon }
