//go:build !weftvec_nosource

package ecs

import (
	"embed"

	"github.com/weft/weft/twin"
)

// inlinable has what cmd/weftvec may compile into twins, so that they can tell
// when it has changed.
//
//go:embed entity.go kinds.go rand.go random.go rows.go
var inlinable embed.FS

var _ = twin.Offer("github.com/weft/weft/ecs", inlinable)
