// Command avx2 generates the AVX2 kernels of package geom. Run it with go generate.
//
// Each kernel does the operations of its twin in geom/portable.go in the same order, so
// that both round alike. The helpers here return a fresh register for each result, which
// lets the arithmetic read as expressions, in the usual operand order.
package main

import (
	"fmt"
	"go/token"
	"go/types"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	declare("Vec3", "Vec4", "Quat", "Mat4", "TRS", "Box", "Link", "Influence")
	ConstraintExpr("!purego")
	addScaled32()
	addScaled64()
	slerp()
	mulMatrices()
	propagate()
	skinMatrices()
	skinPoints()
	skinNormals()
	skinBounds()
	Generate()
}

// Sizes of geom's types, in bytes.
const (
	vec3Size      = 12
	quatSize      = 16
	trsSize       = 40
	mat4Size      = 64
	boxSize       = 24
	linkSize      = 24
	influenceSize = 8
)

// vec is an XMM or a YMM register.
type vec = reg.VecVirtual

// declare lets signatures mention geom's types. They do so only behind slices and pointers,
// so names are enough; loading the package would fail whenever its generated files are stale.
func declare(names ...string) {
	for _, name := range names {
		object := types.NewTypeName(token.NoPos, nil, name, nil)
		types.NewNamed(object, types.NewStruct(nil, nil), nil)
		types.Universe.Insert(object)
	}
}

func kernel(name, signature string) {
	TEXT(name+"AVX2", 0, signature)
	Pragma("noescape")
}

func finish() {
	VZEROUPPER()
	RET()
}

// A cursor walks along a slice argument.
type cursor struct {
	reg.Register
	stride int
}

func walk(param string, stride int) cursor { return cursor{Load(Param(param).Base(), GP64()), stride} }

func (c cursor) at(offset int) Mem { return Mem{Base: c.Register, Disp: offset} }

func length(param string) reg.Register { return Load(Param(param).Len(), GP64()) }

// loop runs body while at least step elements are left, and moves the cursors past them.
func loop(name string, left reg.Register, step int, cursors []cursor, body func()) {
	JMP(LabelRef(name + "_test"))
	Label(name)
	body()
	for _, c := range cursors {
		ADDQ(U32(step*c.stride), c.Register)
	}
	SUBQ(U8(step), left)
	Label(name + "_test")
	CMPQ(left, U8(step))
	JGE(LabelRef(name))
}

// like returns a new register as wide as v.
func like(v vec) vec {
	if v.Size() == 32 {
		return YMM()
	}
	return XMM()
}

func apply(instruction func(...Op), a vec, b Op) vec {
	r := like(a)
	instruction(b, a, r)
	return r
}

func add(a vec, b Op) vec { return apply(VADDPS, a, b) }
func sub(a vec, b Op) vec { return apply(VSUBPS, a, b) }
func mul(a vec, b Op) vec { return apply(VMULPS, a, b) }
func div(a vec, b Op) vec { return apply(VDIVPS, a, b) }
func and(a vec, b Op) vec { return apply(VANDPS, a, b) }
func xor(a vec, b Op) vec { return apply(VXORPS, a, b) }

func sqrt(a vec) vec {
	r := like(a)
	VSQRTPS(a, r)
	return r
}

func zero(r vec) vec {
	VXORPS(r, r, r)
	return r
}

func load(r vec, m Mem) vec {
	VMOVUPS(m, r)
	return r
}

// splat fills r with one float32.
func splat(r vec, from Op) vec {
	VBROADCASTSS(from, r)
	return r
}

// twice loads four floats into both halves of a register.
func twice(m Mem) vec {
	r := YMM()
	VBROADCASTF128(m, r)
	return r
}

// pair loads four floats from an offset in each of two places, into the halves of a register.
func pair(low, high Mem, offset int) vec {
	r := YMM()
	VMOVUPS(low.Offset(offset), r.AsX())
	VINSERTF128(U8(1), high.Offset(offset), r, r)
	return r
}

// swizzle rearranges each group of four lanes as a shader would: swizzle(v, "yzxw").
func swizzle(v vec, order string) vec {
	var control uint8
	for i, lane := range order {
		control |= map[rune]uint8{'x': 0, 'y': 1, 'z': 2, 'w': 3}[lane] << (2 * i)
	}
	r := like(v)
	VPERMILPS(U8(control), v, r)
	return r
}

// lane fills each group of four lanes with its i'th.
func lane(v vec, i int) vec { return swizzle(v, []string{"xxxx", "yyyy", "zzzz", "wwww"}[i]) }

var constants = map[[8]float32]Mem{}

// table returns the address of eight constant lanes.
func table(lanes [8]float32) Mem {
	m, ok := constants[lanes]
	if !ok {
		m = GLOBL(fmt.Sprint("lanes", len(constants)), RODATA|NOPTR)
		for i, x := range lanes {
			DATA(4*i, F32(x))
		}
		constants[lanes] = m
	}
	return m
}

// constant returns the address of eight copies of x.
func constant(x float32) Mem { return table([8]float32{x, x, x, x, x, x, x, x}) }

// signBits returns a register with only the sign bit of each lane set.
func signBits(r vec) vec {
	VPCMPEQD(r, r, r)
	VPSLLD(U8(31), r, r)
	return r
}
