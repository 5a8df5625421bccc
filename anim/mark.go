package anim

import (
	"slices"

	"github.com/weft/weft/ecs"
)

// A mark says what one target holds of a character's clips. A buffer of them is a memo's
// coverage as a component, so it goes where the memo cannot: into scenes, and to copies.
//
// The system adds it to each entity that has a buffer of [Track]. One with only a [Player] gets
// none, since the hash of such a world must stay what it is.
type mark struct {
	ecs.Element `ecs:"inline=32"`
	Paths       paths
}

// isRecorded reports whether the marks agree with the memo, or need not.
func (c *character) isRecorded() bool {
	return !c.keepsMarks || slices.EqualFunc(c.marks, c.memo.written, func(m mark, p paths) bool { return m.Paths == p })
}

// record brings the marks of the characters up to date.
func (p *play) record() {
	for i := range p.characters {
		c := &p.characters[i]
		if !c.checksMarks || c.isRecorded() {
			continue
		}
		p.marks = resize(p.marks, len(c.memo.written))
		for target, paths := range c.memo.written {
			p.marks[target].Paths = paths
		}
		if buffer, ok := p.Marks.Ref(c.entity); ok {
			buffer.Resize(len(p.marks))
			copy(buffer.Slice(), p.marks)
		} else {
			ecs.SetBuffer(p.Cmd, c.entity, p.marks...)
		}
	}
}
