// Package geom provides float32 vectors, quaternions, matrices and boxes, and
// kernels that work on whole slices of them.
//
// Space is right-handed and angles are in radians. Matrices are column-major and
// multiply column vectors, so they are laid out as glTF, WebGL and mgl32 expect.
//
// # The same bits everywhere
//
// Every function gives the same result on every platform, the payload of a NaN
// aside. Go may fuse a*b+c into one instruction that rounds once, and does so on
// arm64 and with GOAMD64=v3; an explicit conversion, float32(a*b)+c, forbids it.
// All products here are converted, even those that are only returned, because the
// compiler also fuses across inlined calls. For the same reason [Sin], [Cos],
// [Acos] and [Atan2] stand in for their namesakes in package math.
package geom
