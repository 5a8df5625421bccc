package anim

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sort"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
)

// A Cue is a moment in a clip, such as a footfall. Playing past it sends an [Event].
type Cue struct {
	Time float32 // in seconds, from 0 to the clip's duration
	ID   uint32  // what it means to the game
}

// An Event says that a clip has been played past a [Cue]. Jobs get it through an [ecs.Receive].
//
// A cue sends one in the update that reaches it, each time round and in either direction;
// one at the very start, in the update that leaves it. Seeking sends none, and nor does a
// track without weight. The events of an update are in the order of the entities' rows,
// then by Track, and then as the cues were passed.
type Event struct {
	Entity ecs.Entity     // that plays the clip
	Clip   blob.Ref[Clip] // that has the cue
	Cue    Cue            // that has been passed
	Track  int32          // the index of the [Track], or -1 for the [Player]
	Weight float32        // the track's, or the clip's share of a player's cross-fade
}

// WithCues returns a copy of the clip that has these cues, in place of any that it had.
// Cues at one time keep their order.
func WithCues(clip blob.Ref[Clip], cues ...Cue) (blob.Ref[Clip], error) {
	if clip.IsZero() {
		return clip, errors.New("anim: WithCues of the zero clip; make one with NewClip")
	}
	root, name := *clip.Get(), blob.Text(clip, clip.Get().Name)
	for i, c := range cues {
		if !(c.Time >= 0 && c.Time <= root.Duration) {
			return blob.Ref[Clip]{}, fmt.Errorf("anim: clip %q: cue %d is at %v s; put it between 0 and the clip's duration, %v s", name, i, c.Time, root.Duration)
		}
	}
	var b blob.Builder
	var strips []strip
	for _, s := range stripsOf(clip) {
		if !s.hasCues() {
			strips = append(strips, strip{
				s.interpolation, copyArray(&b, clip, s.times),
				copyArray(&b, clip, s.rotated), copyArray(&b, clip, s.translated), copyArray(&b, clip, s.scaled),
				copyArray(&b, clip, s.quats), copyArray(&b, clip, s.vectors),
			})
		}
	}
	if len(cues) > 0 {
		strips = append(strips, newCueStrip(&b, cues))
	}
	root.Name = blob.NewString(&b, name)
	root.strips = blob.NewArray(&b, strips)
	return blob.Build(&b, root)
}

func copyArray[E any](to *blob.Builder, from blob.Ref[Clip], a blob.Array[E]) blob.Array[E] {
	return blob.NewArray(to, blob.Slice(from, a))
}

// A cueStrip is a clip's cues in order. It is stored as the last strip, whose rotated has the ids.
type cueStrip struct {
	times []float32
	ids   []uint32
}

func (s *strip) hasCues() bool { return s.interpolation == cueFlag }

func hasCues(clip blob.Ref[Clip]) bool {
	strips := stripsOf(clip)
	return len(strips) > 0 && strips[len(strips)-1].hasCues()
}

// cuesOf needs a clip that has some.
func cuesOf(clip blob.Ref[Clip]) cueStrip {
	strips := stripsOf(clip)
	s := &strips[len(strips)-1]
	return cueStrip{blob.Slice(clip, s.times), blob.Slice(clip, s.rotated)}
}

func newCueStrip(b *blob.Builder, cues []Cue) strip {
	var s cueStrip
	for _, c := range slices.SortedStableFunc(slices.Values(cues), func(a, b Cue) int { return cmp.Compare(a.Time, b.Time) }) {
		s.times = append(s.times, c.Time)
		s.ids = append(s.ids, c.ID)
	}
	return strip{interpolation: cueFlag, times: blob.NewArray(b, s.times), rotated: blob.NewArray(b, s.ids)}
}

func (s *strip) validateCues(r blob.Ref[Clip]) error {
	times := blob.Slice(r, s.times)
	if s.rotated.Len() != len(times) || times[0] < 0 || times[len(times)-1] > r.Get().Duration {
		return errors.New("its cues lack ids, or lie outside the clip")
	}
	return nil
}

// passed yields the cues between two times, in the order of going from one to the other.
// That includes to, and includes from only if it is where a pass through the clip starts.
func (s cueStrip) passed(from, to, duration float64) iter.Seq[Cue] {
	return func(yield func(Cue) bool) {
		before := func(t float64) int {
			return sort.Search(len(s.times), func(i int) bool { return float64(s.times[i]) >= t })
		}
		upTo := func(t float64) int {
			return sort.Search(len(s.times), func(i int) bool { return float64(s.times[i]) > t })
		}
		var first, end, step int
		switch {
		case from < to && from == 0:
			first, end, step = 0, upTo(to), 1
		case from < to:
			first, end, step = upTo(from), upTo(to), 1
		case from > to && from == duration:
			first, end, step = len(s.times)-1, before(to)-1, -1
		case from > to:
			first, end, step = before(from)-1, before(to)-1, -1
		}
		for i := first; i != end && yield(Cue{s.times[i], s.ids[i]}); {
			i += step
		}
	}
}

// appendEvents appends a copy of e for each cue that its clip, which has some, passes in the interval.
func appendEvents(events []Event, e Event, played interval) []Event {
	cues, duration := cuesOf(e.Clip), durationOf(e.Clip)
	for from, to := range played.segments(duration) {
		for e.Cue = range cues.passed(from, to, duration) {
			events = append(events, e)
		}
	}
	return events
}
