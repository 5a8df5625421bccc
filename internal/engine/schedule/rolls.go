package schedule

// Rolls is what a job contributes to the seeds of its random streams. The seeds also depend on
// the tick, so a job that runs twice in one tick needs a counter to get different numbers.
type Rolls struct {
	// Key follows from the job's names, so that adding a system leaves the others' streams alone.
	Key uint64
	// Repeat is the number of runs in this tick before the one in progress.
	Repeat uint64
	RunCount
}

// RunCount counts a job's runs in one tick of the world.
type RunCount struct{ Tick, Runs uint64 }

// begin counts a run in the given tick of the world.
func (r *Rolls) begin(tick uint64) {
	if r.Tick != tick {
		r.RunCount = RunCount{Tick: tick}
	}
	r.Repeat = r.Runs
	r.Runs++
}

// roll seeds the job's random streams for a run. Each step of a fixed-step group has a tick of its own.
func (j *Job) roll() {
	if sc := j.System.scheduler; !sc.stepping {
		j.Rolls.begin(sc.Clock.Tick)
		if j.System.stepped {
			j.Rolls.Repeat++ // or it would draw the numbers of the step whose number equals the world's tick
		}
	}
	j.openDice()
}

func (j *Job) openDice() {
	for _, d := range j.Dice {
		d.Open()
	}
}

func (j *Job) closeDice() {
	j.Rolls.Repeat = 0
	for _, d := range j.Dice {
		d.Close(true)
	}
}

// Call runs a job that belongs to no system, such as an observer.
func (sc *Scheduler) Call(j *Job, run func()) {
	j.Rolls.begin(sc.Clock.Tick)
	j.openDice()
	defer j.closeDice()
	run()
}
