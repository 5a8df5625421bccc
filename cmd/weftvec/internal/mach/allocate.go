package mach

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// Registers are allocated in one pass over the code. When none is free, the value
// whose next use is furthest away gives up its own (Belady's rule).
//
// In SSA form a value never changes, so it is enough to store it once, right
// after it is defined, and from then on its slot is good on every path. The pass
// leaves a blank line there, and fills it in if the value ever loses its register.
// That makes control flow easy: where two paths meet, a value that is not in the
// same register on both is simply in memory.

type allocator struct {
	*liveness
	isa     ISA
	machine *Machine
	pool    *Pool
	prefix  string // of labels

	lines, cold []string
	held        [classes][]*Inst // what each register holds
	blanks      map[*Inst]blank
	slots       map[*Inst]Location
	hints       map[*Inst]int // the register in which a value would save a move
	now         int
	labels      int

	weight float64 // how often a line here runs, for each block
	cause  *ir.Value
	costs  map[*ir.Value]float64
	cost   float64
	least  float64 // of the lines that no skip holds, each once
	skips  int     // that are open
}

// A blank is the line that is kept for storing a value, and its register there.
type blank struct {
	line     int
	register string
	weight   float64
}

func (a *allocator) emit(text string) {
	a.lines = append(a.lines, text)
	cost := costOf(text, a.machine.Lanes)
	a.charge(a.cause, a.weight*cost)
	if a.skips == 0 && a.weight > 0 {
		a.least += cost
	}
}

func (a *allocator) charge(cause *ir.Value, cost float64) {
	a.costs[cause] += cost
	a.cost += cost
}

func (a *allocator) register(class Class, n int) Location {
	return Location{Register: a.machine.Registers[class][n]}
}

// find returns the register that holds v, or -1.
func (a *allocator) find(v *Inst) int { return slices.Index(a.held[v.Class], v) }

// locate returns where v can be read.
func (a *allocator) locate(v *Inst) Location {
	if n := a.find(v); n >= 0 {
		return a.register(v.Class, n)
	}
	return a.backing(v)
}

// backing returns where v is apart from its register, and sees to it that it is there.
func (a *allocator) backing(v *Inst) Location {
	switch {
	case v.home != nil:
		return *v.home
	case v.Data != nil:
		at := a.machine.Pool
		at.Offset = a.pool.offset(v.Data)
		return at
	}
	if _, ok := a.slots[v]; !ok {
		b := a.blanks[v]
		a.lines[b.line] = a.isa.Move(v.Class, a.newSlot(v), Location{Register: b.register})
		a.charge(nil, b.weight)
	}
	return a.slots[v]
}

func (a *allocator) newSlot(v *Inst) Location {
	a.slots[v] = Location{Base: a.machine.Spills, Offset: len(a.slots) * 4 * a.machine.Lanes}
	return a.slots[v]
}

// leaveBlank makes this the place to store v, which is in a register, unless it has been stored.
func (a *allocator) leaveBlank(v *Inst) {
	a.blanks[v] = blank{len(a.lines), a.locate(v).Register, a.weight}
	a.lines = append(a.lines, "")
}

func (a *allocator) evict(class Class, n int) {
	if v := a.held[class][n]; v != nil && v.Data == nil {
		a.backing(v)
	}
	a.held[class][n] = nil
}

// release frees the registers of the values that have no use after the present position.
func (a *allocator) release() {
	for _, held := range a.held {
		for n, v := range held {
			if v != nil && a.values[v].end() <= a.now {
				held[n] = nil
			}
		}
	}
}

// take gives v a register that holds none of keep, and returns it.
func (a *allocator) take(v *Inst, keep []*Inst) Location {
	held := a.held[v.Class]
	n, hinted := a.hints[v]
	if !hinted || held[n] != nil {
		n = slices.Index(held, nil)
	}
	if n < 0 {
		furthest := -1
		for i, other := range held {
			if slices.Contains(keep, other) {
				continue
			}
			distance := a.values[other].next(a.now) - a.now
			if _, stored := a.slots[other]; stored || a.values[other].def == 0 {
				distance *= 2 // it needs no store
			}
			if distance > furthest {
				n, furthest = i, distance
			}
		}
		a.evict(v.Class, n)
	}
	held[n] = v
	return a.register(v.Class, n)
}

func isPinned(v *Inst) bool { return v.home != nil && !v.home.InMemory() }

// load brings v into a register.
func (a *allocator) load(v *Inst, keep []*Inst) {
	if a.find(v) < 0 && !isPinned(v) {
		a.restore(v, a.take(v, keep))
	}
}

// restore puts v, which is in no register, in one.
func (a *allocator) restore(v *Inst, to Location) {
	if v.IsZero() {
		a.emit(a.isa.Zero(v.Class, to.Register))
		return
	}
	a.move(move{v.Class, to, a.backing(v)})
}

// duplicate gives v a register, with the bits of from in it. If from has no
// later use, that is its own register.
func (a *allocator) duplicate(v, from *Inst, keep []*Inst, mayReuse bool) {
	n := a.find(from)
	switch {
	case n < 0:
		a.restore(from, a.take(v, keep))
	case mayReuse && a.values[from].end() <= a.now:
		a.held[v.Class][n] = v
	default:
		a.move(move{v.Class, a.take(v, keep), a.register(v.Class, n)})
	}
}

func (a *allocator) instruction(in *Inst) {
	for i, v := range in.Args {
		if in.Modes[i] == 'r' {
			a.load(v, in.Args)
		}
	}
	operands := make([]Location, len(in.Args))
	for i, v := range in.Args {
		if in.Modes[i] == 's' {
			operands[i] = a.backing(v)
		} else if in.Modes[i] != 't' {
			operands[i] = a.locate(v)
		}
	}
	switch tied := strings.IndexByte(in.Modes, 't'); {
	case in.Class == None:
	case tied >= 0:
		a.duplicate(in, in.Args[tied], in.Args, true)
	case strings.Contains(in.Text, "\n"): // it may write its result before it has read its operands
		a.take(in, in.Args)
	default:
		a.release()
		a.take(in, nil)
	}
	a.emit(a.substitute(in, operands))
	if in.Class != None {
		a.leaveBlank(in)
	}
	a.release()
}

var placeholder = regexp.MustCompile(`\{(\w+)(?::(\w)|\+(\d+))?\}`)

func (a *allocator) substitute(in *Inst, operands []Location) string {
	return placeholder.ReplaceAllStringFunc(in.Text, func(match string) string {
		parts := placeholder.FindStringSubmatch(match)
		var at Location
		if i, err := strconv.Atoi(parts[1]); err == nil {
			at = operands[i]
		} else if parts[1] == "d" {
			at = a.locate(in)
		} else {
			return parts[1] // a label
		}
		if parts[2] != "" && !at.InMemory() {
			at.Register = parts[2] + at.Register[1:]
		}
		offset, _ := strconv.Atoi(parts[3]) // zero if there is none
		at.Offset += offset
		return at.String()
	})
}
