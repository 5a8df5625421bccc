package anim

import (
	"unsafe"

	"github.com/weft/weft/geom"
)

// moveQuat is *to = *from in one load and one store, where Go would take four of each.
func moveQuat(to, from *geom.Quat) {
	// Sound: a Quat is four float32 and nothing else.
	*(*[4]float32)(unsafe.Pointer(to)) = *(*[4]float32)(unsafe.Pointer(from))
}
