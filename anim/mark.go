package anim

import (
	"slices"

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
	Received string            // the further channels that a server has animated, until the next pose
}

// RequiredComponents makes the world keep a hidden record, beside the buffer, of which channels
// are animated. That is no component: it cannot be added, hashes ignore it, and it needs no name
// in a scene's types. A program has no reason to call this method.
func (Target) RequiredComponents() []any { return []any{mark{}} }

// Infer implements [sidecar.Value]. A player knows the clips of the last pose, unless it has been replaced since.
func (m *mark) Infer(row sidecar.Row) {
	m.Valid = true
	if p := sidecar.Get[Player](row); p != nil {
		m.Clips = p.applied
	}
}

// Receive implements [sidecar.Value]. A server sends its pose along with its players and tracks,
// which know the clips of that pose unless they have been replaced since.
func (m *mark) Receive(row sidecar.Row) (changed bool) {
	var scratch [2][256]paths
	targets := len(sidecar.Elements[Target](row))
	sent, own := coverage(resize(scratch[0][:], targets)), coverage(resize(scratch[1][:], targets))
	if !sent.addApplied(sidecar.Get[Player](row), sidecar.Elements[Track](row)) {
		sent.addStored(m.Received)
	}
	own.addMark(m)
	for i := range sent {
		sent[i] &^= own[i]
	}
	if !slices.ContainsFunc(sent, func(p paths) bool { return p != 0 }) {
		sent = nil
	}
	if m.Received == string(sent) {
		return false
	}
	m.Received = string(sent)
	return true
}

// addApplied includes the channels that a player, which may be nil, and some tracks record
// as those of the last pose. It reports whether that record is complete.
func (c coverage) addApplied(p *Player, tracks []Track) (complete bool) {
	complete = p != nil || len(tracks) > 0
	if p != nil {
		for _, clip := range p.applied {
			c.add(clip, nil)
		}
		complete = p.applied == p.clips()
	}
	for i := range tracks {
		t := &tracks[i]
		c.add(t.applied, &t.Mask)
		complete = complete && t.applied == t.shown()
	}
	return complete
}

// addMark includes the channels of the last pose that a mark records.
func (c coverage) addMark(m *mark) {
	for _, clip := range m.Clips {
		c.add(clip, nil)
	}
	c.addStored(m.Coverage)
}

// addStored includes a coverage that is kept as a string.
func (c coverage) addStored(stored string) {
	for i := range min(len(c), len(stored)) {
		c[i] |= paths(stored[i])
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
	return c.mark.Valid && c.mark.Received == "" && c.mark.Coverage == string(c.markCoverage())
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
