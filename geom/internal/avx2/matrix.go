package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// A matrix is held as two registers: the columns X and Y, and the columns Z and W.
type matrix [2]vec

func loadMatrix(m Mem) matrix { return matrix{load(YMM(), m), load(YMM(), m.Offset(32))} }

func (m matrix) store(to Mem) {
	VMOVUPS(m[0], to)
	VMOVUPS(m[1], to.Offset(32))
}

// A factor is the left side of a product: each column fills both halves of a register.
type factor [4]vec

func loadFactor(m Mem) (f factor) {
	for i := range f {
		f[i] = twice(m.Offset(16 * i))
	}
	return f
}

func (f factor) times(m matrix) (product matrix) {
	for half, columns := range m {
		sum := mul(f[0], lane(columns, 0))
		for i := 1; i < 4; i++ {
			sum = add(sum, mul(f[i], lane(columns, i)))
		}
		product[half] = sum
	}
	return product
}

// A composer turns a TRS into a matrix. It holds the constants that this takes.
type composer struct{ one, lastRow vec }

func newComposer() composer {
	return composer{load(YMM(), constant(1)), load(YMM(), table([8]float32{7: 1}))}
}

// matrix works out the three diagonals of the 3x3 part, each element in the lane of its
// row, so that the columns are mere blends of them.
func (c composer) matrix(trs Mem) matrix {
	q := twice(trs.Offset(12))
	scale := twice(trs.Offset(24)) // in lanes y, z and w: a load from 28 would overrun
	q2 := add(q, q)
	squares := mul(q, q2)
	mixed := mul(q, swizzle(q2, "yzxw"))           // xy yz zx
	scalar := mul(lane(q, 3), swizzle(q2, "zxyw")) // wz wx wy

	main := mul(sub(c.one, add(swizzle(squares, "yzxw"), swizzle(squares, "zxyw"))), swizzle(scale, "yzww"))
	above := mul(sub(mixed, scalar), swizzle(scale, "zwyw"))                  // Y.X Z.Y X.Z
	below := mul(swizzle(add(mixed, scalar), "zxyw"), swizzle(scale, "wyzw")) // Z.X X.Y Y.Z
	return matrix{
		pick("0213 1023", main, above, below, zero(YMM())),
		pick("2104 3334", main, above, below, twice(trs), c.lastRow),
	}
}

func mulMatrices() {
	kernel("mul", "func(dst, a, b []Mat4)")
	dst, a, b := walk("dst", mat4Size), walk("a", mat4Size), walk("b", mat4Size)
	loop("next", length("dst"), 1, []cursor{dst, a, b}, func() {
		loadFactor(a.at(0)).times(loadMatrix(b.at(0))).store(dst.at(0))
	})
	finish()
}

func propagate() {
	kernel("propagate", "func(links []Link)")
	links, c := walk("links", linkSize), newComposer()
	field := func(i int) Mem {
		pointer := GP64()
		MOVQ(links.at(8*i), pointer)
		return Mem{Base: pointer}
	}
	loop("next", length("links"), 1, []cursor{links}, func() {
		world, parent, local := field(0), field(1), c.matrix(field(2))
		loadFactor(parent).times(local).store(world)
	})
	finish()
}
