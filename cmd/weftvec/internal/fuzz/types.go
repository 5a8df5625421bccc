// Package fuzz writes random Go programs for weftvec. Its tests compile them, and
// some that were written on purpose, and compare every back end with plain Go.
package fuzz

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A kind is a type of number, or bool.
type kind struct {
	name   string
	bits   int
	signed bool
	float  bool
}

var (
	boolean = kind{name: "bool"}
	integer = kind{"int", 64, true, false}
	single  = kind{"float32", 32, true, true}
	double  = kind{"float64", 64, true, true}

	integers = []kind{
		{"int8", 8, true, false}, {"int16", 16, true, false}, {"int32", 32, true, false}, {"int64", 64, true, false}, integer,
		{"uint8", 8, false, false}, {"uint16", 16, false, false}, {"uint32", 32, false, false}, {"uint64", 64, false, false},
		{"uint", 64, false, false}, {"Mode", 8, false, false}, {"Count", 32, true, false},
	}
	numbers = append([]kind{single, single, single, double, double, {"Metres", 32, true, true}, integers[2], integers[7]}, integers...)
)

// prelude has what every program may use.
const prelude = `package main

import (
	"math"
	"math/bits"
)

type (
	Mode   uint8
	Count  int32
	Metres float32
)

var _ = bits.Len

// plain makes all NaNs one, since their bits may differ.
func plain[F ~float32 | ~float64](x F) F {
	if x != x {
		return F(math.Inf(1))
	}
	return x
}
`

// A leaf is a number within a type: the selectors that lead to it, with # for the
// index of an array of the given length.
type leaf struct {
	path   string
	kind   kind
	length int
}

// A shape is a type of element.
type shape struct {
	name     string
	leaves   []leaf
	pointers bool
}

type generator struct {
	*rand.Rand
	strings.Builder
	names   int
	palette []kind // the types that the present function mostly uses
	helpers []helper
}

func pick[T any](g *generator, from []T) T { return from[g.IntN(len(from))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) number() kind {
	if g.oneIn(10) {
		return pick(g, numbers)
	}
	return pick(g, g.palette)
}

func (g *generator) kind() kind {
	if g.oneIn(8) {
		return boolean
	}
	return g.number()
}

// shape declares a random type.
func (g *generator) shape(depth int) shape {
	if depth == 0 && g.oneIn(6) {
		k := g.kind()
		return shape{name: k.name, leaves: []leaf{{kind: k}}}
	}
	s := shape{name: g.name("T")}
	var fields []string
	for range 1 + g.IntN(pick(g, []int{2, 4, 4, 9})) {
		field, k := g.name("F"), g.kind()
		switch g.IntN(16) {
		case 0:
			fields = append(fields, field+" "+pick(g, []string{"string", "*int"}))
			s.pointers = true
		case 1:
			fields = append(fields, pick(g, []string{field + " struct{}", "_ [3]byte", "_ " + k.name}))
		case 2, 3:
			n := 1 + g.IntN(5)
			fields = append(fields, fmt.Sprintf("%s [%d]%s", field, n, k.name))
			s.leaves = append(s.leaves, leaf{"." + field + "[#]", k, n})
		case 4, 5:
			if depth > 1 {
				continue
			}
			inner, path := g.shape(depth+1), ""
			if g.oneIn(2) {
				fields = append(fields, inner.name)
			} else {
				fields = append(fields, field+" "+inner.name)
				path = "." + field
			}
			for _, l := range inner.leaves {
				s.leaves = append(s.leaves, leaf{path + l.path, l.kind, l.length})
			}
			s.pointers = s.pointers || inner.pointers
		default:
			fields = append(fields, field+" "+k.name)
			s.leaves = append(s.leaves, leaf{path: "." + field, kind: k})
		}
	}
	if len(s.leaves) == 0 {
		field, k := g.name("F"), g.number()
		fields = append(fields, field+" "+k.name)
		s.leaves = []leaf{{path: "." + field, kind: k}}
	}
	fmt.Fprintf(g, "\ntype %s struct {\n%s\n}\n", s.name, strings.Join(fields, "\n"))
	return s
}
