package anim

import (
	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
)

// A character is the components of one entity that plays clips.
type character struct {
	entity  ecs.Entity
	player  *Player // or nil
	tracks  []Track
	targets []Target
	mark    *mark // to be read only
	root    *root // or nil
	memo    *memo

	retargeted bool // the targets may not be those of the memo
	checksMark bool // the mark may be out of date
}

func (c *character) isMoving() bool { return c.player.isMoving() || anyTrackMoving(c.tracks) }

func anyTrackMoving(tracks []Track) bool {
	for i := range tracks {
		if tracks[i].isMoving() {
			return true
		}
	}
	return false
}

// A poser is one worker's scratch space for playing characters.
type poser struct {
	mixer
	writer

	covered   coverage
	intervals []interval // of the tracks
	events    []Event
	noPlayer  Player
	builder   blob.Builder // of frozen poses

	_ [64]byte // keeps two workers off one cache line
}

// play advances a character, and poses it if time or the game has changed its pose.
func (s *poser) play(c *character, dt float64) {
	if c.player == nil {
		c.player = &s.noPlayer
	}
	if c.retargeted || c.memo.targets == 0 {
		c.memo.retarget(c.targets)
	}
	if (dt == 0 || !c.isMoving()) && c.isPosed() {
		return
	}
	s.targets = c.targets
	s.restDigest = c.memo.rest
	s.root = c.root
	if c.player.isInterrupted() {
		s.freeze(c.player)
	}
	s.advance(c, dt)
	s.write(c)
}

// isPosed reports whether the character is as it was when it was last posed.
func (c *character) isPosed() bool {
	_, inputs := c.digest()
	return inputs == c.memo.inputs && c.isApplied() && !c.player.isInterrupted()
}

// write samples and blends the character's clips, and sets its targets.
func (s *poser) write(c *character) {
	p, m := c.player, c.memo
	binding, inputs := c.digest()
	covered, extent := m.written, m.extent
	rebind := binding != m.binding || len(m.written) != len(c.targets) || !c.isApplied()
	if rebind {
		covered = s.rebind(c)
		extent = covered.extent()
	}
	m.binding, m.inputs = binding, inputs

	s.prepare(covered, extent, c.reach())
	s.openSpans(c.targets, int(max(extent[Translation], extent[Rotation], extent[Scale])), &m.runs)
	if !rebind && len(s.morphs) == 0 && !p.Fading() && len(c.tracks) == 0 && c.root == nil {
		s.writeClip(&p.Playback, &s.buffers)
		return
	}
	s.copy(&s.pose, s.rest())
	s.posePlayer(p)
	s.poseTracks(c.tracks)
	s.writePose(&s.pose, covered, extent)
	for _, morph := range s.morphs {
		s.world.writeWeights(c.targets[morph.target].Entity, morph.in(&s.pose))
	}
}

// reach returns how many targets a pose needs for sampling the character's clips.
func (c *character) reach() int {
	reach := c.player.reach()
	for i := range c.tracks {
		reach = max(reach, reachOf(c.tracks[i].Clip), reachOf(c.tracks[i].Reference))
	}
	return reach
}

// advance advances the playbacks, and collects their events and their root motion.
func (s *poser) advance(c *character, dt float64) {
	p := c.player
	intervals := p.advance(dt)
	if p.Fading() && hasCues(p.from.Clip) {
		s.events = appendEvents(s.events, Event{Entity: c.entity, Clip: p.from.Clip, Track: -1, Weight: 1 - p.share()}, intervals[1])
	}
	if hasCues(p.Clip) {
		s.events = appendEvents(s.events, Event{Entity: c.entity, Clip: p.Clip, Track: -1, Weight: p.share()}, intervals[0])
	}
	if len(c.tracks) > 0 {
		s.intervals = resize(s.intervals, len(c.tracks))
		advanceTracks(c.tracks, s.intervals, dt)
	}
	for i := range c.tracks {
		if t := &c.tracks[i]; hasCues(t.shown()) {
			s.events = appendEvents(s.events, Event{Entity: c.entity, Clip: t.Clip, Track: int32(i), Weight: t.Weight}, s.intervals[i])
		}
	}
	if r := c.root; r != nil {
		m := r.ofTracks(r.ofPlayer(p, intervals), c.tracks, s.intervals)
		r.Step, r.Turn = m.step, m.turn
	}
}

// isApplied reports whether the components record their present clips as those of the last pose.
func (c *character) isApplied() bool {
	for i := range c.tracks {
		if t := &c.tracks[i]; t.applied != t.shown() {
			return false
		}
	}
	return c.player.applied == c.player.clips() && (!c.checksMark || c.isMarked())
}

// rebind records which channels the character's clips now animate. It returns those together with
// the channels of earlier clips, which are written once more to reset them to the rest pose.
func (s *poser) rebind(c *character) coverage {
	p, m := c.player, c.memo
	all := s.blank()
	if c.mark.Valid {
		all.addMark(c.mark)
	} else { // the buffer of targets may have been removed and added again
		copy(all, m.written)
	}
	all.addStored(c.mark.Received)
	m.written = resize(m.written, len(all))
	clear(m.written)
	for i, clip := range p.clips() {
		m.written.add(clip, nil)
		if p.applied[i] != clip {
			all.add(p.applied[i], nil)
		}
	}
	p.applied = p.clips()
	for i := range c.tracks {
		t := &c.tracks[i]
		m.written.add(t.shown(), &t.Mask)
		if t.applied != t.shown() {
			all.add(t.applied, &t.Mask)
		}
		t.applied = t.shown()
	}
	for i, paths := range m.written {
		all[i] |= paths
	}
	m.extent = m.written.extent()
	c.checksMark = true
	return all
}

// blank returns an empty coverage of the targets, which is good until the next call.
func (s *poser) blank() coverage {
	s.covered = resize(s.covered, len(s.targets))
	clear(s.covered)
	return s.covered
}

// prepare sizes the poses for the covered channels, and for clips of the given reach.
func (s *poser) prepare(covered coverage, e extent, reach int) {
	s.translations = paddedVectors(int(e[Translation]))
	s.rotations = padded(int(e[Rotation]))
	s.scales = paddedVectors(int(e[Scale]))
	s.reach = padded(max(reach, len(s.targets))) + quatPadding
	s.grow(s.reach)
	s.morphs = s.morphs[:0]
	s.restWeights = s.restWeights[:0]
	for i, paths := range covered[:e[Weights]] {
		if !paths.has(Weights) {
			continue
		}
		start := len(s.restWeights)
		s.restWeights = s.world.appendRestWeights(s.restWeights, s.targets[i].Entity)
		if len(s.restWeights) > start {
			s.morphs = append(s.morphs, morph{i, start, len(s.restWeights)})
		}
	}
}
