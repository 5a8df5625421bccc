package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A rayWalk holds the registers that last for a whole call.
type rayWalk struct {
	r, nodes   Register
	depth, ref GPVirtual
}

func (w rayWalk) field(name string, i int) Mem { return field(w.r, "RayWalk_"+name).Offset(i * word) }
func (w rayWalk) stack(i Register) Mem         { return w.field("stack", 0).Idx(i, 8) }

func rayLeaf() {
	TEXT("rayLeafAVX2", NOSPLIT, "func(r *byte, nodes []byte) uint32")
	w := descend()
	w.finish()
	ret()
}

func rayPacket() {
	TEXT("rayPacketAVX2", NOSPLIT, "func(r *byte, nodes, packets []byte) uint32")
	w := descend()
	w.hitPacket()
	w.finish()
	ret()
}

// finish saves the walk and returns its Ref, which "exhausted" has zeroed.
func (w rayWalk) finish() {
	Label("finish")
	MOVL(w.depth.As32(), w.field("depth", 0))
	Store(w.ref.As32(), ReturnIndex(0))
}

// descend emits the loop over nodes. It falls through with a leaf in ref, and
// is entered again at "resume".
func descend() rayWalk {
	w := rayWalk{pointer("r"), base("nodes"), GP64(), GP64()}
	MOVL(w.field("depth", 0), w.depth.As32())
	CMPB(w.field("aimed", 0), U8(0))
	JNE(LabelRef("resume"))
	w.aim()

	Label("resume")
	var entry, exit, negInverse [3]VecVirtual
	for axis := range 3 {
		entry[axis], exit[axis] = broadcast(w.field("entry", axis)), broadcast(w.field("exit", axis))
		negInverse[axis] = broadcast(w.field("negInverse", axis))
	}
	limit, zeros := broadcast(w.field("Limit", 0)), zero(YMM())

	Label("pop")
	TESTL(w.depth.As32(), w.depth.As32())
	JZ(LabelRef("exhausted"))
	DECL(w.depth.As32())
	distance := GP32()
	MOVL(w.stack(w.depth).Offset(word), distance)
	CMPL(distance, w.field("Limit", 0))
	JG(LabelRef("pop"))
	MOVL(w.stack(w.depth), w.ref.As32())

	Label("visit")
	TESTB(U8(1), w.ref.As8())
	JNZ(LabelRef("leaf"))
	node := GP64()
	IMUL3Q(halfNode, w.ref, node)
	ADDQ(w.nodes, node)
	var near, far [3]VecVirtual
	for axis := range 3 {
		side := GP64()
		planes := field(node, "Node_Planes").Offset(axis*2*row).Idx(side, 1)
		MOVL(w.field("nearRow", axis), side.As32())
		near[axis] = ymm(ymm(entry[axis], VSUBPS, planes), VMULPS, negInverse[axis])
		XORL(U8(row), side.As32())
		far[axis] = ymm(ymm(exit[axis], VSUBPS, planes), VMULPS, negInverse[axis])
	}
	enters := ymm(ymm(near[0], VPMAXSD, near[1]), VPMAXSD, ymm(near[2], VPMAXSD, zeros))
	leaves := ymm(ymm(far[0], VPMINSD, far[1]), VPMINSD, ymm(far[2], VPMINSD, limit))
	slots := GP32()
	VMOVMSKPS(ymm(enters, VPCMPGTD, leaves), slots)
	XORL(U32(0xff), slots)
	JZ(LabelRef("pop"))
	w.chooseChild(node, slots, enters)

	Label("exhausted")
	XORL(w.ref.As32(), w.ref.As32())
	JMP(LabelRef("finish"))
	Label("leaf")
	return w
}

// chooseChild visits the nearest of the slots, and stacks the others in order.
func (w rayWalk) chooseChild(node Register, slots GPVirtual, enters VecVirtual) {
	slot := GP64()
	child, distance := field(node, "Node_Child").Idx(slot, word), w.field("distance", 0)
	TZCNTL(slots, slot.As32())
	MOVL(child, w.ref.As32())
	BLSRL(slots, slots)
	JZ(LabelRef("visit"))

	Comment("Several children: an insertion sort with no branch on the distances.")
	VMOVUPS(enters, distance)
	addDistance := func(ref GPVirtual) {
		high := GP64()
		MOVL(distance.Idx(slot, word), high.As32())
		SHLQ(U8(32), high)
		ORQ(high, ref)
	}
	addDistance(w.ref)
	bottom, i, entry, other := GP64(), GP64(), GP64(), GP64()
	MOVL(w.depth.As32(), bottom.As32())
	Label("child")
	TZCNTL(slots, slot.As32())
	MOVL(child, entry.As32())
	addDistance(entry)
	order(w.ref, entry)
	MOVL(bottom.As32(), i.As32())
	JMP(LabelRef("sifted"))
	Label("sift")
	MOVQ(w.stack(i), other)
	order(entry, other)
	MOVQ(other, w.stack(i))
	INCL(i.As32())
	Label("sifted")
	CMPL(i.As32(), w.depth.As32())
	JB(LabelRef("sift"))
	MOVQ(entry, w.stack(w.depth))
	INCL(w.depth.As32())
	BLSRL(slots, slots)
	JNZ(LabelRef("child"))
	ANDL(w.ref.As32(), w.ref.As32()) // drops the distance; avo would prune a MOVL
	JMP(LabelRef("visit"))
}

// order leaves the smaller value in low and the larger in high.
func order(low, high Register) {
	was := GP64()
	MOVQ(low, was)
	CMPQ(high, low)
	CMOVQCS(high, low)
	CMOVQCS(was, high)
}

// hitPacket tests the leaf's triangles, and falls through if the ray hits any.
func (w rayWalk) hitPacket() {
	packet := GP64()
	LEAL(Mem{Base: w.ref, Disp: -1}, packet.As32())
	IMUL3Q(halfPacket, packet, packet)
	ADDQ(base("packets"), packet)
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
