//go:build !weftvec_nosource

package entity

import (
	"embed"

	"github.com/weft/weft/twin"
)

// inlinable has what cmd/weftvec may compile into twins, so that they can tell
// when it has changed.
//
//go:embed entity.go
var inlinable embed.FS

var _ = twin.Offer("github.com/weft/weft/internal/engine/entity", inlinable)
