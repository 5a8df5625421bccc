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
//
// # Kernels
//
// The functions that take slices are kernels. Each has a portable version and one
// for AVX2, chosen at run time, which do the same operations in the same order.
// [Kernel] names the one in use. [Lerp], [Compose] and [Invert] are compiled by
// cmd/weftvec, and use AVX-512 and NEON too. The build tag purego turns assembly off.
// Kernels never allocate, and panic if their slices differ in length. An output may
// be the very same slice as an input, but must not otherwise overlap one.
package geom

//go:generate go run -C internal/avx2 . -out ../../kernel_amd64.s -stubs ../../kernel_amd64.go -pkg geom
