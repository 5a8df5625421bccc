//go:build !linux

package mem

// AdviseHuge does nothing on this system.
func AdviseHuge(Ptr, uintptr) {}
