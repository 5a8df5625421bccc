//go:build (amd64 || arm64) && !purego

package cache

import "unsafe"

//go:noescape
func prefetch(p unsafe.Pointer, size uintptr)
