package ecs

import (
	"math/bits"

	"github.com/weft/weft/internal/engine/entity"
	"github.com/weft/weft/internal/engine/misuse"
	"github.com/weft/weft/internal/engine/query"
	"github.com/weft/weft/internal/engine/schedule"
)

// Rand is a field that gives a job random numbers which depend on the world's
// seed, the job, the field, the tick and the entity, and on how often the job has
// already run in that tick. Workers, order and snapshots make no difference.
type Rand struct{ source *randSource }

type randSource struct {
	scheduler *schedule.Scheduler
	job       *schedule.Job
	field     uint64
}

func (r *Rand) bind(b *binder) {
	b.rands++
	b.job.Random = true
	r.source = &randSource{b.core.Scheduler, b.job, b.rands}
}

// For returns an entity's stream for this run. Asking again starts the same
// stream again. For numbers that belong to no entity, pass zero.
func (r Rand) For(e Entity) *Random { return &Random{r.source.key(e)} }

func (s *randSource) key(e Entity) uint64 {
	if s == nil {
		query.Unbound("Rand.For")
	}
	s.scheduler.Store.Guard.RefusePlaceholder("Rand.For", e)
	return s.streams().seed(e)
}

func (s *randSource) streams() Streams {
	key, rolls := s.scheduler.Seed, &s.job.Rolls
	for _, part := range [...]uint64{rolls.Key, s.field | rolls.Repeat<<32, s.scheduler.Present().Tick} {
		key = scramble(key+golden) ^ part
	}
	return Streams{scramble(key + golden)}
}

// Streams is a [Rand] for one run of its job, as a plain value that a loop for
// cmd/weftvec can take.
type Streams struct{ key uint64 }

// Streams returns the streams of the present run.
func (r Rand) Streams() Streams {
	if r.source == nil {
		query.Unbound("Rand.Streams")
	}
	return r.source.streams()
}

// For returns the stream that [Rand.For] does in that run.
func (s Streams) For(e Entity) *Random {
	if entity.IsPlaceholder(e) {
		panic("ecs: Streams.For with a placeholder: it is not an entity yet; draw its numbers from the entity that creates it")
	}
	return &Random{s.seed(e)}
}

func (s Streams) seed(e Entity) uint64 { return scramble(s.key ^ uint64(e)) }

// A Random is a stream of pseudo-random numbers (SplitMix64), the same on every
// platform. It is a source for package math/rand/v2.
type Random struct{ state uint64 }

// NewRandom returns the stream with the given seed.
func NewRandom(seed uint64) *Random { return &Random{seed} }

const golden = 0x9e3779b97f4a7c15

func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Uint64 returns the next 64 bits.
func (r *Random) Uint64() uint64 {
	r.state += golden
	return scramble(r.state)
}

// Float64 returns a number from 0 up to, but not including, 1.
func (r *Random) Float64() float64 { return float64(r.Uint64()>>11) / (1 << 53) }

// Float32 is like Float64.
func (r *Random) Float32() float32 { return float32(r.Uint64()>>40) / (1 << 24) }

// IntN returns a number from 0 up to, but not including, n.
func (r *Random) IntN(n int) int {
	if n <= 0 {
		panic(misuse.New("Random.IntN", "there is no number from 0 up to %d; pass a positive bound", n))
	}
	i, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(i)
}
