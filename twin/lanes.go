package twin

import "unsafe"

// Lanes returns how many rows a twin works on at once: 16 with AVX-512, 8 with
// AVX2 and 4 with NEON. It returns 0 if twins run their portable form, as they do
// on other processors, with the race detector, and with the build tag purego.
func Lanes() int { return lanes }

// Exact reports whether plain Go, as it is being built, gives the bits that twins
// promise. If so, a twin that has no vectors to use just calls its function.
func Exact() bool { return exact }

// Apart reports whether the aSize bytes at a and the bSize bytes at b have none in common.
func Apart(a unsafe.Pointer, aSize int, b unsafe.Pointer, bSize int) bool {
	return uintptr(a)+uintptr(aSize) <= uintptr(b) || uintptr(b)+uintptr(bSize) <= uintptr(a)
}
