package geom

import "fmt"

// Kernel names the hand-written kernels in use: "avx2" or "go".
func Kernel() string {
	if useAVX2 {
		return "avx2"
	}
	return "go"
}

// AddScaled32 adds src[i]*k to each dst[i]. It works directly on columns of the
// caller's own types, which must have the same number of components.
func AddScaled32[D, S Vector32](dst []D, src []S, k float32) {
	d, s := view[float32](dst), view[float32](src)
	sameLen("AddScaled32", len(dst), len(src))
	sameWidth("AddScaled32", len(d), len(s))
	if useAVX2 {
		addScaled32AVX2(d, s, k)
		return
	}
	addScaledGo(d, s, k)
}

// AddScaled64 is [AddScaled32] for vectors of float64.
func AddScaled64[D, S Vector64](dst []D, src []S, k float64) {
	d, s := view[float64](dst), view[float64](src)
	sameLen("AddScaled64", len(dst), len(src))
	sameWidth("AddScaled64", len(d), len(s))
	if useAVX2 {
		addScaled64AVX2(d, s, k)
		return
	}
	addScaledGo(d, s, k)
}

// Lerp sets each dst[i] to a[i] + (b[i]-a[i])*t.
func Lerp[V Vector32](dst, a, b []V, t float32) {
	sameLen("Lerp", len(dst), len(a))
	sameLen("Lerp", len(dst), len(b))
	switch to, first, second := view[float32](dst), view[float32](a), view[float32](b); {
	case len(dst) == 0:
	case &dst[0] == &a[0]:
		lerpFirstVec(to, second, t)
	case &dst[0] == &b[0]:
		lerpSecondVec(first, to, t)
	default:
		lerpVec(to, first, second, t)
	}
}

// slerpMost is how many rotations slerpAVX2 has room for.
const slerpMost = 128

// Slerp sets each dst[i] to the blend of the rotations a[i] and b[i] at t in [0, 1].
// It agrees with [Quat.Slerp] to within 1e-6 and needs no trigonometry. It is fastest
// when the length is a multiple of 8.
func Slerp(dst, a, b []Quat, t float32) {
	sameLen("Slerp", len(dst), len(a))
	sameLen("Slerp", len(dst), len(b))
	if !useAVX2 {
		slerpGo(dst, a, b, t)
		return
	}
	n := len(dst) &^ 7
	for lo := 0; lo < n; lo += slerpMost {
		hi := min(lo+slerpMost, n)
		slerpAVX2(dst[lo:hi], a[lo:hi], b[lo:hi], t)
	}
	if n < len(dst) {
		var restA, restB [8]Quat
		copy(restA[:], a[n:])
		copy(restB[:], b[n:])
		slerpAVX2(restA[:], restA[:], restB[:], t)
		copy(dst[n:], restA[:])
	}
}

// Compose sets each dst[i] to the matrix of src[i].
func Compose[M Matrix, T Transform](dst []M, src []T) {
	sameLen("Compose", len(dst), len(src))
	composeAllVec(view[Mat4](dst), view[TRS](src))
}

// Mul sets each dst[i] to a[i] × b[i].
func Mul[D, A, B Matrix](dst []D, a []A, b []B) {
	sameLen("Mul", len(dst), len(a))
	sameLen("Mul", len(dst), len(b))
	if useAVX2 {
		mulAVX2(view[Mat4](dst), view[Mat4](a), view[Mat4](b))
		return
	}
	mulGo(view[Mat4](dst), view[Mat4](a), view[Mat4](b))
}

// Invert sets each dst[i] to the inverse of src[i], or to the identity if it has none.
func Invert[M Matrix](dst []Mat4, src []M) {
	sameLen("Invert", len(dst), len(src))
	invertAllVec(dst, view[Mat4](src))
}

// A Link is one node of a hierarchy, for [Propagate]. No field may be nil.
type Link struct {
	World  *Mat4
	Parent *Mat4
	Local  *TRS
}

