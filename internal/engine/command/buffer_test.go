package command_test

import (
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/ecs/ecstest"
	"github.com/weft/weft/internal/engine/command"
	"github.com/weft/weft/internal/engine/edit"
	"github.com/weft/weft/internal/engine/mem"
	"github.com/weft/weft/internal/engine/misuse"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/world"
)

// A ledger is an entity whose wounds show the order in which commands were played.
type ledger struct {
	*ecs.World
	core   *world.Core
	entity ecs.Entity
}

func newLedger(t *testing.T) ledger {
	w := ecstest.NewWorld(t, ecs.Workers(1))
	return ledger{w, world.Of(w).Core(), w.Spawn()}
}

// record appends a number, after some commands that do nothing but take room.
func (l ledger) record(lane *command.Lane, number, padding int) {
	types := &l.core.Store.Types
	lane.PushEach(command.Remove, lane.Stream(types.Of(reflect.TypeFor[Health]())), 0, slices.Repeat([]ecs.Entity{l.entity}, padding))
	arg := edit.Arg{Type: types.Of(reflect.TypeFor[Wound]()), Data: mem.Of(&Wound{Depth: number}), Len: 1}
	lane.PushSame(command.Append, lane.Stage(arg), 1, l.entity)
}

// expect plays a buffer, which must append the first n numbers in order.
func (l ledger) expect(t *testing.T, b *command.Buffer, n int) {
	t.Helper()
	ecs.SetBuffer[Wound](l.World, l.entity)
	if err := l.core.Play(b); err != nil {
		t.Fatal(err)
	}
	got := ecs.Elements[Wound](l.World, l.entity)
	for i := range max(n, len(got)) {
		if len(got) != n || got[i].Depth != i || b.Len() > 0 {
			t.Fatalf("played %v of %d, and left %d", got, n, b.Len())
		}
	}
}

func refused(f func()) (ok bool) {
	defer func() { _, ok = recover().(*misuse.Error) }()
	f()
	return false
}

// burst returns a padding that now and then makes a lane large enough to be parked.
func burst(r *rand.Rand) int { return mem.Small / 7 * (r.IntN(20) / 19) }

func TestSegmentsPlayInTheOrderOfChunksThoughLanesAreParked(t *testing.T) {
	const chunks = 6
	l, r := newLedger(t), rand.New(rand.NewPCG(1, 1))
	l.SpawnN(chunks*256, Armour{})
	q := query.New(l.core.Store, &query.Owner{}, "armoured")
	q.Add(query.Term{Type: l.core.Store.Types.Of(reflect.TypeFor[Armour]())})
	b := l.core.NewBuffer(3)
	for round := range 60 {
		q.Refresh()
		q.Number()
		before, after := r.IntN(2), r.IntN(2)
		if before > 0 {
			l.record(b.Main(), 0, burst(r))
		}
		b.Fork(q)
		if !refused(func() { b.Main().Spawn() }) {
			t.Fatalf("round %d: the main lane is open to the workers", round)
		}
		for _, chunk := range r.Perm(chunks) {
			c := q.Matches[0].Enter(chunk)
			c.At.Origin = uint16(r.IntN(3))
			l.record(b.For(c), before+chunk, burst(r))
		}
		b.Join()
		if after > 0 {
			l.record(b.Main(), before+chunks, burst(r))
		}
		l.expect(t, b, before+chunks+after)
		if round%10 == 0 {
			b.Expire()
			runtime.GC()
		}
	}
}

func TestCommandsAndTheirPlaceholdersMoveToTheSpareBuffer(t *testing.T) {
	l, r := newLedger(t), rand.New(rand.NewPCG(2, 2))
	b, spare := l.core.NewBuffer(0), l.core.NewBuffer(0)
	for round := range 100 {
		l.record(b.Main(), 0, burst(r))
		placeholder := b.Main().Spawn()
		l.record(b.Main(), 1, burst(r))
		b.MoveTo(spare)
		if b.Len() > 0 || b.Main().Usable(placeholder) || !spare.Main().Usable(placeholder) {
			t.Fatalf("round %d: something has stayed behind", round)
		}
		l.expect(t, spare, 2)
		if l.Len() != round+2 || spare.Main().Usable(placeholder) {
			t.Fatalf("round %d: there are %d entities, or the placeholder outlives playback", round, l.Len())
		}
	}
}
