package mach

import (
	"fmt"
	"slices"
)

// TypicalRounds is what the estimate of cost assumes of an inner loop.
const TypicalRounds = 8

func (a *allocator) list(list []*Inst) {
	for _, in := range list {
		if in.kind == phi {
			continue
		}
		a.now++
		a.cause = in.cause
		switch in.kind {
		case plain:
			a.instruction(in)
		case skip:
			a.skip(in)
		case loop:
			a.loop(in)
		}
	}
}

func (a *allocator) label(name string) string {
	a.labels++
	return fmt.Sprint(a.prefix, "_", name, a.labels)
}

func (a *allocator) snapshot() (held [classes][]*Inst) {
	for class := range held {
		held[class] = slices.Clone(a.held[class])
	}
	return held
}

// ended moves the stores of a region's results to after it, if they are not yet needed.
func (a *allocator) ended(s *span) {
	for _, held := range a.held {
		for _, v := range held {
			if _, stored := a.slots[v]; v != nil && !stored && a.values[v].def >= s.start {
				a.leaveBlank(v)
			}
		}
	}
}

func (a *allocator) skip(in *Inst) {
	s, skipped, after := a.spans[in], a.label("skip"), a.label("after")
	a.instruction(in.branch.Test)
	jump := len(a.lines)
	a.emit(in.branch.No + " " + after)
	before := a.snapshot()
	a.skips++
	a.list(in.body)
	a.skips--

	for class, held := range a.held {
		for n, v := range held {
			if v != nil && a.values[v].def < s.start && before[class][n] != v {
				a.evict(Class(class), n)
			}
		}
	}
	var zeroes []string
	for _, v := range a.definedIn(s) {
		if a.values[v].end() <= a.now {
			continue
		}
		register := a.machine.Scratch[v.Class]
		if a.find(v) >= 0 {
			register = a.locate(v).Register
		}
		zeroes = append(zeroes, a.isa.Zero(v.Class, register))
		if slot, stored := a.slots[v]; stored {
			zeroes = append(zeroes, a.isa.Move(v.Class, slot, Location{Register: register}))
		}
	}
	if len(zeroes) > 0 {
		a.lines[jump] = in.branch.No + " " + skipped
		a.cold = append(append(append(a.cold, skipped+":"), zeroes...), a.isa.Jump()+" "+after)
	}
	a.lines = append(a.lines, after+":")
	a.ended(s)
}

func (a *allocator) loop(in *Inst) {
	s, top, phis := a.spans[in], a.label("loop"), phisOf(in)
	a.enter(s, phis)
	atTop := a.snapshot()
	weight := a.weight
	a.weight = max(weight*TypicalRounds, 1)
	a.lines = append(a.lines, top+":")
	for _, p := range phis {
		if n := a.find(p); n >= 0 {
			a.leaveBlank(p)
			a.hints[p.Args[1]] = n
		}
	}
	a.list(in.body)
	a.now, a.cause = s.test, in.cause
	a.instruction(in.branch.Test)

	// The moves are only on the way back, so after the loop all is as at its bottom.
	var moves []move
	for _, p := range phis {
		if !slices.Contains(atTop[p.Class], p) {
			moves = append(moves, move{p.Class, a.slots[p], a.locate(p.Args[1])})
		}
	}
	for class, held := range atTop {
		for n, v := range held {
			if slices.Contains(phis, v) {
				v = v.Args[1]
			}
			if v != nil {
				moves = append(moves, move{v.Class, a.register(Class(class), n), a.locate(v)})
			}
		}
	}
	moves = slices.DeleteFunc(moves, func(m move) bool { return m.to == m.from })
	if len(moves) == 0 {
		a.emit(in.branch.Yes + " " + top)
	} else {
		after := a.label("after")
		a.emit(in.branch.No + " " + after)
		a.resolve(moves)
		a.emit(a.isa.Jump() + " " + top)
		a.lines = append(a.lines, after+":")
	}
	a.weight, a.now = weight, s.end
	a.release()
	a.ended(s)
}

// enter arranges the registers for a loop. What the loop itself defines comes
// first, and the rest go to the values from before it that it uses most.
func (a *allocator) enter(s *span, phis []*Inst) {
	var room [classes]int
	for class, registers := range a.machine.Registers {
		room[class] = len(registers) - s.pressure[class] - 1
	}
	var keep []*Inst
	admit := func(v *Inst) {
		if v != nil && room[v.Class] > 0 && !isPinned(v) && !slices.Contains(keep, v) && a.values[v].end() > a.now {
			keep = append(keep, v)
			room[v.Class]--
		}
	}
	for _, v := range s.outer {
		admit(v)
	}
	for _, held := range a.held {
		for _, v := range held {
			admit(v)
		}
	}

	var placed [classes]int
	for i, p := range phis {
		first := p.Args[0]
		placed[p.Class]++
		if placed[p.Class] > len(a.held[p.Class])-reserve {
			a.move(move{p.Class, a.newSlot(p), a.locate(first)})
			continue
		}
		last := !slices.ContainsFunc(phis[i+1:], func(q *Inst) bool { return q.Args[0] == first })
		a.duplicate(p, first, append(slices.Clone(phis), first), last)
	}
	a.release()
	keep = append(keep, phis...)
	for class, held := range a.held {
		for n, v := range held {
			if !slices.Contains(keep, v) {
				a.evict(Class(class), n)
			}
		}
	}
	for _, v := range keep {
		if !slices.Contains(phis, v) {
			a.load(v, keep)
		}
	}
}

// reserve is how many registers of a class are never given to a loop's phis.
const reserve = 3

type move struct {
	class    Class
	to, from Location
}

func (a *allocator) move(m move) {
	if m.to.InMemory() && m.from.InMemory() {
		scratch := Location{Register: a.machine.Scratch[m.class]}
		a.emit(a.isa.Move(m.class, scratch, m.from))
		m.from = scratch
	}
	a.emit(a.isa.Move(m.class, m.to, m.from))
}

// resolve emits a parallel move: the moves take effect as if all at once.
func (a *allocator) resolve(moves []move) {
	for len(moves) > 0 {
		i := slices.IndexFunc(moves, func(m move) bool {
			return !slices.ContainsFunc(moves, func(other move) bool { return other.from == m.to })
		})
		if i >= 0 {
			a.move(moves[i])
			moves = slices.Delete(moves, i, i+1)
			continue
		}
		// All that is left are cycles. Break one by setting a value aside.
		aside := move{moves[0].class, a.newSlot(&Inst{}), moves[0].to}
		a.move(aside)
		for i := range moves {
			if moves[i].from == aside.from {
				moves[i].from = aside.to
			}
		}
	}
}
