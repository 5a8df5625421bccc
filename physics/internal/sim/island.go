package sim

import (
	"slices"

	"github.com/weft/weft/jobs"
	"github.com/weft/weft/physics/internal/cache"
	"github.com/weft/weft/physics/internal/rigid"
	"github.com/weft/weft/physics/internal/solver"
)

// An island is the dynamic bodies that contacts and joints connect; other bodies
// connect nothing. Small islands are solved many to a batch, each batch by one
// worker within its own cache. A large one is a batch by itself, for all workers.
const (
	minBatch, maxBatch = 48, 384 // bodies
	largeIsland        = 256
)

// islands divides the bodies that are awake into islands and batches. A body's "seat" is its
// position in the list of those bodies.
type islands struct {
	all     []island
	batches []batch
	large   []int32 // batches
	small   []int32

	seats    []int32 // by body; valid only if it is awake
	seated   []seat
	number   []int32      // by seat: the island, or nowhere if it is kinematic
	local    []int32      // by seat: the index in the solver's batch
	from     []rigid.Pose // by seat: the pose as the step began
	jointOf  []int32      // the joints that hold something awake
	arriving []int32      // the seats of the large batch that has just been solved
	touching []int32      // the pairs that have contacts

	jointing jointing

	// Positions in the lists above, by batch.
	bodies, joints, pairs, drives buckets
}

// A jointing caches the islands that the joints alone would make, which seldom change from step to step.
type jointing struct {
	current bool    // false once a joint, or the motion of a body, has changed
	awake   []int32 // the bodies for which it was found
	sets    sets
	seats   []int32 // beside jointOf: that of a dynamic body that each holds
}

// A seat is what the serial stages need of a body, without the cost of fetching it.
type seat struct {
	id       uint64
	mass     float32
	split    split
	dynamic  bool
	restless bool // whether it has to stay awake after the step
}

type island struct {
	size                     int
	mass, lightest, heaviest float32
	jointed                  bool
	burden                   float32 // see [World.burden]
	split                    split
	batch                    int32
	restless                 bool // whether any of its bodies is not ready to sleep
	sleepers                 *sleepingIsland
	pairs, contacts          int // how many it stores when it falls asleep
}

// of returns the island of the dynamic body in a seat.
func (is *islands) of(seat int32) *island { return &is.all[is.number[seat]] }

type batch struct {
	size  int
	parts uint8
}

func (w *World) solve() {
	w.connect()
	w.numberIslands()
	w.burden()
	w.formBatches()
	is := &w.islands
	for _, b := range is.large {
		w.solveBatch(&w.workers[0], int(b), w.pool)
		is.arriving = is.bodies.of(int(b))
		w.run((*World).arriveLarge, len(is.arriving), 64)
	}
	w.run((*World).solveSmall, len(is.small), 1)
	for k := range is.seated {
		if !is.seated[k].dynamic {
			w.arriveKinematic(int32(k))
		}
	}
}

// connect lists the constraints, each with the seat of a dynamic body that it
// holds, and joins the sets of their bodies.
func (w *World) connect() {
	is := &w.islands
	n := len(w.awake)
	is.seats, is.seated, is.from = resize(is.seats, int(w.BodySlots())), resize(is.seated, n), resize(is.from, n)
	w.run((*World).seat, n, 512)
	if !is.jointing.current || !slices.Equal(is.jointing.awake, w.awake) {
		w.connectJoints()
	}
	w.sets = append(w.sets[:0], is.jointing.sets...)
	is.joints.keys = append(is.joints.keys[:0], is.jointing.seats...)

	is.touching = is.touching[:0]
	is.pairs.keys = is.pairs.keys[:0]
	w.stats.Contacts = 0
	for i := range w.pairs.Pairs {
		p := &w.pairs.Pairs[i]
		if p.count == 0 {
			continue
		}
		a, b := &w.places[p.a], &w.places[p.b]
		if a.motion != Dynamic {
			a, b = b, a
		}
		if b.motion == Dynamic {
			w.sets.join(is.seats[a.body], is.seats[b.body])
		}
		is.touching = append(is.touching, int32(i))
		is.pairs.keys = append(is.pairs.keys, is.seats[a.body])
		w.stats.Contacts += int(p.count)
	}
}

