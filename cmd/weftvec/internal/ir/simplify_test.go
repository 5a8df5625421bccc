package ir_test

import (
	"math/rand/v2"
	"testing"

	"github.com/weft/weft/cmd/weftvec/internal/ir"
	"github.com/weft/weft/cmd/weftvec/internal/ir/irtest"
)

func TestSimplifyingKeepsBitsAndBounds(t *testing.T) {
	for seed := range uint64(30_000) {
		var kernel []*ir.Value
		b, known := ir.NewKernel(&kernel), map[*ir.Value]uint64{}
		m := irtest.Maker{Rand: rand.New(rand.NewPCG(seed, 0)), Builder: b, Input: func(t ir.Type, bits uint64) *ir.Value {
			v := b.Add(&ir.Value{Op: ir.Splat, Type: t})
			known[v] = bits
			return v
		}}
		e := m.Expr(m.Type(), 1+m.IntN(4))
		if got := irtest.Evaluate(e.Value, known); !irtest.Same(e.Type, got, e.Want) {
			t.Fatalf("seed %d: got %#x, want %#x, of\n%s", seed, got, e.Want, ir.Format(kernel))
		}
		for v, bits := range known {
			if n := int64(bits); v.Type.IsInt() && (n < v.Bounds().Lo || n > v.Bounds().Hi) {
				t.Fatalf("seed %d: a %v is %d, outside %v, in\n%s", seed, v.Op, n, v.Bounds(), ir.Format(kernel))
			}
		}
	}
}

func TestKernelsHoistAndNarrow(t *testing.T) {
	var kernel []*ir.Value
	b, rows := ir.NewKernel(&kernel), &ir.Value{Op: ir.Rows}
	b.Open(rows, &rows.Body)
	row := b.Convert(ir.I64, b.Pure(ir.Value{Op: ir.Row, Type: ir.I32}))
	step := b.Pure(ir.Value{Op: ir.Splat, Type: ir.F32})
	root := b.Convert(ir.F32, b.Op(ir.Sqrt, b.Convert(ir.F64, step)))
	b.Add(&ir.Value{Op: ir.Store, Args: []*ir.Value{b.Op(ir.Mul, b.Convert(ir.F32, b.With(ir.Rem, row, 8)), root)}})
	b.Close()
	b.Add(rows)
	const want = `v0 float32 = splat
v1 float32 = sqrt v0
rows
	v2 int32 = row
	v3 int32 = and v2 7
	v4 float32 = convert v3
	v5 float32 = mul v4 v1
	store v5
`
	if got := ir.Format(ir.Sweep(kernel)); got != want {
		t.Errorf("got\n%s", got)
	}
}
