package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func addScaled32() {
	kernel("addScaled32", "func(dst, src []float32, k float32)")
	addScaled(4, splat(YMM(), Load(Param("k"), XMM())), VMULPS, VADDPS, VMULSS, VADDSS, VMOVSS)
}

func addScaled64() {
	kernel("addScaled64", "func(dst, src []float64, k float64)")
	k := YMM()
	VBROADCASTSD(Load(Param("k"), XMM()), k)
	addScaled(8, k, VMULPD, VADDPD, VMULSD, VADDSD, VMOVSD)
}

func addScaled(size int, k vec, mulAll, addAll, mulOne, addOne, moveOne func(...Op)) {
	dst, src, left := walk("dst", size), walk("src", size), length("dst")
	both := []cursor{dst, src}
	vectors := func(name string, n int) {
		loop(name, left, n*32/size, both, func() {
			sums := make([]vec, n)
			for i := range sums {
				sums[i] = apply(addAll, apply(mulAll, k, src.at(32*i)), dst.at(32*i))
			}
			for i, sum := range sums {
				VMOVUPS(sum, dst.at(32*i))
			}
		})
	}
	vectors("unrolled", 4)
	vectors("vector", 1)
	loop("scalar", left, 1, both, func() {
		x := XMM()
		mulOne(src.at(0), k.AsX(), x)
		addOne(dst.at(0), x, x)
		moveOne(x, dst.at(0))
	})
	finish()
}

// slerpMost is how many rotations slerp takes in a call.
const slerpMost = 128 // geom.slerpMost

// slerp does eight rotations at a time. They stay in four registers, two to each, while
// the scalars that belong to them share one: lane i of a half serves that half of register i.
//
// The work on eight is one long chain of dependent steps, too long for the processor to overlap
// with the next. So it is cut into passes, which hand the scalars on through the stack.
func slerp() {
	const levels = 7 // geom.slerpLevels
	kernel("slerp", "func(dst, a, b []Quat, t float32)")
	scalars := AllocLocal(slerpMost / 8 * 64)
	pass := func(name string, body func(dst, a, b, scalars cursor)) {
		dst, a, b, local := walk("dst", quatSize), walk("a", quatSize), walk("b", quatSize), cursor{GP64(), 8}
		LEAQ(scalars, local.Register)
		loop(name, length("dst"), 8, []cursor{dst, a, b, local}, func() { body(dst, a, b, local) })
	}
	t, one, sign := splat(YMM(), Load(Param("t"), XMM())), load(YMM(), constant(1)), signBits(YMM())
	pass("angles", func(_, a, b, scalars cursor) {
		cos := sums(func(i int) vec { return mul(load(YMM(), a.at(32*i)), b.at(32*i)) })
		flip := and(cos, sign)
		cos = xor(cos, flip)
		VMOVUPS(div(sub(one, cos), add(one, cos)), scalars.at(0))
		VMOVUPS(flip, scalars.at(32))
	})

	s := sub(add(t, t), one)
	var factors [levels + 1]vec
	ss := mul(s, s)
	for k := 1; k <= levels; k++ {
		factors[k] = sub(load(YMM(), constant(float32(k*k))), ss)
	}
	pass("weights", func(_, _, _, scalars cursor) {
		// The first level and the last leave out a multiplication by 1.
		w := load(YMM(), scalars.at(0))
		num, den := add(mul(factors[levels], w), constant((2*levels-1)*(2*levels+1))), load(YMM(), constant(2*levels+1))
		for k := levels - 1; k > 1; k-- {
			num, den = add(mul(num, constant(float32(2*k-1))), mul(mul(factors[k], w), den)), num
		}
		num, den = add(num, mul(mul(factors[1], w), den)), mul(num, s)
		VMOVUPS(sub(num, den), scalars.at(0))
		VMOVUPS(xor(add(num, den), scalars.at(32)), scalars.at(32))
	})

	pass("blends", func(dst, a, b, scalars cursor) {
		weightA, weightB := load(YMM(), scalars.at(0)), load(YMM(), scalars.at(32))
		squares := sums(func(i int) vec {
			blend := add(mul(lane(weightA, i), a.at(32*i)), mul(lane(weightB, i), b.at(32*i)))
			VMOVUPS(blend, dst.at(32*i))
			return mul(blend, blend)
		})
		VMOVUPS(sqrt(squares), scalars.at(0))
	})
	pass("lengths", func(dst, _, _, scalars cursor) {
		scale := div(one, scalars.at(0))
		for i := range 4 {
			VMOVUPS(mul(lane(scale, i), dst.at(32*i)), dst.at(32*i))
		}
	})
	finish()
}

// sums returns, in lane i of each half, (x+y) + (z+w) of that half of term(i).
func sums(term func(i int) vec) vec {
	pairs := func(a, b vec) vec {
		even, odd := YMM(), YMM()
		VSHUFPS(U8(0b10_00_10_00), b, a, even)
		VSHUFPS(U8(0b11_01_11_01), b, a, odd)
		return add(even, odd)
	}
	return pairs(pairs(term(0), term(1)), pairs(term(2), term(3)))
}
