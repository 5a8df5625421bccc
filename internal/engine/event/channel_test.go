package event_test

import (
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/weft/weft/internal/engine/event"
	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/store"
)

// A feed is a channel whose events are their own positions.
type feed struct {
	*event.Channel
	writer *event.Writer
}

func newFeed() feed {
	c := event.NewChannel(layout.Of(reflect.TypeFor[uint64]()))
	return feed{c, c.NewWriter(new(store.Guard), new(query.Owner), 0)}
}

func (f feed) send(n int) {
	for range n {
		position := f.Sent()
		*mem.As[uint64](f.writer.Main().Next()) = position
	}
}

type reader struct {
	*event.Reader
	away, presents bool
}

func (f feed) reader(presents bool) *reader {
	r := &reader{presents: presents}
	r.Reader = f.NewReader(func(int) bool { return !r.away }, &r.presents)
	return r
}

// take consumes the events, which must be consecutive, and returns the first, their number and that of the missed.
func (r *reader) take(t *testing.T) [3]int {
	t.Helper()
	first, n := r.Unread()
	got := [3]int{0, n, r.Missed()}
	for i, position := range mem.Slice[uint64](first, n) {
		got[0] = int(*mem.As[uint64](first))
		if int(position) != got[0]+i {
			t.Fatalf("event %d from %d is %d", i, got[0], position)
		}
	}
	r.Consume()
	return got
}

func (r *reader) expect(t *testing.T, first, n, missed int) {
	t.Helper()
	if got, want := r.take(t), [3]int{first, n, missed}; got != want {
		t.Errorf("first, count and missed are %v, want %v", got, want)
	}
}

func TestAReaderGetsOrMissesEachEventOnce(t *testing.T) {
	r, f := rand.New(rand.NewPCG(1, 1)), newFeed()
	readers := []*reader{f.reader(false), f.reader(false), f.reader(true)}
	next, wasAway := make([]int, len(readers)), make([]bool, len(readers))
	for step := range 3000 {
		switch i := r.IntN(len(readers)); r.IntN(6) {
		case 0:
			f.send(r.IntN(4) + 40_000*(r.IntN(60)/59)) // now and then enough to park
		case 1:
			readers[i].away = r.IntN(3) == 0
		case 2:
			f.Trim()
			for k, reader := range readers {
				wasAway[k] = wasAway[k] || reader.away
			}
			if f.Held() > int(f.Sent())-slices.Min(next) {
				t.Fatalf("step %d: it holds events that all have read", step)
			}
		default:
			got := readers[i].take(t)
			if next[i]+got[1]+got[2] != int(f.Sent()) || got[1] > 0 && got[0] != next[i]+got[2] || got[2] > 0 && !wasAway[i] {
				t.Fatalf("step %d: from %d of %d, first, count and missed are %v", step, next[i], f.Sent(), got)
			}
			next[i], wasAway[i] = int(f.Sent()), false
		}
	}
}

// simulate returns all that the simulating readers get in a random history, with restores.
func simulate(t *testing.T, seed uint64, watched bool) (log [][3]int) {
	r, f := rand.New(rand.NewPCG(seed, 1)), newFeed()
	readers, watcher, snap := []*reader{f.reader(false)}, f.reader(true), f.Save()
	watcher.away = !watched
	for step := range 200 {
		switch reader := readers[r.IntN(len(readers))]; r.IntN(12) {
		case 0:
			readers = append(readers, f.reader(false))
		case 1:
			snap = f.Save()
		case 2:
			f.Restore(snap)
		case 3, 4:
			reader.away = !reader.away
		case 5, 6:
			f.Trim()
		case 7, 8:
			f.send(2)
		default:
			log = append(log, reader.take(t))
		}
		if step%50 == 0 {
			watcher.take(t)
		}
	}
	return log
}

func TestWhatAPresenterHoldsReachesNoSimulatingReader(t *testing.T) {
	for seed := range uint64(200) {
		if !slices.Equal(simulate(t, seed, true), simulate(t, seed, false)) {
			t.Fatalf("seed %d: a presenter has changed what others read", seed)
		}
	}
}

func TestRestoreTakesReadersBackButAPresenterOnlyToTheEnd(t *testing.T) {
	f := newFeed()
	slow, presenter := f.reader(false), f.reader(true)
	f.send(2)
	slow.take(t)
	f.send(3)
	f.Trim()
	snap := f.Save()
	f.send(4)
	slow.take(t)
	presenter.take(t)
	f.Trim()
	newcomer := f.reader(false)
	f.Restore(snap)
	f.send(1)
	slow.expect(t, 2, 4, 0)
	newcomer.expect(t, 2, 4, 0)
	presenter.expect(t, 5, 1, 0)
	f.Reset()
	f.send(1)
	slow.expect(t, 0, 1, 0)
	presenter.expect(t, 0, 1, 0)
}

func TestAReaderThatHasBeenDroppedHoldsNothing(t *testing.T) {
	f := newFeed()
	f.reader(true)
	f.send(5)
	runtime.GC()
	f.Trim()
	if f.Held() != 0 {
		t.Errorf("%d events are held", f.Held())
	}
}

func TestARunSeesNoneOfItsOwnEventsAndAFailedOneSendsNone(t *testing.T) {
	f := newFeed()
	r := f.reader(false)
	f.send(1)
	for _, completed := range []bool{true, false} {
		first := int(f.Sent()) - 1
		r.Open()
		f.writer.Open()
		f.send(1)
		r.expect(t, first, 1, 0)
		f.writer.Close(completed)
		r.Close(completed)
	}
	r.expect(t, 0, 0, 0)
}
