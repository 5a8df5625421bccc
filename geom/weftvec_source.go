//go:build !weftvec_nosource

package geom

import (
	"embed"

	"github.com/weft/weft/twin"
)

// inlinable has what cmd/weftvec may compile into twins, so that they can tell
// when it has changed.
//
//go:embed box.go loops.go mat.go quat.go scalar.go trs.go vec.go
var inlinable embed.FS

var _ = twin.Offer("github.com/weft/weft/geom", inlinable)
