package store

import (
	"runtime"
	"slices"
	"strings"
)

// The guard counts the loops in progress, and an iterator decrements the count when it
// returns. It cannot defer that, since a defer would keep it and the loop's body from being
// inlined. So a panic that unwinds through a loop leaves the count too high, and the count
// alone cannot tell that from a panic that was recovered inside the loop.
//
// The call stacks can tell. They are slow to read, so they are consulted only when the count
// would otherwise refuse a change.

// dropAbandoned forgets the loops, and reports true, if none is in progress after all.
func (g *Guard) dropAbandoned() bool {
	if g.busy != Idle || g.insideLoop() && (!g.doubted || !g.unwinding()) || g.loopElsewhere(g.doubted) {
		return false
	}
	g.loops = 0
	return true
}

// DropEnded forgets the loops, unless this goroutine is in one or is pulling from one. An update begins with that.
func (g *Guard) DropEnded() {
	if g.loops > 0 && !g.insideLoop() && !g.loopElsewhere(true) {
		g.loops = 0
	}
}

// insideLoop reports whether this goroutine is in the body of a loop.
func (g *Guard) insideLoop() bool { return slices.ContainsFunc(ownStack(), g.isIterator) }

// isIterator goes by file, since an iterator that is inlined takes on the name of its caller.
func (g *Guard) isIterator(f runtime.Frame) bool { return f.File == g.loopFile }

// unwinding reports whether this code is a deferred function of a caller of the loops. During
// a panic it runs with the loops' frames still on the stack, although they will never
// continue.
func (g *Guard) unwinding() bool {
	stack := ownStack()
	panicked := slices.IndexFunc(stack, func(f runtime.Frame) bool { return f.Function == "runtime.gopanic" })
	if panicked < 1 || slices.ContainsFunc(stack[:panicked], g.isIterator) {
		return false
	}
	// A function literal is named after the function around it, as in main.frame.func1.
	deferred := stack[panicked-1].Function
	around := deferred[:max(strings.LastIndexByte(deferred, '.'), 0)]
	owner := slices.IndexFunc(stack[panicked:], func(f runtime.Frame) bool { return f.Function == around })
	return owner >= 0 && !slices.ContainsFunc(stack[panicked+owner:], g.isIterator)
}

// loopElsewhere reports whether another goroutine is in a loop, or if asked, whether one of iter.Pull is.
func (g *Guard) loopElsewhere(pulled bool) bool {
	pulls := func(f runtime.Frame) bool { return strings.HasPrefix(f.Function, "iter.Pull") }
	for {
		records := make([]runtime.StackRecord, 2*runtime.NumGoroutine())
		if n, whole := runtime.GoroutineProfile(records); whole {
			return slices.ContainsFunc(records[:n], func(r runtime.StackRecord) bool {
				stack := framesOf(r.Stack())
				return slices.ContainsFunc(stack, g.isIterator) && (!pulled || slices.ContainsFunc(stack, pulls))
			})
		}
	}
}

// ownStack returns this goroutine's frames, the innermost first.
func ownStack() []runtime.Frame {
	for stack := make([]uintptr, 64); ; stack = make([]uintptr, 4*len(stack)) {
		if n := runtime.Callers(0, stack); n < len(stack) {
			return framesOf(stack[:n])
		}
	}
}

func framesOf(stack []uintptr) (all []runtime.Frame) {
	for frames, more := runtime.CallersFrames(stack), true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		all = append(all, frame)
	}
	return all
}
