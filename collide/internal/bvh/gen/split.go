package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// eachItem loops over a slice of Items, which must not be empty.
func eachItem(param string, body func(item Mem)) {
	p, end := items(param)
	Label("item")
	body(Mem{Base: p})
	ADDQ(U8(row), p)
	CMPQ(p, end)
	JB(LabelRef("item"))
}

// withoutID loads an Item and clears its ID, which as a float is a slow denormal.
func withoutID(item Mem, zeros VecVirtual) VecVirtual {
	v := YMM()
	VPBLENDD(U8(0x77), item, zeros, v)
	return v
}

func measure() {
	TEXT("measureAVX2", NOSPLIT, "func(items []byte, e *byte)")
	bounds, centres, zeros := infinities(), infinities(), zero(YMM())
	eachItem("items", func(item Mem) {
		v, swapped := withoutID(item, zeros), YMM()
		VPERM2F128(U8(1), v, v, swapped)
		VMINPS(v, bounds, bounds)
		VMINPS(ymm(v, VSUBPS, swapped), centres, centres)
	})
	e := pointer("e")
	VMOVUPS(bounds, field(e, "extent_bounds"))
	VMOVUPS(centres, field(e, "extent_centres"))
	ret()
}

// bins addresses the tables of a bins struct by a cursor that steps 16 bytes a bin.
type bins struct{ b Register }

func (s bins) box(bin Register, axis int) Mem {
	return field(s.b, "bins_boxes").Idx(bin, 8).Offset(axis * row)
}
func (s bins) counts(bin Register) Mem { return field(s.b, "bins_counts").Idx(bin, 1) }
func (s bins) right(bin Register) Mem  { return field(s.b, "bins_right").Idx(bin, 1) }

func search() {
	TEXT("searchAVX2", NOSPLIT, "func(b *byte, items []byte)")
	s := bins{pointer("b")}
	end, bin := GP64(), GP64()
	MOVL(field(s.b, "bins_used"), end.As32())
	SHLL(U8(4), end.As32())

	Comment("Empty the bins.")
	empty, zeros := infinities(), zero(YMM())
	MOVQ(end, bin)
	Label("clear")
	SUBQ(U8(half), bin)
	for axis := range 3 {
		VMOVUPS(empty, s.box(bin, axis))
	}
	VMOVUPS(zeros.AsX(), s.counts(bin))
	JNZ(LabelRef("clear"))

	Comment("Drop each item into a bin on each axis.")
	s.fill(zeros)

	Comment("Price the right sides, all axes at once.")
	side := s.newSide()
	LEAQ(Mem{Base: end, Disp: -half}, bin)
	Label("right")
	VMOVUPS(side.add(bin), s.right(bin))
	SUBQ(U8(half), bin)
	JNZ(LabelRef("right"))

	Comment("Add the left sides and keep the cheapest.")
	side = s.newSide()
	cheapest, best, index, minusOne := infinities().AsX(), zero(XMM()), zero(XMM()), XMM()
	VPCMPEQD(index, index, minusOne)
	SUBQ(U8(half), end)
	Label("left")
	cost := xmm(side.add(bin), VADDPS, s.right(bin).Offset(half))
	VPSUBD(minusOne, index, index)
	better := xmm(cost, compare(less), cheapest)
	VBLENDVPS(better, cost, cheapest, cheapest)
	VBLENDVPS(better, index, best, best)
	ADDQ(U8(half), bin)
	CMPQ(bin, end)
	JB(LabelRef("left"))
	VMOVUPS(cheapest, field(s.b, "bins_cost"))
	VMOVUPS(best, field(s.b, "bins_best"))
	ret()
}

func (s bins) fill(zeros VecVirtual) {
	origin, scale := load(XMM(), field(s.b, "bins_origin")), load(XMM(), field(s.b, "bins_scale"))
	eachItem("items", func(item Mem) {
		v := withoutID(item, zeros)
		at := xmm(xmm(xmm(v.AsX(), VSUBPS, item.Offset(half)), VSUBPS, origin), VMULPS, scale)
		VCVTTPS2DQ(at, at)
		VPSLLD(U8(4), at, at)
		for axis := range 3 {
			bin := GP64()
			VPEXTRD(U8(axis), at, bin.As32())
			VMOVUPS(ymm(v, VMINPS, s.box(bin, axis)), s.box(bin, axis))
			INCL(s.counts(bin).Offset(axis * word))
		}
	})
}

// A side is the running union of the bins on one side of a boundary.
type side struct {
	bins
	box          [3]VecVirtual
	count, shift VecVirtual
}

func (s bins) newSide() side {
	d := side{s, [3]VecVirtual{infinities(), infinities(), infinities()}, XMM(), XMM()}
	// Starting the count at a leaf less one makes the shift round up.
	VPBROADCASTD(field(s.b, "bins_leafShift"), d.shift)
	ones := XMM()
	VPCMPEQD(d.shift, d.shift, ones)
	VPXOR(xmm(ones, VPSLLVD, d.shift), ones, d.count)
	return d
}

// add takes in a bin and returns the price of the side.
func (d side) add(bin Register) VecVirtual {
	var faces [3]VecVirtual
	for axis, box := range d.box {
		VMINPS(d.bins.box(bin, axis), box, box)
		size, rotated := xmm(box.AsX(), VADDPS, upperHalf(box)), XMM()
		VPERMILPS(U8(0b11_00_10_01), size, rotated)
		faces[axis] = xmm(size, VMULPS, rotated)
	}
	sum := three(VHADDPS)
	areas := xmm(xmm(faces[0], sum, faces[1]), sum, xmm(faces[2], sum, faces[2]))
	VPADDD(d.counts(bin), d.count, d.count)
	leaves := xmm(d.count, VPSRLVD, d.shift)
	VCVTDQ2PS(leaves, leaves)
	return xmm(areas, VMULPS, leaves)
}

func partition() {
	TEXT("partitionAVX2", NOSPLIT, "func(dst, src []byte, p *byte) int")
	p, axis := pointer("p"), GP64()
	MOVL(field(p, "plane_axis"), axis.As32())
	origin, scale, bin := broadcast(field(p, "plane_origin")), broadcast(field(p, "plane_scale")), broadcast(field(p, "plane_bin"))
	left, right := items("dst")
	eachItem("src", func(item Mem) {
		v, at, step := load(YMM(), item), XMM(), GP64()
		VMOVUPS(v, Mem{Base: left})
		VMOVUPS(v, Mem{Base: right, Disp: -row})
		VMOVSS(item.Idx(axis, word), at)
		VSUBSS(item.Idx(axis, word).Offset(half), at, at)
		VSUBSS(origin.AsX(), at, at)
		VMULSS(scale.AsX(), at, at)
		VCMPSS(less, bin.AsX(), at, at)
		VMOVD(at, step.As32())
		ANDL(U8(row), step.As32())
		ADDQ(step, left)
		LEAQ(Mem{Base: right, Disp: -row}.Idx(step, 1), right)
	})
	SUBQ(base("dst"), left)
	SHRQ(U8(5), left)
	Store(left, ReturnIndex(0))
	ret()
}
