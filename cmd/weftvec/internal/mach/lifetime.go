package mach

import (
	"cmp"
	"slices"
)

// A lifetime is the live range of a value: where it is defined and used, as positions in the code.
type lifetime struct {
	def  int // zero for a resident
	uses []int
}

func (l *lifetime) end() int {
	if len(l.uses) == 0 {
		return l.def
	}
	return l.uses[len(l.uses)-1]
}

// next returns the first use at or after a position. There must be one.
func (l *lifetime) next(pos int) int {
	i, _ := slices.BinarySearch(l.uses, pos)
	return l.uses[i]
}

// A span is the positions of a region: its own, that of a loop's test, and that
// of the moves on a loop's way back.
type span struct {
	start, test, end int
	// outer has the values from before a loop that it uses, the busiest first.
	outer []*Inst
	// pressure is the most values defined in the region that are live at once.
	pressure [classes]int
}

type liveness struct {
	values map[*Inst]*lifetime
	spans  map[*Inst]*span
	pos    int
	loops  []*openLoop
	order  []*Inst // the values, by definition
}

type openLoop struct {
	*span
	weights map[*Inst]int
}

// analyse numbers the instructions. A value that a loop uses from before it
// stays live to the loop's end, since the next round needs it again.
func analyse(list []*Inst) *liveness {
	l := &liveness{values: map[*Inst]*lifetime{}, spans: map[*Inst]*span{}}
	l.list(list)
	for in, s := range l.spans {
		if in.kind == loop {
			l.measure(s)
		}
	}
	return l
}

func (l *liveness) use(args ...*Inst) {
	for _, a := range args {
		if l.values[a] == nil {
			l.values[a] = &lifetime{}
		}
		life := l.values[a]
		life.uses = append(life.uses, l.pos)
		for i, open := range l.loops {
			if life.def < open.start {
				if open.weights[a] == 0 {
					open.outer = append(open.outer, a)
				}
				open.weights[a] += 1 << min(3*(len(l.loops)-1-i), 30)
			}
		}
	}
}

func (l *liveness) define(in *Inst) {
	if in.Class != None {
		l.values[in] = &lifetime{def: l.pos}
		l.order = append(l.order, in)
	}
}

func (l *liveness) list(list []*Inst) {
	for _, in := range list {
		if in.kind == phi {
			continue
		}
		l.pos++
		switch in.kind {
		case plain:
			l.use(in.Args...)
			l.define(in)
		case skip:
			s := &span{start: l.pos}
			l.use(in.branch.Test.Args...)
			l.list(in.body)
			s.end = l.pos
			l.spans[in] = s
		case loop:
			l.loop(in)
		}
	}
}

func phisOf(region *Inst) []*Inst {
	return slices.DeleteFunc(slices.Clone(region.body), func(in *Inst) bool { return in.kind != phi })
}

func (l *liveness) loop(in *Inst) {
	open := &openLoop{&span{start: l.pos}, map[*Inst]int{}}
	l.spans[in] = open.span
	for _, p := range phisOf(in) {
		l.use(p.Args[0])
		l.define(p)
	}
	l.loops = append(l.loops, open)
	l.list(in.body)
	l.pos++
	open.test = l.pos
	l.use(in.branch.Test.Args...)
	l.pos++
	open.end = l.pos
	for _, p := range phisOf(in) {
		l.use(p.Args[1])
	}
	l.loops = l.loops[:len(l.loops)-1]
	for _, v := range open.outer {
		l.values[v].uses = append(l.values[v].uses, l.pos)
	}
	slices.SortStableFunc(open.outer, func(a, b *Inst) int { return cmp.Compare(open.weights[b], open.weights[a]) })
}

// definedIn returns the values that are defined in a region.
func (l *liveness) definedIn(s *span) []*Inst {
	from := func(pos int) int {
		i, _ := slices.BinarySearchFunc(l.order, pos, func(v *Inst, pos int) int { return l.values[v].def - pos })
		return i
	}
	return l.order[from(s.start):from(s.end+1)]
}

func (l *liveness) measure(s *span) {
	changes := make([][classes]int, s.end-s.start+1)
	for _, v := range l.definedIn(s) {
		life := l.values[v]
		changes[life.def-s.start][v.Class]++
		if life.end() <= s.end {
			changes[life.end()-s.start][v.Class]--
		}
	}
	var live [classes]int
	for _, change := range changes {
		for class := range live {
			live[class] += change[class]
			s.pressure[class] = max(s.pressure[class], live[class])
		}
	}
}
