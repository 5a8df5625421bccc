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

// diagonals works out the three diagonals of the 3x3 part of a TRS's matrix.
// The scale is in the lanes y, z and w: a load of it alone would overrun the TRS.
func diagonals(q, scale, one vec) (main, above, below vec) {
	q2 := add(q, q)
	squares := mul(q, q2)
	mixed := mul(q, swizzle(q2, "yzxw"))           // xy yz zx
	scalar := mul(lane(q, 3), swizzle(q2, "zxyw")) // wz wx wy
	xyz, yzx := swizzle(scale, "yzww"), swizzle(scale, "zwyw")

	main = mul(sub(one, add(squares, swizzle(squares, "zxyw"))), yzx) // Y.Y Z.Z X.X
	above = mul(sub(mixed, scalar), yzx)                              // Y.X Z.Y X.Z
	below = mul(add(mixed, scalar), xyz)                              // X.Y Y.Z Z.X
	return main, above, below
}

func mulMatrices() {
	kernel("mul", "func(dst, a, b []Mat4)")
	dst, a, b := walk("dst", mat4Size), walk("a", mat4Size), walk("b", mat4Size)
	loop("next", length("dst"), 1, []cursor{dst, a, b}, func() {
		loadFactor(a.at(0)).times(loadMatrix(b.at(0))).store(dst.at(0))
	})
	finish()
}

// propagate does two links at a time, one in each half of the registers. A link that the next
// one depends on, and an odd last one, fill both halves.
func propagate() {
	kernel("propagate", "func(links []Link)")
	const world, parent, local = 0, 8, 16
	first, end := walk("links", linkSize), length("links")
	IMUL3Q(U8(linkSize), end, end)
	ADDQ(first.Register, end)
	one, none := load(YMM(), constant(1)), zero(YMM())
	field := func(link Mem, offset int) Mem {
		pointer := GP64()
		MOVQ(link.Offset(offset), pointer)
		return Mem{Base: pointer}
	}
	JMP(LabelRef("test"))
	Label("pair")
	second := cursor{GP64(), linkSize}
	LEAQ(first.at(linkSize), second.Register)
	CMPQ(second.Register, end)
	JAE(LabelRef("alone"))
	CMPQ(field(first.at(0), world).Base, second.at(parent))
	JNE(LabelRef("chosen"))
	Label("alone")
	MOVQ(first.Register, second.Register)
	Label("chosen")

	both := func(offset int) (low, high Mem) { return field(first.at(0), offset), field(second.at(0), offset) }
	lowLocal, highLocal := both(local)
	main, above, below := diagonals(pair(lowLocal, highLocal, 12), pair(lowLocal, highLocal, 24), one)
	translation := pair(lowLocal, highLocal, 0)
	lowParent, highParent := both(parent)
	var p factor
	for i := range p {
		p[i] = pair(lowParent, highParent, 16*i)
	}
	lowWorld, highWorld := both(world)
	store := func(column int, x, y, z, last vec) {
		sum := add(add(add(mul(p[0], x), mul(p[1], y)), mul(p[2], z)), last)
		VMOVUPS(sum.AsX(), lowWorld.Offset(16*column))
		VEXTRACTF128(U8(1), sum, highWorld.Offset(16*column))
	}
	nothing := mul(p[3], none) // which may decide the sign of a zero
	store(0, lane(main, 2), lane(below, 0), lane(above, 2), nothing)
	store(1, lane(above, 0), lane(main, 0), lane(below, 1), nothing)
	store(2, lane(below, 2), lane(above, 1), lane(main, 1), nothing)
	store(3, lane(translation, 0), lane(translation, 1), lane(translation, 2), p[3])

	LEAQ(second.at(linkSize), first.Register)
	Label("test")
	CMPQ(first.Register, end)
	JB(LabelRef("pair"))
	finish()
}
