package gltf

import (
	"bytes"
	"encoding/json"
)

// Extras is a component on the baked entity of a node that has extras, such as Blender's
// custom properties.
type Extras struct{ JSON string }

// compact returns valid JSON without its white space, in valid UTF-8, or nil for null.
func compact(text json.RawMessage) json.RawMessage {
	var b bytes.Buffer
	if json.Compact(&b, text) != nil || b.String() == "null" {
		return nil
	}
	return bytes.ToValidUTF8(b.Bytes(), []byte("\ufffd"))
}

// leaveOutExtras warns of the extras of something other than a node.
func (d *decoder) leaveOutExtras(text json.RawMessage, where string) {
	text = compact(text)
	if text != nil && string(text) != "{}" {
		d.warnings.add(where, "extras are left out, but for those of nodes")
	}
}

// withExtras adds the node's extras, if it has any, to the components of its entity.
func (n *Node) withExtras(components ...any) []any {
	if len(n.Extras) == 0 {
		return components
	}
	return append(components, Extras{string(n.Extras)})
}
