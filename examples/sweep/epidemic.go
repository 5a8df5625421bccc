package main

import (
	"math"

	"github.com/weft/weft/ecs"
)

const (
	firstCases = 20
	sickDays   = 5.0 // on average
)

// A person has one of these tags, or neither once immune.
type (
	Susceptible struct{}
	Sick        struct{}
)

// Disease is the resource that the sweep varies.
type Disease struct {
	R0 float64 // how many one case infects when nobody is immune
}

// Outbreak is the resource in which a run's results gather.
type Outbreak struct {
	People, Cases int
	Sick, Peak    int
}

type patients struct {
	ecs.Query
	_ ecs.With[Sick]
}

// Infect exposes everyone to an equal share of the sick.
type Infect struct {
	ecs.Query
	_        ecs.With[Susceptible]
	Disease  ecs.ReadRes[Disease]
	Outbreak ecs.WriteRes[Outbreak]
	Rand     ecs.Rand
	Cmd      ecs.Commands
}

func (j *Infect) Update() {
	outbreak := j.Outbreak.Get()
	contacts := j.Disease.Get().R0 / sickDays * float64(outbreak.Sick) / float64(outbreak.People)
	risk := -math.Expm1(-contacts)
	for c, rows := range j.Rows() {
		for _, e := range rows.In(c) {
			if j.Rand.For(e).Float64() < risk {
				ecs.Remove[Susceptible](j.Cmd, e)
				ecs.Add(j.Cmd, e, Sick{})
				outbreak.Cases++
			}
		}
	}
}

// Recover gives each of the sick the same chance every day.
type Recover struct {
	ecs.Query
	_    ecs.With[Sick]
	Rand ecs.Rand
	Cmd  ecs.Commands
}

func (j *Recover) Update() {
	for c, rows := range j.Rows() {
		for _, e := range rows.In(c) {
			if j.Rand.For(e).Float64() < 1/sickDays {
				ecs.Remove[Sick](j.Cmd, e)
			}
		}
	}
}

// Census counts the sick at the end of a day.
type Census struct {
	Patients patients
	Outbreak ecs.WriteRes[Outbreak]
}

func (j *Census) Update() {
	outbreak := j.Outbreak.Get()
	outbreak.Sick = j.Patients.Count()
	outbreak.Peak = max(outbreak.Peak, outbreak.Sick)
}

// newTown returns a world with one worker: the sweep is parallel across worlds, not inside them.
func newTown() *ecs.World {
	w := ecs.NewWorld(ecs.Workers(1))
	w.AddSystem("spread", &Infect{}, &Recover{})
	w.AddSync() // so that the census sees today's commands
	w.AddSystem("census", &Census{})
	return w
}

// begin starts a run in a world that may have been used for another.
func begin(w *ecs.World, people int, t trial) {
	w.Reset(t.seed)
	*ecs.Resource[Disease](w) = t.disease
	*ecs.Resource[Outbreak](w) = Outbreak{People: people, Cases: firstCases, Sick: firstCases, Peak: firstCases}
	w.SpawnN(firstCases, Sick{})
	w.SpawnN(people-firstCases, Susceptible{})
}
