package geom

import "unsafe"

// Vector32 is any type that [AddScaled32] can treat as a run of float32.
type Vector32 interface {
	~float32 | vector[float32] | ~struct{ Vec2 } | ~struct{ Vec3 } | ~struct{ Vec4 }
}

// Vector64 is any type that [AddScaled64] can treat as a run of float64.
type Vector64 interface {
	~float64 | vector[float64]
}

type vector[F float32 | float64] interface {
	~[2]F | ~[3]F | ~[4]F |
		~struct{ X, Y F } | ~struct{ X, Y, Z F } | ~struct{ X, Y, Z, W F } |
		~struct{ DX, DY F } | ~struct{ DX, DY, DZ F }
}

// Matrix is a [Mat4], or a component that embeds one and nothing else.
type Matrix interface{ Mat4 | ~struct{ Mat4 } }

// Transform is a [TRS], or a component that embeds one and nothing else.
type Transform interface{ TRS | ~struct{ TRS } }

// view returns the memory of s as a slice of E.
//
// It is sound because every caller's constraint proves, at compile time, that a T is
// a whole number of Es with no padding and no pointers.
func view[E, T any](s []T) []E {
	var e E
	var t T
	return unsafe.Slice((*E)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(t)/unsafe.Sizeof(e)))
}
