// Package cache asks the processor for memory before it is needed.
package cache

import "unsafe"

// Prefetch starts to load a value into the cache. It has no other effect.
func Prefetch[T any](p *T) { prefetch(unsafe.Pointer(p), unsafe.Sizeof(*p)) }
