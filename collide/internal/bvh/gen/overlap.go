package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func boxLeaf() {
	TEXT("boxLeafAVX2", NOSPLIT, "func(w *byte, nodes []byte) uint32")
	w, nodes, depth, ref := pointer("w"), base("nodes"), GP64(), GP64()
	top := field(w, "BoxWalk_stack").Idx(depth, word)
	MOVL(field(w, "BoxWalk_depth"), depth.As32())
	var box [6]Op
	for i := range box {
		box[i] = broadcast(field(w, "BoxWalk_box").Offset(i * word))
	}

	Label("pop")
	XORL(ref.As32(), ref.As32())
	TESTL(depth.As32(), depth.As32())
	JZ(LabelRef("finish"))
	DECL(depth.As32())
	MOVL(top, ref.As32())
	TESTB(U8(1), ref.As8())
	JNZ(LabelRef("finish"))

	node := GP64()
	IMUL3Q(halfNode, ref, node)
	ADDQ(nodes, node)
	var touch [3]Op
	for axis := range 3 {
		low := field(node, "Node_Planes").Offset(axis * 2 * row)
		touch[axis] = ymm(ymm(box[3+axis], compare(greaterOrEqual), low), VANDPS, ymm(box[axis], compare(lessOrEqual), low.Offset(row)))
	}
	slots, slot := GP32(), GP64()
	VMOVMSKPS(ymm(ymm(touch[0], VANDPS, touch[1]), VANDPS, touch[2]), slots)
	Label("push")
	TZCNTL(slots, slot.As32())
	JC(LabelRef("pop"))
	MOVL(field(node, "Node_Child").Idx(slot, word), ref.As32())
	MOVL(ref.As32(), top)
	INCL(depth.As32())
	BLSRL(slots, slots)
	JMP(LabelRef("push"))

	Label("finish")
	MOVL(depth.As32(), field(w, "BoxWalk_depth"))
	Store(ref.As32(), ReturnIndex(0))
	ret()
}
