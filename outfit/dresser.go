package outfit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/weft/weft/ecs"
)

// maxFaults is how many faults of one update are spelled out.
const maxFaults = 5

// A Dresser is the [ecs.Resource] that holds the system's settings and counts. The settings
// may be changed between updates, and apply to a character when its outfits next change.
type Dresser struct {
	Rule Rule
	// Remember is how many combinations of a body and outfits have their index buffers kept
	// for later updates; at first 256. It has no effect on the results.
	Remember int

	looks looks `scene:"-" checkpoint:"-"`
}

// Stats are totals of the work that hidden surface removal has done.
type Stats struct {
	// Looks counts the combinations of a body and outfits that had to be worked out.
	Looks int64
	// Rays counts the vertices that were tested for them.
	Rays int64
}

// Stats returns the totals so far. It may be called from any goroutine at any time.
func (d *Dresser) Stats() Stats { return Stats{d.looks.solved.Load(), d.looks.rays.Load()} }

// AddSystems adds the system "outfit" to g, which applies each [Request] sent since it last
// ran. It has a sync point on each side. Add it before the physics, transform and skin
// systems, so that what is put on is in its place by the end of the same update.
//
// It sets the world's [Dresser] to its defaults.
func AddSystems(g *ecs.Group) *ecs.System {
	d := ecs.Resource[Dresser](g.World())
	d.Rule, d.Remember = AllCovered, 256
	return g.AddSystem("outfit", &handler{state: &state{Dresser: d, cmd: ecs.NewCommands(g.World())}})
}

// handler is the job that applies the requests.
type handler struct {
	World    *ecs.World
	Requests ecs.Receive[Request]

	*state `ecs:"unchecked"`
}

type state struct {
	*Dresser
	cmd    ecs.Commands
	batch  batch
	faults []error
	more   int // faults beyond maxFaults

	// Scratch.
	pieces []piece
	worn   []Worn
	linked []ecs.Linked
	tailor tailor
}

// Update makes use of the workers while the structure changes, which no ECS job can: the
// ray casts read only blobs and a collision world of their own.
func (h *handler) Update() error {
	requests := h.Requests.All()
	if len(requests) == 0 {
		return nil
	}
	defer h.batch.reset()
	for _, r := range requests {
		h.report(r.Character, h.batch.add(h.World, r))
	}
	for i := range h.batch.changes {
		if c := &h.batch.changes[i]; c.changesLook() {
			h.pieces = appendPieces(h.pieces[:0], h.World, c)
			c.look = h.looks.find(c.rig, h.pieces, h.Rule)
		}
	}
	err := h.restructureWhileCasting()
	for i := range h.batch.changes {
		h.submit(&h.batch.changes[i])
	}
	h.looks.keep(h.Remember)
	return errors.Join(err, h.takeFaults())
}

func (h *handler) restructureWhileCasting() error {
	defer h.looks.start(h.World.Pool(), h.Rule).Wait()
	for i := range h.batch.changes {
		h.record(&h.batch.changes[i])
	}
	err := h.cmd.Playback()
	for i := range h.batch.changes {
		h.attach(&h.batch.changes[i])
	}
	return err
}

// record destroys the instances that go and instantiates those that come.
func (h *handler) record(c *change) {
	if slices.Equal(c.before, c.items) {
		return
	}
	h.worn = h.worn[:0]
	h.linked = append(h.linked[:0], ecs.Elements[ecs.Linked](h.World, c.character)...)
	for _, it := range c.before {
		if !slices.Contains(c.items, it) {
			h.cmd.Destroy(it.Instance)
			h.linked = slices.DeleteFunc(h.linked, func(l ecs.Linked) bool { return l.Entity == it.Instance })
		}
	}
	for _, it := range c.items {
		if it.Instance == 0 {
			it.Instance = h.cmd.Instantiate(it.Outfit)
			h.linked = append(h.linked, ecs.Linked{Entity: it.Instance})
		}
		h.worn = append(h.worn, it.Worn)
	}
	ecs.SetBuffer(h.cmd, c.character, h.worn...)
	ecs.SetBuffer(h.cmd, c.character, h.linked...)
}

// attach runs the commands of the instances that playback has made.
func (h *handler) attach(c *change) {
	h.worn = append(h.worn[:0], ecs.Elements[Worn](h.World, c.character)...)
	if len(h.worn) != len(c.items) { // an observer has destroyed it
		c.look = nil
		return
	}
	for i := range c.items {
		if it := &c.items[i]; it.Instance == 0 {
			it.Instance = h.worn[i].Instance
			h.tailor.run(h.World, c, it)
			if ecs.Has[ecs.Inactive](h.World, c.character) {
				ecs.SetActive(h.World, false, it.Instance)
			}
		}
	}
}

// submit gives a character's meshes their index buffers.
func (h *handler) submit(c *change) {
	if c.look == nil {
		return
	}
	if c.look.err != nil {
		h.report(c.character, fmt.Errorf("nothing is hidden: %w", c.look.err))
	}
	h.pieces = appendPieces(h.pieces[:0], h.World, c)
	for i, p := range h.pieces {
		if old, ok := ecs.Get[Visible](h.World, p.entity); ok && old != c.look.visible[i] {
			ecs.Set(h.World, p.entity, c.look.visible[i])
		}
	}
}

func (h *handler) report(character ecs.Entity, err error) {
	switch {
	case err == nil:
	case len(h.faults) == maxFaults:
		h.more++
	default:
		h.faults = append(h.faults, fmt.Errorf("outfit: character %s: %w", label(h.World, character), err))
	}
}

func (h *handler) takeFaults() error {
	if h.more > 0 {
		h.faults = append(h.faults, fmt.Errorf("outfit: and %d more", h.more))
	}
	err := errors.Join(h.faults...)
	h.faults, h.more = nil, 0
	return err
}
