package anim

import "github.com/weft/weft/blob"

// WeightsOf lets the tests' model of blending read a mask.
func WeightsOf(m *Mask) blob.Array[float32] { return m.weights }