func (w *World) connectJoints() {
	is, j := &w.islands, &w.islands.jointing
	j.current = true
	j.awake = append(j.awake[:0], w.awake...)
	j.sets.reset(len(w.awake))
	is.jointOf = is.jointOf[:0]
	j.seats = j.seats[:0]
	for k, body := range w.awake {
		if !w.isDynamic(body) {
			continue
		}
		for _, i := range w.graph.of(body) {
			// Each is listed once: by its second body, if that is dynamic.
			a, b := w.graph.endsOf(i)
			if b != body && w.isDynamic(b) || !w.graph.holds[i] {
				continue
			}
			if a != body && w.isDynamic(a) {
				j.sets.join(int32(k), is.seats[a])
			}
			is.jointOf = append(is.jointOf, i)
			j.seats = append(j.seats, int32(k))
		}
	}
}

func (w *World) seat(_ *worker, lo, hi int) {
	is := &w.islands
	for k := lo; k < hi; k++ {
		b := w.Body(w.awake[k])
		is.seats[w.awake[k]] = int32(k)
		is.seated[k] = seat{id: b.Def.ID, mass: b.Def.Mass, split: b.split, dynamic: b.dynamic()}
	}
}

func (w *World) numberIslands() {
	is := &w.islands
	is.all = is.all[:0]
	is.number = resize(is.number, len(w.awake))
	for k := range is.seated {
		b := &is.seated[k]
		switch root := w.sets.root(int32(k)); { // which comes before its members
		case !b.dynamic:
			is.number[k] = nowhere
			continue
		case root == int32(k):
			is.number[k] = int32(len(is.all))
			is.all = append(is.all, island{lightest: b.mass})
		default:
			is.number[k] = is.number[root]
		}
		at := &is.all[is.number[k]]
		at.size, at.mass = at.size+1, at.mass+b.mass
		if b.split.parts > at.split.parts {
			at.split = b.split
		}
		if b.mass < at.lightest {
			at.lightest = b.mass
		}
		if b.mass > at.heaviest {
			at.heaviest = b.mass
		}
	}
	w.stats.Islands = len(is.all)
}

func (w *World) formBatches() {
	is := &w.islands
	is.batches, is.large, is.small = is.batches[:0], is.large[:0], is.small[:0]
	full := maxBatch
	if workers := w.pool.Workers(); workers > 1 {
		full = min(max(len(w.awake)/(4*workers), minBatch), maxBatch)
	}
	var filling [maxParts + 1]int32 // by parts: a batch that has room, plus one
	for i := range is.all {
		at := &is.all[i]
		next := int32(len(is.batches))
		switch {
		case at.size >= largeIsland && 2*at.size*w.pool.Workers() > len(w.awake):
			at.batch = next
			is.large = append(is.large, next)
		case filling[at.split.parts] == 0 || is.batches[filling[at.split.parts]-1].size >= full:
			at.batch = next
			is.small = append(is.small, next)
			filling[at.split.parts] = next + 1
		default:
			at.batch = filling[at.split.parts] - 1
		}
		if at.batch == next {
			is.batches = append(is.batches, batch{parts: at.split.parts})
		}
		is.batches[at.batch].size += at.size
	}

	is.bodies.keys, is.local = resize(is.bodies.keys, len(w.awake)), resize(is.local, len(w.awake))
	for k, number := range is.number {
		is.bodies.keys[k] = nowhere
		if number != nowhere {
			is.bodies.keys[k] = is.all[number].batch
		}
	}
	is.bodies.sort(len(is.batches))
	is.drives.keys = is.drives.keys[:0]
	for _, d := range w.drives {
		is.drives.keys = append(is.drives.keys, is.seats[d.body])
	}
	for _, list := range [...]*buckets{&is.joints, &is.pairs, &is.drives} {
		for i, seat := range list.keys {
			list.keys[i] = is.bodies.keys[seat]
		}
		list.sort(len(is.batches))
	}
}