// Propagate sets each link's World to Parent × Local. It goes in order, so a link's
// Parent may be the World of an earlier one. It is fastest if that is several links back.
func Propagate(links []Link) {
	if useAVX2 {
		propagateAVX2(links)
		return
	}
	propagateGo(links)
}

// An Influence is the share that one joint has in moving a vertex.
type Influence struct {
	Joint  uint32
	Weight float32
}

// SkinMatrices sets each dst[i] to toMesh × (bones[i] × inverseBind[i]).
func SkinMatrices[M Matrix](dst []Mat4, toMesh *Mat4, bones []M, inverseBind []Mat4) {
	sameLen("SkinMatrices", len(dst), len(bones))
	sameLen("SkinMatrices", len(dst), len(inverseBind))
	if useAVX2 {
		skinMatricesAVX2(dst, toMesh, view[Mat4](bones), inverseBind)
		return
	}
	skinMatricesGo(dst, toMesh, view[Mat4](bones), inverseBind)
}

// SkinPoints moves each point of src by the weighted sum of its joints' matrices.
// Every point has the same number of influences, at least one, stored point by point.
// SkinPoints panics if one names a joint that is not there.
func SkinPoints(dst, src []Vec3, influences []Influence, joints []Mat4) {
	per := influencesPerVertex("SkinPoints", dst, src, influences)
	if useAVX2 {
		checkSkinned("SkinPoints", skinPointsAVX2(dst, src, influences, per, joints), len(dst), len(joints))
		return
	}
	checkSkinned("SkinPoints", skinPointsGo(dst, src, influences, per, joints), len(dst), len(joints))
}

// SkinNormals is [SkinPoints] for normals, which it turns as [Mat4.MulNormal] does.
func SkinNormals(dst, src []Vec3, influences []Influence, joints []Mat4) {
	per := influencesPerVertex("SkinNormals", dst, src, influences)
	if useAVX2 {
		checkSkinned("SkinNormals", skinNormalsAVX2(dst, src, influences, per, joints), len(dst), len(joints))
		return
	}
	checkSkinned("SkinNormals", skinNormalsGo(dst, src, influences, per, joints), len(dst), len(joints))
}

// SkinBounds returns the box around every boxes[i] transformed by joints[i]. If each
// box holds the points that its joint influences, the result holds the skinned mesh,
// up to rounding.
func SkinBounds(boxes []Box, joints []Mat4) Box {
	sameLen("SkinBounds", len(boxes), len(joints))
	empty := EmptyBox()
	bounds := [2]Vec4{empty.Min.Vec4(0), empty.Max.Vec4(0)}
	if useAVX2 {
		skinBoundsAVX2(&bounds, boxes, joints)
	} else {
		skinBoundsGo(&bounds, boxes, joints)
	}
	return Box{bounds[0].Vec3(), bounds[1].Vec3()}
}

func sameLen(kernel string, a, b int) {
	if a != b {
		panicLen(kernel, a, b)
	}
}

//go:noinline
func panicLen(kernel string, a, b int) {
	panic(fmt.Sprintf("geom: %s on slices of %d and %d elements: give them one length", kernel, a, b))
}

func sameWidth(kernel string, a, b int) {
	if a != b {
		panic("geom: " + kernel + " on vectors of different sizes: use types with as many components")
	}
}

func influencesPerVertex(kernel string, dst, src []Vec3, influences []Influence) int {
	sameLen(kernel, len(dst), len(src))
	if len(src) == 0 {
		return 1
	}
	if len(influences) == 0 || len(influences)%len(src) != 0 {
		panic(fmt.Sprintf("geom: %s with %d influences for %d vertices: give each vertex the same number, at least one",
			kernel, len(influences), len(src)))
	}
	return len(influences) / len(src)
}

func checkSkinned(kernel string, done, vertices, joints int) {
	if done < vertices {
		panic(fmt.Sprintf("geom: %s: vertex %d names a joint beyond the %d given: pass the matrices of the mesh's own skin",
			kernel, done, joints))
	}
}
