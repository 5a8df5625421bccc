package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// hitPacket tests the leaf's triangles, and falls through if the ray hits any.
func (w rayWalk) hitPacket() {
	packet := w.packet(w.ref)
	relative := func(axis int) (v [3]VecVirtual) {
		offset, origin := GP64(), broadcast(w.field("origin", axis))
		MOVL(w.field("axisRow", axis), offset.As32())
		for i := range v {
			v[i] = ymm(load(YMM(), field(packet, "Packet_Corners").Offset(i*3*row).Idx(offset, 1)), VSUBPS, origin)
		}
		return v
	}
	z := relative(2)
	sheared := func(axis int) [3]VecVirtual {
		v, shear := relative(axis), broadcast(w.field("shear", axis))
		for i := range v {
			VSUBPS(ymm(shear, VMULPS, z[i]), v[i], v[i])
		}
		return v
	}
	x, y := sheared(0), sheared(1)
	lanes, zeros := GP32(), zero(YMM())
	missUnless := func(hit VecVirtual) {
		VMOVMSKPS(hit, lanes)
		TESTL(lanes, lanes)
		JZ(LabelRef("resume"))
	}
	agree := func(e [3]VecVirtual) VecVirtual {
		return ymm(ymm(fold(VMINPS, e), compare(greaterOrEqual), zeros), VORPS, ymm(fold(VMAXPS, e), compare(lessOrEqual), zeros))
	}
	edges := func(edge func(px, py, qx, qy VecVirtual) VecVirtual) [3]VecVirtual {
		return [3]VecVirtual{edge(x[2], y[2], x[1], y[1]), edge(x[0], y[0], x[2], y[2]), edge(x[1], y[1], x[0], y[0])}
	}
	Comment("Most packets end here. Unused lanes have all edges zero, and must not count.")
	unused := YMM()
	VPCMPEQD(zeros, zeros, unused)
	VPCMPEQD(field(packet, "Packet_ID"), unused, unused)
	hit := ymm(unused, three(VPANDN), agree(edges(roughEdge)))
	missUnless(hit)

	e := edges(exactEdge)
	VANDPS(agree(e), hit, hit)
	det := fold(VADDPS, e)
	sum := fold(VADDPS, [3]VecVirtual{ymm(e[0], VMULPS, z[0]), ymm(e[1], VMULPS, z[1]), ymm(e[2], VMULPS, z[2])})
	t := ymm(ymm(sum, VDIVPS, det), VMULPS, broadcast(w.field("shear", 2)))
	VANDPS(ymm(t, compare(greaterOrEqual), zeros), hit, hit)
	VANDPS(ymm(t, compare(lessOrEqual), broadcast(w.field("Limit", 0))), hit, hit)
	missUnless(hit)

	VMOVUPS(t, w.field("distance", 0))
	VMOVUPS(e[1], w.field("v", 0))
	VMOVUPS(e[2], w.field("w", 0))
	VMOVUPS(det, w.field("det", 0))
	MOVL(lanes, w.field("lanes", 0))
}

func fold(op instruction, v [3]VecVirtual) VecVirtual { return ymm(ymm(v[0], op, v[1]), op, v[2]) }

func roughEdge(px, py, qx, qy VecVirtual) VecVirtual {
	return ymm(ymm(px, VMULPS, qy), VSUBPS, ymm(py, VMULPS, qx))
}

// exactEdge works in float64, four lanes at a time.
func exactEdge(px, py, qx, qy VecVirtual) VecVirtual {
	four := func(lanes func(VecVirtual) Op) VecVirtual {
		wide := func(v VecVirtual) VecVirtual {
			d := YMM()
			VCVTPS2PD(lanes(v), d)
			return d
		}
		e := ymm(ymm(wide(px), VMULPD, wide(qy)), VSUBPD, ymm(wide(py), VMULPD, wide(qx)))
		VCVTPD2PSY(e, e.AsX())
		return e
	}
	e := four(func(v VecVirtual) Op { return v.AsX() })
	VINSERTF128(U8(1), four(func(v VecVirtual) Op { return upperHalf(v) }).AsX(), e, e)
	return e
}
