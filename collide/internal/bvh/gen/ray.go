package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A rayWalk holds the registers that last for a whole call.
type rayWalk struct {
	r, nodes   Register
	packets    Mem // the argument, as no register is left; zero for a tree of boxes
	depth, ref GPVirtual
}

func (w rayWalk) field(name string, i int) Mem { return field(w.r, "RayWalk_"+name).Offset(i * word) }
func (w rayWalk) stack(i Register) Mem         { return w.field("stack", 0).Idx(i, 8) }

func (w rayWalk) node(ref Register) Register {
	p := GP64()
	IMUL3Q(halfNode, ref, p)
	ADDQ(w.nodes, p)
	return p
}

func (w rayWalk) packet(ref Register) Register {
	p := GP64()
	IMUL3Q(halfPacket, ref, p)
	ADDQ(w.packets, p)
	SUBQ(halfPacket, p)
	return p
}

func rayLeaf() {
	TEXT("rayLeafAVX2", NOSPLIT, "func(r *byte, nodes []byte) uint32")
	w := descend(Mem{})
	w.finish()
	ret()
}

func rayPacket() {
	TEXT("rayPacketAVX2", NOSPLIT, "func(r *byte, nodes, packets []byte) uint32")
	packets, _ := Param("packets").Base().Resolve()
	w := descend(packets.Addr)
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
func descend(packets Mem) rayWalk {
	w := rayWalk{pointer("r"), base("nodes"), packets, GP64(), GP64()}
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
	node := w.node(w.ref)
	enters, leaves := zeros, limit
	for axis := range 3 {
		side := GP64()
		planes := field(node, "Node_Planes").Offset(axis*2*row).Idx(side, 1)
		MOVL(w.field("nearRow", axis), side.As32())
		enters = ymm(ymm(ymm(entry[axis], VSUBPS, planes), VMULPS, negInverse[axis]), VPMAXSD, enters)
		XORL(U8(row), side.As32())
		leaves = ymm(ymm(ymm(exit[axis], VSUBPS, planes), VMULPS, negInverse[axis]), VPMINSD, leaves)
	}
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
	w.prefetch(w.ref)
	addDistance(w.ref)
	bottom, i, entry, other := GP64(), GP64(), GP64(), GP64()
	MOVL(w.depth.As32(), bottom.As32())
	Label("child")
	TZCNTL(slots, slot.As32())
	MOVL(child, entry.As32())
	w.prefetch(entry)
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

// prefetch overlaps the cache misses of the children of a large mesh's node.
func (w rayWalk) prefetch(ref GPVirtual) {
	if w.packets == (Mem{}) {
		return
	}
	p, packet := w.node(ref), w.packet(ref)
	TESTB(U8(1), ref.As8())
	CMOVQNE(packet, p)
	for line := range 5 {
		PREFETCHT0(Mem{Base: p, Disp: 64 * line})
	}
}

// order leaves the smaller value in low and the larger in high.
func order(low, high Register) {
	was := GP64()
	MOVQ(low, was)
	CMPQ(high, low)
	CMOVQCS(high, low)
	CMOVQCS(was, high)
}
