package ecs

import (
	"github.com/weft/weft/internal/engine/entity"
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
	running   bool
	current   Streams // while the job is running
}

func (r *Rand) bind(b *binder) {
	b.rands++
	r.source = &randSource{scheduler: b.core.Scheduler, job: b.job, field: b.rands}
	b.job.Dice = append(b.job.Dice, r.source)
}

func (s *randSource) Open() {
	s.current = s.derive()
	s.running = true
}

func (s *randSource) Close(bool) { s.running = false }

// For returns an entity's stream for this run. Asking again starts the same
// stream again. For numbers that belong to no entity, pass zero.
func (r Rand) For(e Entity) *Random { return &Random{r.source.seed(e)} }

func (s *randSource) seed(e Entity) uint64 {
	if s != nil && s.running && !entity.IsPlaceholder(e) {
		return s.current.seed(e)
	}
	streams := s.streams("Rand.For")
	s.scheduler.Store.Guard.RefusePlaceholder("Rand.For", e)
	return streams.seed(e)
}

func (s *randSource) streams(op string) Streams {
	if s == nil {
		query.Unbound(op)
	}
	if s.running {
		return s.current
	}
	return s.derive()
}

func (s *randSource) derive() Streams {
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
func (r Rand) Streams() Streams { return r.source.streams("Rand.Streams") }

// For returns an entity's stream: the one that [Rand.For] returns in that run.
func (s Streams) For(e Entity) *Random {
	if entity.IsPlaceholder(e) {
		panic("ecs: Streams.For with a placeholder: it is not an entity yet; draw its numbers from the entity that creates it")
	}
	return &Random{s.seed(e)}
}

func (s Streams) seed(e Entity) uint64 { return scramble(s.key ^ uint64(e)) }
