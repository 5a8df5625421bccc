package main

import (
	_ "embed"
	"fmt"
	"maps"
	"strings"
)

// releasedText is the record of the release's code. Nothing writes it: a new release replaces it with api.txt.
//
//go:embed released.txt
var releasedText string

// extensible lists the released structs that may gain fields after those that they had. They
// mirror a file format that goes on growing, and their documentation asks for keyed literals.
var extensible = []string{"gltf.Material", "gltf.Node", "gltf.Primitive"}

// checkRelease returns an error that lists whatever would break a program written against the release.
func checkRelease(released, current record) error {
	released = maps.Clone(released)
	for _, name := range extensible {
		order := name + literal
		if strings.HasPrefix(current[order], released[order]+", ") {
			delete(released, order)
		}
	}
	broken := breaks(released, current)
	if len(broken) == 0 {
		return nil
	}
	return fmt.Errorf("the API differs from the release's:\n%s%s", strings.Join(broken, ""), breakVerdict)
}
