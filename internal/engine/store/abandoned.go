package store

import (
	"runtime"
	"slices"
)

// An iterator cannot afford a defer, which would keep it and the loop's body from
// being inlined. So a panic that ends a loop leaves it counted, and the count
// alone cannot tell that from a panic that was recovered inside the loop. The
// stack can, and is asked only when a change is about to be refused.

// dropAbandoned forgets the loops, and reports true, if none is in progress after all.
func (g *Guard) dropAbandoned() bool {
	if g.busy != Idle || g.insideLoop() || !g.doubted && g.loopElsewhere() {
		return false
	}
	g.loops = 0
	return true
}

// DropEnded forgets the loops, unless this goroutine is in one. An update begins with that.
func (g *Guard) DropEnded() {
	if g.loops > 0 && !g.insideLoop() {
		g.loops = 0
	}
}

// insideLoop reports whether this goroutine is in the body of a loop.
func (g *Guard) insideLoop() bool {
	for stack := make([]uintptr, 64); ; stack = make([]uintptr, 4*len(stack)) {
		if n := runtime.Callers(0, stack); n < len(stack) {
			return g.hasIterator(stack[:n])
		}
	}
}

// loopElsewhere reports whether any goroutine is, as that of iter.Pull would be.
func (g *Guard) loopElsewhere() bool {
	for {
		records := make([]runtime.StackRecord, 2*runtime.NumGoroutine())
		if n, whole := runtime.GoroutineProfile(records); whole {
			return slices.ContainsFunc(records[:n], func(r runtime.StackRecord) bool { return g.hasIterator(r.Stack()) })
		}
	}
}

// hasIterator goes by file, since an iterator that is inlined takes on the name of its caller.
func (g *Guard) hasIterator(stack []uintptr) bool {
	for frames, more := runtime.CallersFrames(stack), true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if frame.File == g.loopFile {
			return true
		}
	}
	return false
}
