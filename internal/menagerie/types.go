// Package menagerie is a simulation for tests that uses every feature of package ecs at
// random. All that its systems see is folded into a component, so any slip shows in the world's hash.
package menagerie

import (
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene"
)

// The components and relations. A checkpoint in the tests' data has them, so they must not change.
type (
	// Beast is what every animal has.
	Beast struct {
		Age   int
		Speed float32
		mood  uint16 `scene:"-"`
	}
	// Aim refers to an entity, which may be dead.
	Aim struct{ At ecs.Entity }
	// Memory owns memory, which may be nil or empty.
	Memory struct {
		Trail []int16
		Seen  map[string]uint8
	}
	// Marked is a tag.
	Marked struct{}
	// Asleep is switched on and off.
	Asleep struct {
		ecs.Enableable
		Since uint64
	}
	// Herd is shared.
	Herd struct {
		ecs.Shared
		Number int
		Song   blob.Ref[Song]
	}
	// Meal is an element of a buffer.
	Meal struct {
		ecs.Element `ecs:"inline=2"`
		Size        int8
		From        ecs.Entity
	}
	// Crowding belongs to a chunk.
	Crowding struct {
		ecs.PerChunk
		Changes int32
	}
	// Collar makes the dead linger.
	Collar struct {
		ecs.Cleanup
		Number int
	}
	// Score is tracked.
	Score struct {
		ecs.Tracked
		ecs.Enableable
		Points int
	}
	// Likes is a relation with data.
	Likes struct {
		ecs.Relation
		Much float64
		Via  ecs.Entity
	}
	// Follows dies with its target.
	Follows struct {
		ecs.Relation `ecs:"exclusive,cascade"`
	}
	// Log is a digest of all that the systems have seen. One entity has it.
	Log struct{ Digest uint64 }
)

// Song is the root of a blob.
type Song struct{ Pitch uint32 }

// Weather is a plain resource.
type Weather struct {
	Rain  []float32
	Front ecs.Entity
}

// Almanac is a resource that joins snapshots.
type Almanac struct{ years *year }

type year struct {
	Births int
	Before *year
}

// SaveState implements [ecs.Saver].
func (a *Almanac) SaveState() any { return a.years }

// RestoreState implements [ecs.Saver].
func (a *Almanac) RestoreState(state any) { a.years, _ = state.(*year) }

// Cry is an event.
type Cry struct {
	By   ecs.Entity
	Text string
}

// Components names the components and relations.
var Components = scene.Types{
	"zoo.Beast": Beast{}, "zoo.Aim": Aim{}, "zoo.Memory": Memory{}, "zoo.Marked": Marked{}, "zoo.Asleep": Asleep{},
	"zoo.Herd": Herd{}, "zoo.Meal": Meal{}, "zoo.Crowding": Crowding{}, "zoo.Collar": Collar{}, "zoo.Score": Score{},
	"zoo.Likes": Likes{}, "zoo.Follows": Follows{}, "zoo.Log": Log{},
}

// Types names all that a checkpoint needs.
var Types = Components.With(scene.Types{"zoo.Weather": Weather{}, "zoo.Almanac": Almanac{}, "zoo.Cry": Cry{}})
