package anim

import (
	"github.com/weft/weft/blob"
	"github.com/weft/weft/internal/engine/sidecar"
)

// A mark records which channels of a character's targets hold animated values, and so must return
// to rest when no clip animates them any longer. It is the sidecar of the [Target] buffer, so it
// outlasts a Player that is replaced and, unlike a memo, goes with copies and into scenes.
//
// Scenes store it by the names of its fields.
type mark struct {
	Clips    [2]blob.Ref[Clip] // the player's, at the last pose
	Coverage string            // of that pose, if tracks had a part in it
	Valid    bool              // false from when the buffer is added until the first pose
}

// RequiredComponents makes the world keep a hidden record, beside the buffer, of which channels
// are animated. That is no component: hashes ignore it, and it needs no name in a scene's types.
func (Target) RequiredComponents() []any { return []any{mark{}} }

// Infer implements [sidecar.Value]. A player knows the clips of the last pose, unless it has been replaced since.
func (m *mark) Infer(row sidecar.Row) {
	m.Valid = true
	if p := sidecar.Get[Player](row); p != nil {
		m.Clips = p.applied
	}
}

// addMark includes the channels that a mark records.
func (c coverage) addMark(m *mark) {
	for _, clip := range m.Clips {
		c.add(clip, nil)
	}
	for i := range min(len(c), len(m.Coverage)) {
		c[i] |= paths(m.Coverage[i])
	}
}

// markCoverage returns what the character's mark must have as its Coverage.
func (c *character) markCoverage() coverage {
	for i := range c.tracks {
		if c.tracks[i].weight() > 0 {
			return c.memo.written
		}
	}
	return nil
}

// isMarked reports whether the mark describes the character's present clips.
func (c *character) isMarked() bool {
	for i, clip := range c.player.clips() {
		if clip.Hash() != c.mark.Clips[i].Hash() {
			return false
		}
	}
	return c.mark.Valid && c.mark.Coverage == string(c.markCoverage())
}

// updateMarks runs after the characters are posed. It writes only the marks that differ, so that snapshots can share the rest.
func (p *play) updateMarks() {
	for i := range p.characters {
		c := &p.characters[i]
		if c.checksMark && !c.isMarked() {
			m := p.Marks.Ref(c.entity)
			*m = mark{Clips: c.player.clips(), Coverage: string(c.markCoverage()), Valid: true}
		}
	}
}
