package scene

import (
	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/scene/internal/format"
)

// A small file must not make a program allocate much, and yet whatever a program has saved
// must load. The two aims conflict where values take far more room in memory than in a file:
// in inline buffers that are empty, or in fields that are left out.
//
// So loading has a budget in proportion to the size of the file. A further reserve serves only
// the types that have not changed since the file was saved, since the world that saved them
// needed as much memory. A scene that needs still more is padded when it is saved, until its
// size allows that.

// What the engine allocates beside the values themselves, roughly, in bytes.
const (
	entityCost = 32
	tableCost  = 1024
	columnCost = 256
	linkCost   = 48
	endCost    = 8 // for each entity, in each relation
)

// paddingTag is that of the optional record which pads a scene.
const paddingTag = "room"

func reserve(size int) int64 { return 512<<20 + 256*int64(size) }

// valuesCost returns what the values of a type take in a table of some rows.
func valuesCost(t content.Type, rows int) int64 {
	if t.Kind() == content.Shared {
		return int64(t.Layout().Size)
	}
	return int64(rows) * int64(t.CellSize())
}

// linksCost returns what n links of a relation take, among the given number of entities.
func linksCost(t content.Type, n, entities int) int64 {
	return int64(entities)*endCost + int64(n)*(linkCost+int64(t.Layout().Size))
}

// padding returns how many bytes to add to a binary form of the given size, so
// that loading may allocate what it needs from that form and from JSON alike.
func padding(size int, need int64) int64 {
	allowed := func(size int) int64 { return format.Budget(size) + reserve(size) }
	// A zero takes eight bytes here, and three in JSON.
	if need <= allowed(size/4) {
		return 0
	}
	return (need-allowed(0))/(allowed(1)-allowed(0)) + 1
}
