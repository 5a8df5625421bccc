package mem

import "syscall"

// AdviseHuge asks the system to back a large allocation with huge pages, which
// spare random access most of its TLB misses. It is a hint, and may be ignored.
func AdviseHuge(p Ptr, size uintptr) {
	if size >= 4<<20 { // or it may not hold one aligned huge page
		_ = syscall.Madvise(Bytes(p, size), syscall.MADV_HUGEPAGE)
	}
}
