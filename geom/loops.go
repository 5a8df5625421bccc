package geom

// These are the kernels that cmd/weftvec compiles, for every instruction set.

//go:generate go tool weftvec

func between(a, b, t float32) float32 { return a + float32((b-a)*t) }

//weft:vectorize
func lerp(dst, a, b []float32, t float32) {
	for i := range dst {
		dst[i] = between(a[i], b[i], t)
	}
}

// A twin whose slices overlap does one row at a time, so a blend in place has its own.

//weft:vectorize
func lerpFirst(a, b []float32, t float32) {
	for i := range a {
		a[i] = between(a[i], b[i], t)
	}
}

//weft:vectorize
func lerpSecond(a, b []float32, t float32) {
	for i := range b {
		b[i] = between(a[i], b[i], t)
	}
}

//weft:vectorize
func composeAll(dst []Mat4, src []TRS) {
	for i := range dst {
		compose(&dst[i], &src[i])
	}
}

//weft:vectorize
func invertAll(dst, src []Mat4) {
	for i := range dst {
		dst[i], _ = src[i].Inverse()
	}
}
