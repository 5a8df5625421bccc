package expand_test

import (
	"math/rand/v2"
	"testing"

	"github.com/weft/weft/cmd/weftvec/internal/compile"
	"github.com/weft/weft/cmd/weftvec/internal/expand"
	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/ir/irtest"
)

func TestExpandingKeepsBits(t *testing.T) {
	for seed := range uint64(8000) {
		var kernel []*ir.Value
		var inputs []uint64
		b := ir.NewKernel(&kernel)
		m := irtest.Maker{Rand: rand.New(rand.NewPCG(seed, 0)), Builder: b, Input: func(t ir.Type, bits uint64) *ir.Value {
			inputs = append(inputs, bits)
			return b.Pure(ir.Value{Op: ir.Splat, Type: t, Place: ir.Place{Base: len(inputs) - 1}})
		}}
		e := m.Expr(m.Type(), 1+m.IntN(2))
		b.Add(&ir.Value{Op: ir.Save, Args: []*ir.Value{e.Value}})

		isa := compile.Targets[m.IntN(len(compile.Targets))]
		expanded, known := expand.Kernel(kernel, isa.Has), map[*ir.Value]uint64{}
		for _, v := range expanded {
			if v.Op == ir.Splat {
				known[v] = inputs[v.Place.Base]
			} else if v.Type.IsInt() && (v.Op == ir.Div || v.Op == ir.Rem) {
				t.Fatalf("seed %d: a division is left in\n%s", seed, ir.Format(expanded))
			}
		}
		if got := irtest.Evaluate(expanded[len(expanded)-1].Args[0], known); !irtest.Same(e.Type, got, e.Want) {
			t.Fatalf("seed %d, %s: got %#x, want %#x, for %#x in\n%s", seed, isa.Machine().Name, got, e.Want, inputs, ir.Format(kernel))
		}
	}
}
