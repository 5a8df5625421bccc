// Package demo is what the weft program does with a character: pose one, or run a
// walking crowd and draw it.
//
// A character is a prefab as [gltf.Bake] makes it. Package figure has the built-in
// one, and package raster draws.
package demo
