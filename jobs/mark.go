package jobs

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// Deadlock detection has to know which jobs a waiting goroutine is inside. Wait is not told
// that, and Go has no goroutine-local storage. But a goroutine can read the return addresses
// on its own stack. So each piece of work runs under a few nested calls that encode its
// number: one call for each hexadecimal digit, made from a different line for each value of
// the digit. A waiter that is about to park decodes the numbers with runtime.Callers. Unlike
// parsing a printed trace, this works at any depth.

// A mark identifies a task, a loop, a graph or a pool on the stacks of the
// goroutines that it cannot end without. Later marks are greater.
type mark uint64

var lastMark atomic.Uint64

func newMark() mark { return mark(lastMark.Add(1)) }

// run calls code with m on the stack.
//
//go:noinline
func (m mark) run(code func()) {
	if m == 0 {
		code()
		return
	}
	switch rest := m / 16; m % 16 {
	case 0:
		rest.run(code)
	case 1:
		rest.run(code)
	case 2:
		rest.run(code)
	case 3:
		rest.run(code)
	case 4:
		rest.run(code)
	case 5:
		rest.run(code)
	case 6:
		rest.run(code)
	case 7:
		rest.run(code)
	case 8:
		rest.run(code)
	case 9:
		rest.run(code)
	case 10:
		rest.run(code)
	case 11:
		rest.run(code)
	case 12:
		rest.run(code)
	case 13:
		rest.run(code)
	case 14:
		rest.run(code)
	case 15:
		rest.run(code)
	}
}

// An alphabet holds the return addresses in mark.run.
type alphabet struct {
	start  uintptr // of the call of code
	digits [16]uintptr
}

var markAlphabet = sync.OnceValue(func() *alphabet {
	a := new(alphabet)
	for digit := range a.digits {
		var calls [3]uintptr // of code, for the leading 1, and for the digit
		mark(16 + digit).run(func() { runtime.Callers(2, calls[:]) })
		a.start, a.digits[digit] = calls[0], calls[2]
	}
	return a
})

// appendMarks appends the marks on the caller's stack, from the innermost out.
func appendMarks(marks []mark) []mark {
	calls := make([]uintptr, 128)
	n := runtime.Callers(2, calls)
	for n == len(calls) {
		calls = make([]uintptr, 4*n)
		n = runtime.Callers(2, calls)
	}
	a := markAlphabet()
	for _, call := range calls[:n] {
		if call == a.start {
			marks = append(marks, 0)
		} else if digit := slices.Index(a.digits[:], call); digit >= 0 {
			m := &marks[len(marks)-1]
			*m = *m*16 + mark(digit)
		}
	}
	return marks
}
