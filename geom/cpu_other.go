//go:build !amd64 || purego

package geom

const useAVX2 = false

// The calls to these are compiled away, but must still type-check.
var (
	addScaled32AVX2  = addScaledGo[float32]
	addScaled64AVX2  = addScaledGo[float64]
	slerpAVX2        = slerpGo
	mulAVX2          = mulGo
	propagateAVX2    = propagateGo
	skinMatricesAVX2 = skinMatricesGo
	skinPointsAVX2   = skinPointsGo
	skinNormalsAVX2  = skinNormalsGo
	skinBoundsAVX2   = skinBoundsGo
)
