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

// slerp does eight rotations at a time. They stay in four registers, two to each, while
// the scalars that belong to them share one: lane i of a half serves that half of register i.
func slerp() {
	const levels = 7 // geom.slerpLevels
	kernel("slerp", "func(dst, a, b []Quat, t float32)")
	dst, a, b, left := walk("dst", quatSize), walk("a", quatSize), walk("b", quatSize), length("dst")
	t, one, sign := splat(YMM(), Load(Param("t"), XMM())), load(YMM(), constant(1)), signBits(YMM())
	s := sub(add(t, t), one)
	ss := mul(s, s)
	loop("eight", left, 8, []cursor{dst, a, b}, func() {
		cos := sums(func(i int) vec { return mul(load(YMM(), a.at(32*i)), b.at(32*i)) })
		flip := and(cos, sign)
		cos = xor(cos, flip)
		w := div(sub(one, cos), add(one, cos))
		num, den := load(YMM(), constant(2*levels+1)), one
		for k := float32(levels); k > 0; k-- {
			num, den = add(mul(num, constant(2*k-1)), mul(mul(sub(load(YMM(), constant(k*k)), ss), w), den)), num
		}
		den = mul(den, s)
		weightA, weightB := sub(num, den), xor(add(num, den), flip)

		var blends [4]vec
		for i := range blends {
			blends[i] = add(mul(lane(weightA, i), a.at(32*i)), mul(lane(weightB, i), b.at(32*i)))
		}
		scale := div(one, sqrt(sums(func(i int) vec { return mul(blends[i], blends[i]) })))
		for i, r := range blends {
			VMOVUPS(mul(r, lane(scale, i)), dst.at(32*i))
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
