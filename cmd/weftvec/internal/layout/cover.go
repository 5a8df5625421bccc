package layout

import (
	"maps"
	"slices"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
)

// A run is some adjacent words of an element. Each field lies within one word.
type run struct{ offset, unit, words int }

func (r run) end() int { return r.offset + r.unit*r.words }

func (r run) holds(offset int) bool { return r.offset <= offset && offset < r.end() }

func (r run) place(a array) ir.Place {
	return ir.Place{Base: a.base, Stride: a.stride, Offset: r.offset, Words: r.words, Down: a.down}
}

// gaps returns the offsets of the words that the fields do not fill.
func (r run) gaps(fields map[int]int) (gaps []int) {
	for offset := r.offset; offset < r.end(); offset += r.unit {
		filled := 0
		for i := range r.unit {
			filled += fields[offset+i]
		}
		if filled < r.unit {
			gaps = append(gaps, offset)
		}
	}
	return gaps
}

// cover returns the cheapest runs that hold some fields, given as sizes by offset.
// allowed says which bytes a run may take in.
func cover(a array, fields map[int]int, lanes int, allowed func(from, to int) bool) []run {
	pieces, cost := piecewise(a, fields, lanes, allowed)
	if a.op == ir.Gather {
		return pieces
	}
	whole := run{unit: max(min(a.stride&-a.stride, 4), slices.Max(slices.Collect(maps.Values(fields))))}
	whole.words = a.stride / whole.unit
	if whole.end() != a.stride || whole.words > ir.MaxWords || !allowed(0, a.stride) {
		return pieces
	}
	used := whole.words
	if a.op == ir.Load {
		used = min(len(fields), whole.words)
	}
	if wholeCost := (whole.words + shuffles(whole.words, used, lanes)) * max(whole.unit/4, 1); wholeCost > cost {
		return pieces
	}
	return []run{whole}
}

// shuffles estimates the instructions that it takes to get some of the words of
// a run into lanes: a round for each factor of two, then blends for the odd factor.
func shuffles(words, used, lanes int) (n int) {
	each := 1
	if lanes == 8 {
		each = 2 // AVX2 shuffles only within halves, so it moves those one by one
	}
	groups := 1
	for ; words%2 == 0; words /= 2 {
		groups *= 2
		n += each * min(groups, used) * words / 2
	}
	if words > 1 {
		n += used * words
	}
	return n
}

// piecewise covers fields with runs of 1, 2, 4, 8 or 16 bytes, each of which costs
// an instruction or two for each row. It returns them with their cost.
func piecewise(a array, fields map[int]int, lanes int, allowed func(from, to int) bool) (runs []run, cost int) {
	offsets := slices.Sorted(maps.Keys(fields))
	// Of a table's element, only the bytes from the first field to the last are known to exist.
	limit := a.stride
	if a.op == ir.Gather {
		last := offsets[len(offsets)-1]
		limit = last + fields[last]
	}
	for len(offsets) > 0 {
		var best run
		held := 0
		for size := 1; size <= 16; size *= 2 {
			r := run{offset: offsets[0], unit: min(size, 4)}
			end, n := r.offset+size, 0
			for ; n < len(offsets) && offsets[n] < end; n++ {
				r.unit = max(r.unit, fields[offsets[n]])
			}
			r.words = size / r.unit
			fits := !slices.ContainsFunc(offsets[:n], func(at int) bool { return (at-r.offset)%r.unit+fields[at] > r.unit })
			if n > held && fits && r.words > 0 && end <= limit && allowed(r.offset, end) && (a.op != ir.Store || r.offset%r.unit == 0) {
				best, held = r, n
			}
		}
		runs = append(runs, best)
		offsets = offsets[held:]
		cost += 3*lanes/2 + shuffles(best.words, held, lanes)*max(best.unit/4, 1)
	}
	return runs, cost
}
