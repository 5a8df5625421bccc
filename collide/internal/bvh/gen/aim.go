package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// aim derives a ray's constants, all three axes at once.
func (w rayWalk) aim() {
	o, d := w.vec3("from"), w.vec3("toward")
	signs := splat("signBit", 1<<31)
	sign, size := xmm(d, VANDPS, signs), xmm(d, VANDPS, splat("magnitude", 1<<31-1))

	reach := largest(xmm(o, VANDPS, splat("magnitude", 1<<31-1)))
	pad := xmm(xmm(reach, VADDPS, broadcast(w.field("reach", 0)).AsX()), VMULPS, splat("slack", bitsOf(0x1p-20)))
	ahead := xmm(pad, VORPS, sign)
	VMOVUPS(xmm(o, VADDPS, ahead), w.field("entry", 0))
	VMOVUPS(xmm(o, VSUBPS, ahead), w.field("exit", 0))
	steep := xmm(xmm(size, VPMAXSD, splat("flat", bitsOf(0x1p-100))), VORPS, sign)
	negInverse := xmm(load(XMM(), splat("minusOne", bitsOf(-1))), VDIVPS, steep)
	VMOVUPS(negInverse, w.field("negInverse", 0))
	VPSRLD(U8(31-5), sign, sign)
	VMOVUPS(sign, w.field("nearRow", 0))

	Comment("Rotate the axes. VPERMILPS reads only the low two bits of an index.")
	longest := largest(xmm(xmm(size, VANDPS, splat("notAxis", 1<<32-4)), VORPS, constant("axes", 0, 1, 2, 0)))
	next := load(XMM(), constant("nextAxis", 1, 2, 0, 0))
	x := xmm(next, VPERMILPS, longest)
	y := xmm(next, VPERMILPS, x)
	axes := XMM()
	VPBLENDD(U8(0b0010), y, x, axes)
	VPBLENDD(U8(0b0100), xmm(next, VPERMILPS, y), axes, axes)
	VMOVUPS(xmm(o, VPERMILPS, axes), w.field("origin", 0))
	scale := xmm(xmm(negInverse, VPERMILPS, longest), VXORPS, signs)
	shear := xmm(xmm(d, VPERMILPS, axes), VMULPS, scale)
	VPBLENDD(U8(0b0100), scale, shear, shear)
	VMOVUPS(shear, w.field("shear", 0))
	VPSLLD(U8(5), axes, axes)
	VMOVUPS(axes, w.field("axisRow", 0))
	MOVB(U8(1), w.field("aimed", 0))
}

// vec3 loads a Vec3 as x, y, z, x. Go has just stored it a word at a time, and
// one wide load would wait for those stores to reach the cache.
func (w rayWalk) vec3(name string) VecVirtual {
	v := XMM()
	VPBLENDD(U8(0b0010), broadcast(w.field(name, 1)).AsX(), broadcast(w.field(name, 0)).AsX(), v)
	VPBLENDD(U8(0b0100), broadcast(w.field(name, 2)).AsX(), v, v)
	return v
}

// largest returns the largest of the first three integers, in each of their lanes.
func largest(v VecVirtual) VecVirtual {
	a, b := XMM(), XMM()
	VPSHUFD(U8(0b01_00_10_01), v, a)
	VPSHUFD(U8(0b10_01_00_10), v, b)
	return xmm(xmm(v, VPMAXSD, a), VPMAXSD, b)
}
