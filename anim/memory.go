package anim

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/geom"
)

// A memo caches what the system knows of a character's last pose, so that it can skip one whose
// inputs have not changed. A chunk's version cannot tell that, since it does not say which row was
// written. A character without a memo is posed at the next update.
type memo struct {
	written coverage // the channels that its clips animate
	extent  extent   // of written

	// These are as of the last pose.
	rest    digest // the targets' rest pose
	targets digest // that, and their entities
	binding digest // those, and the clips and masks in use
	inputs  digest // all that the pose depends on

	runs []run // only a cache
}

func (m *memo) retarget(targets []Target) {
	var rest, entities digest
	for i := range targets {
		rest = rest.add(uint64(digest(0).addTRS(&targets[i].Rest)))
		entities = entities.add(uint64(targets[i].Entity))
	}
	if all := entities.add(uint64(rest)); all != m.targets {
		m.rest = rest
		m.targets = all
		m.runs = m.runs[:0]
	}
}

// memory holds the memos, and joins snapshots.
type memory struct {
	memos ecs.EntityMap[*memo]
	saved []savedMemo // a copy that nothing has changed since, if any
}

// A savedMemo is a memo without the fields that can be recomputed.
type savedMemo struct {
	entity                         ecs.Entity
	written                        coverage
	rest, targets, binding, inputs digest
}

// memoOf returns the memo of e, which it makes if need be.
func (m *memory) memoOf(e ecs.Entity) *memo {
	if known := m.memos.Get(e); known != nil {
		return *known
	}
	fresh := new(memo)
	*m.memos.Put(e) = fresh
	return fresh
}

// prune drops the memos of destroyed entities, once they may outnumber the living ones.
func (m *memory) prune(living int, alive func(ecs.Entity) bool) {
	if m.memos.Len() <= 2*living+64 {
		return
	}
	for e := range m.memos.All() {
		if !alive(e) {
			m.memos.Delete(e)
		}
	}
}

// save returns the memos by ascending entity.
func (m *memory) save() []savedMemo {
	if m.saved != nil {
		return m.saved
	}
	size := 0
	for _, memo := range m.memos.All() {
		size += len((*memo).written)
	}
	m.saved = make([]savedMemo, 0, m.memos.Len())
	written := make(coverage, 0, size)
	for e, known := range m.memos.All() {
		memo, start := *known, len(written)
		written = append(written, memo.written...)
		m.saved = append(m.saved, savedMemo{e, slices.Clip(written[start:]), memo.rest, memo.targets, memo.binding, memo.inputs})
	}
	return m.saved
}

func (m *memory) restore(saved []savedMemo) {
	for e := range m.memos.All() {
		if _, kept := slices.BinarySearchFunc(saved, e, func(s savedMemo, e ecs.Entity) int { return cmp.Compare(s.entity, e) }); !kept {
			m.memos.Delete(e)
		}
	}
	for _, s := range saved {
		to := m.memoOf(s.entity)
		if !slices.Equal(to.written, s.written) {
			to.written = append(to.written[:0], s.written...)
			to.extent = s.written.extent()
		}
		to.rest = s.rest
		to.targets = s.targets
		to.binding = s.binding
		to.inputs = s.inputs
		to.runs = to.runs[:0]
	}
	m.saved = saved
}

// A digest is a hash, for detecting changes. It is the same on every platform.
type digest uint64

func (d digest) add(x uint64) digest {
	hi, lo := bits.Mul64(uint64(d)^x^0x2545f4914f6cdd1d, 0x9e3779b97f4a7c15)
	return digest(hi ^ lo)
}

func (d digest) addFloats(a, b float32) digest {
	return d.add(uint64(math.Float32bits(a))<<32 | uint64(math.Float32bits(b)))
}

func (d digest) addBlob(h blob.Hash) digest { return d.add(binary.LittleEndian.Uint64(h[:])) }

func (d digest) addTRS(t *geom.TRS) digest {
	p, q, s := t.Translation, t.Rotation, t.Scale
	return d.addFloats(p.X, p.Y).addFloats(p.Z, q.X).addFloats(q.Y, q.Z).addFloats(q.W, s.X).addFloats(s.Y, s.Z)
}

// digest returns a memo's binding and inputs for the character as it is.
func (c *character) digest() (binding, inputs digest) {
	p := c.player
	binding = c.memo.targets.addBlob(p.Clip.Hash()).addBlob(p.from.Clip.Hash())
	inputs = inputs.add(math.Float64bits(p.Time)).add(math.Float64bits(p.fade))
	if p.Fading() {
		inputs = inputs.add(math.Float64bits(p.from.Time)).add(math.Float64bits(p.faded))
	}
	for i := range c.tracks {
		if t := &c.tracks[i]; t.weight() > 0 {
			binding = binding.addBlob(t.Clip.Hash()).addBlob(t.Mask.Hash())
			inputs = inputs.add(math.Float64bits(t.Time)).addFloats(t.Weight, 0).addBlob(t.Reference.Hash())
			inputs = inputs.add(uint64(t.Layer) | uint64(t.Sync)<<8 | bit(t.Additive)<<16)
		} else if t.isSynced() { // it may set the time of the others
			inputs = inputs.add(math.Float64bits(t.Time))
		}
	}
	if r := c.root; r != nil {
		inputs = inputs.add(uint64(r.target)<<2 | bit(r.Vertical)<<1 | bit(r.Turning))
	}
	return binding, inputs.add(uint64(binding))
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