func (w *World) solveSmall(wk *worker, lo, hi int) {
	for _, b := range w.islands.small[lo:hi] {
		w.solveBatch(wk, int(b), nil)
		seats := w.islands.bodies.of(int(b))
		for k, seat := range seats { // while they are in the cache
			if k+ahead/2 < len(seats) {
				w.expectPlace(w.awake[seats[k+ahead/2]])
			}
			w.arrive(wk, seat)
		}
	}
}

func (w *World) arriveLarge(wk *worker, lo, hi int) {
	for _, seat := range w.islands.arriving[lo:hi] {
		w.arrive(wk, seat)
	}
}

func (w *World) solveBatch(wk *worker, number int, pool *jobs.Pool) {
	is, s := &w.islands, &wk.batch
	wk.restrained = wk.restrained[:0]
	s.Reset(w.dt, w.settings.Substeps, int(is.batches[number].parts))
	seats, joints := is.bodies.of(number), is.joints.of(number)
	for k, seat := range seats {
		if k+ahead < len(seats) {
			cache.Prefetch(w.Body(w.awake[seats[k+ahead]]))
		}
		b := w.bodies.edit(w.awake[seat])
		b.Gravity, b.split = w.settings.Gravity.Scale(b.Def.GravityScale), is.of(seat).split
		is.local[seat], is.from[seat] = s.AddBody(&b.Body), b.Pose
	}
	for k, i := range joints {
		if k+ahead < len(joints) {
			cache.Prefetch(w.Joint(is.jointOf[joints[k+ahead]]))
		}
		j := w.joints.edit(is.jointOf[i])
		if j.steered {
			j.steered = false
			w.wakeEnds(j.Def.A, j.Def.B) // which are awake, and this batch's
		}
		s.AddJoint(w.jointEnd(s, j.Def.A), w.jointEnd(s, j.Def.B), &j.Def.Joint, &j.forces)
	}
	for _, i := range is.pairs.of(number) {
		p := &w.pairs.Pairs[is.touching[i]]
		a, b := &w.places[p.a], &w.places[p.b]
		contacts := w.pairs.contactsOf(p)
		for k := range contacts {
			c := &contacts[k]
			s.AddContact(w.contactEnd(wk, a, p, c), w.contactEnd(wk, b, p, c), c)
			if b.motion != Dynamic {
				a.sink(c)
			}
		}
	}
	for _, i := range is.drives.of(number) {
		d := &w.drives[i]
		s.AddDrive(is.local[is.seats[d.body]], &d.Drive)
	}
	s.Step(pool)
}

func (w *World) jointEnd(s *solver.Batch, body int32) int32 {
	switch {
	case body == NoBody:
		return solver.Ground
	case w.isDynamic(body):
		return w.islands.local[w.islands.seats[body]]
	}
	return s.AddBody(&w.Body(body).Body)
}

// contactEnd returns the solver's body for one end of a pair's contact.
func (w *World) contactEnd(wk *worker, end *place, p *pair, c *solver.Contact) int32 {
	switch {
	case end.motion == Dynamic:
		return w.islands.local[w.islands.seats[end.body]]
	case !end.active:
		return solver.Ground // which will do for any that stands still
	case end.passive:
		wk.restrained = append(wk.restrained, w.restrained(p, c))
		return wk.batch.AddBody(&wk.restrained[len(wk.restrained)-1])
	}
	return wk.batch.AddBody(&w.Body(end.body).Body)
}

// sink notes how deep a contact with the ground is.
func (p *place) sink(c *solver.Contact) {
	for i := range c.Count {
		if depth := -c.Points[i].Gap; depth > p.depth {
			p.depth = depth
		}
	}
}
