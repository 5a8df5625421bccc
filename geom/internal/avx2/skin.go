package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func skinMatrices() {
	kernel("skinMatrices", "func(dst []Mat4, toMesh *Mat4, bones, inverseBind []Mat4)")
	dst, bones, bind := walk("dst", mat4Size), walk("bones", mat4Size), walk("inverseBind", mat4Size)
	toMesh := loadFactor(Mem{Base: Load(Param("toMesh"), GP64())})
	left := length("dst")
	TESTQ(left, left)
	JZ(LabelRef("done"))
	// The first product of one joint goes beside the second of the one before, which it need not wait for.
	posed := loadFactor(bones.at(0)).times(loadMatrix(bind.at(0)))
	DECQ(left)
	loop("next", left, 1, []cursor{dst, bones, bind}, func() {
		next := loadFactor(bones.at(mat4Size)).times(loadMatrix(bind.at(mat4Size)))
		toMesh.times(posed).store(dst.at(0))
		VMOVAPS(next[0], posed[0])
		VMOVAPS(next[1], posed[1])
	})
	toMesh.times(posed).store(dst.at(0))
	Label("done")
	finish()
}

func skinPoints() {
	skinVertices("skinPoints", func(x, y, z, w vec, p [3]vec) vec {
		return add(add(add(mul(x, p[0]), mul(y, p[1])), mul(z, p[2])), w)
	})
}

func skinNormals() {
	skinVertices("skinNormals", func(x, y, z, _ vec, n [3]vec) vec {
		yz := cross(y, z)
		r := add(add(mul(yz, n[0]), mul(cross(z, x), n[1])), mul(cross(x, y), n[2]))
		square, none := dot(r, r), zero(XMM())
		const less, notEqual = 1, 4
		scale := and(div(load(XMM(), constant(1)), sqrt(square)), compare(square, notEqual, none))
		return xor(mul(r, scale), and(compare(dot(x, yz), less, none), signBits(XMM())))
	})
}

// skinVertices blends each vertex's matrices and stores what transform makes of the columns.
func skinVertices(name string, transform func(x, y, z, w vec, v [3]vec) vec) {
	kernel(name, "func(dst, src []Vec3, influences []Influence, per int, joints []Mat4) int")
	dst, src, left := walk("dst", vec3Size), walk("src", vec3Size), length("src")
	influence, per := walk("influences", influenceSize), Load(Param("per"), GP64())
	joints, count := Load(Param("joints").Base(), GP64()), length("joints")
	loop("vertex", left, 1, []cursor{dst, src}, func() {
		sum, pending := matrix{zero(YMM()), zero(YMM())}, GP64()
		MOVQ(per, pending)
		loop("influence", pending, 1, []cursor{influence}, func() {
			joint, weight := GP64(), splat(YMM(), influence.at(4))
			MOVL(influence.at(0), joint.As32())
			CMPQ(joint, count)
			JAE(LabelRef("done"))
			SHLQ(U8(6), joint)
			for i, half := range sum {
				VADDPS(mul(weight, Mem{Base: joints, Index: joint, Scale: 1, Disp: 32 * i}), half, half)
			}
		})
		x, y := halves(sum[0])
		z, w := halves(sum[1])
		r := transform(x, y, z, w, [3]vec{splat(XMM(), src.at(0)), splat(XMM(), src.at(4)), splat(XMM(), src.at(8))})
		VMOVLPS(r, dst.at(0))
		VEXTRACTPS(U8(2), r, dst.at(8))
	})
	Label("done")
	done := length("src")
	SUBQ(left, done)
	Store(done, ReturnIndex(0))
	finish()
}

func halves(v vec) (low, high vec) {
	low, high = XMM(), XMM()
	VMOVAPS(v.AsX(), low)
	VEXTRACTF128(U8(1), v, high)
	return low, high
}

func cross(a, b vec) vec {
	return swizzle(sub(mul(a, swizzle(b, "yzxw")), mul(swizzle(a, "yzxw"), b)), "yzxw")
}

// dot returns the dot product of the first three lanes, in all four.
func dot(a, b vec) vec {
	p := mul(a, b)
	return add(add(lane(p, 0), lane(p, 1)), lane(p, 2))
}

func compare(a vec, predicate uint8, b vec) vec {
	r := like(a)
	VCMPPS(U8(predicate), b, a, r)
	return r
}

func skinBounds() {
	kernel("skinBounds", "func(bounds *[2]Vec4, boxes []Box, joints []Mat4)")
	bounds := Mem{Base: Load(Param("bounds"), GP64())}
	box, joint := walk("boxes", boxSize), walk("joints", mat4Size)
	low, high := load(XMM(), bounds), load(XMM(), bounds.Offset(16))
	loop("next", length("boxes"), 1, []cursor{box, joint}, func() {
		VUCOMISS(box.at(12), splat(XMM(), box.at(0)))
		JA(LabelRef("empty"))
		var least, most [3]vec
		for axis := range 3 {
			column := load(XMM(), joint.at(16*axis))
			a, b := mul(column, splat(XMM(), box.at(4*axis))), mul(column, splat(XMM(), box.at(12+4*axis)))
			least[axis], most[axis] = apply(VMINPS, a, b), apply(VMAXPS, a, b)
		}
		VMINPS(low, add(add(add(least[0], least[1]), least[2]), joint.at(48)), low)
		VMAXPS(high, add(add(add(most[0], most[1]), most[2]), joint.at(48)), high)
		Label("empty")
	})
	VMOVUPS(low, bounds)
	VMOVUPS(high, bounds.Offset(16))
	finish()
}
