package store_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/weft/weft/internal/engine/store"
)

func TestATrackerListsExactlyWhoHasLostTheType(t *testing.T) {
	const score = 3
	eachModel(t, 4, func(t *testing.T, m *model) {
		tr := m.types[score].Track(new(true), true)
		snap, saved := save(t, m.Store, nil), map[Entity]row{}
		for step := range 50 {
			before := maps.Clone(m.rows)
			switch step % 20 {
			case 10:
				snap, saved = save(t, m.Store, snap), before
			case 19:
				m.restore(snap, saved)
			default:
				m.step()
			}
			var want []Entity
			for e, r := range before {
				if r[score].added != m.rows[e][score].added && r[score].has {
					want = append(want, e)
				}
			}
			slices.Sort(want)
			if got := slices.Sorted(slices.Values(tr.Removed())); !slices.Equal(got, want) {
				t.Fatalf("step %d: %d removals, want %d", step, len(got), len(want))
			}
			tr.Advance(m.Now())
		}
	})
}

func TestAdvanceKeepsLaterRemovalsAndRestoreBringsBackEarlierOnes(t *testing.T) {
	s := newStore()
	score := typeOf[Score](s)
	tr, entities := score.Track(new(false), true), create(s, s.Toggle(s.Root, score), 4)
	var versions []store.Version
	for _, e := range entities[:3] {
		s.Take()
		destroy(s, e)
		versions = append(versions, s.Now())
	}
	saved := tr.Save()
	for i, v := range versions {
		tr.Advance(v)
		if !slices.Equal(tr.Removed(), entities[i+1:3]) {
			t.Errorf("after %d it lists %v", i+1, tr.Removed())
		}
	}
	tr.Restore(saved)
	tr.Detach()
	destroy(s, entities[3])
	if !slices.Equal(tr.Removed(), entities[:3]) {
		t.Errorf("restored and detached, it lists %v", tr.Removed())
	}
}
