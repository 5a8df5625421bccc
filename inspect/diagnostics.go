package inspect

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/misuse"
	"github.com/weft/weft/internal/engine/view"
)

// A Level says how much is recorded. No level changes what a world computes.
type Level int

// The levels.
const (
	// Off records nothing.
	Off Level = iota
	// Timing records when and where each job runs, and gives jobs pprof labels
	// and runtime/trace regions. It allocates nothing from frame to frame.
	Timing
	// Full also records who writes what and from which line, what wakes each
	// change filter, and every structural change. It takes a stack trace and two
	// checksums for each chunk written, so frames slow down.
	Full
)

var levelNames = []string{"off", "timing", "full"}

// String returns "off", "timing" or "full".
func (l Level) String() string {
	if l < Off || l > Full {
		return fmt.Sprintf("Level(%d)", int(l))
	}
	return levelNames[l]
}

// MarshalText returns what String does.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads what MarshalText writes.
func (l *Level) UnmarshalText(text []byte) error {
	i := slices.Index(levelNames, string(text))
	if i < 0 {
		return fmt.Errorf(`inspect: %q is not a level; want "off", "timing" or "full"`, text)
	}
	*l = Level(i)
	return nil
}

// Diagnostics is what has been recorded of one world. Like the world, it is not
// for concurrent use: call its methods between updates. What they return is a
// copy, and is never nil for being empty.
type Diagnostics struct {
	world *view.World
	level Level
	// jobs has a record for each job that is scheduled, or was when the
	// world's roster was last seen.
	jobs   map[view.Job]*job
	roster view.Version
	lastID int

	timeline timeline
	tracer   *tracer
	meters   map[view.Observer]*meter

	declarations declarations

	gate     *gate    // nil unless there is a handler
	failures failures // likewise empty
}

// Watch sets how much is recorded of a world from now on, and returns the
// record. Call it between updates, as often as you like: until the level is Off,
// it returns the same value. A world that is not watched pays nothing.
func Watch(w *ecs.World, level Level) *Diagnostics {
	if level < Off || level > Full {
		panic(misuse.New("inspect.Watch", "%v is not a level; pass inspect.Off, inspect.Timing or inspect.Full", level))
	}
	d := attached(w, "inspect.Watch")
	d.setLevel(level)
	return d
}

func attached(w *ecs.World, op string) *Diagnostics {
	world := view.Of(w)
	world.Between(op)
	if p, ok := world.Attached().(probe); ok {
		return p.Diagnostics
	}
	d := &Diagnostics{world: world, jobs: map[view.Job]*job{}, tracer: newTracer(world), meters: map[view.Observer]*meter{}}
	d.declarations.lines = map[reflect.Type]string{}
	runtime.Callers(1, d.declarations.watcher[:])
	return d
}

func (d *Diagnostics) setLevel(level Level) {
	var probes view.Probes
	if level > Off || d.gate != nil {
		probes.Probe = probe{d}
	}
	if level > Off {
		d.timeline.prepare(d.world.Workers())
		probes.Help = d.timeline.help
	}
	if level == Full {
		probes.Tracer = d.tracer
	}
	d.level = level
	d.world.Attach(probes)
	d.meterObservers()
}

// Reset forgets what has been recorded, as after warming up.
func (d *Diagnostics) Reset() {
	d.ready("Reset")
	d.timeline.reset()
	d.tracer.clearLedger()
	for _, m := range d.meters {
		m.counts = Observer{}
	}
	for _, j := range d.jobs {
		j.totals = totals{}
	}
}

// ready panics if the world is in mid-update.
func (d *Diagnostics) ready(op string) {
	if d.world.Updating() {
		panic(misuse.New("Diagnostics."+op+" inside an update", "call it between two calls of Update"))
	}
	d.forgetRemovedJobs()
}
