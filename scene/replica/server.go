package replica

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/scene"
	"github.com/weft/weft/scene/internal/codec"
)

// A Server follows the entities of a world that have any of some components. It only
// watches, so it has no effect on the run. Use it and its views on one goroutine at a time.
type Server struct {
	world  *ecs.World
	kinds  []*kind
	survey *content.Survey

	id    uint32 // tells its acknowledgements from those of another run
	frame frame
	tick  uint64 // of the world, at that frame
	views uint32

	mirror mirror
	links  []*linkMirror
	blobs  blobTable

	capture capture
	altered []*View // whose entities the next capture changes
}

// NewServer returns a server of the components and relations in types, but for transient ones.
// [ecs.Prefab] and [ecs.Inactive] always go with an entity. A type that a scene could not store is an error.
func NewServer(w *ecs.World, types scene.Types) (*Server, error) {
	world := content.Of(w)
	world.Allow("replica.NewServer")
	kinds, err := kindsOf(world, types)
	if err != nil {
		return nil, fmt.Errorf("replica: %w", err)
	}
	s := &Server{world: w, kinds: kinds, id: rand.Uint32()}
	s.survey = content.NewSurvey(world, typesOf(kinds), func(has func(content.Type) bool) bool {
		return slices.ContainsFunc(kinds, func(k *kind) bool { return !k.modifier && has(k.Type) })
	})
	for code, k := range kinds {
		if k.Kind() == content.Relation {
			s.links = append(s.links, &linkMirror{kind: k, code: code})
		}
	}
	s.capture.server = s
	return s, nil
}

// Capture takes the world as it now is for the one that deltas lead to. Call it once a tick, between updates or in a
// job with a *ecs.World field. It costs what has been written, and a look at each chunk's versions.
//
// It is an error if a marshaler fails. Deltas then still lead to the last capture.
func (s *Server) Capture() error {
	if s.frame == math.MaxUint32 {
		return fmt.Errorf("replica: the server has made %d captures; make a new one", s.frame)
	}
	c := &s.capture
	c.encoder = codec.Encoder{Number: s.blobs.number}
	c.fresh = nil
	c.rewrites = c.rewrites[:0]
	c.fans = nil
	if err := s.survey.Run("replica.Server.Capture", c); err != nil {
		return fmt.Errorf("replica: %w", err)
	}
	return nil
}

// capture gathers a survey's findings in stored form, and changes the mirror only once it has them all.
type capture struct {
	server  *Server
	encoder codec.Encoder

	fresh    []*chunk
	rewrites []rewrite // those past the length have memory to use again
	fans     []foundFan
}

// rewrite is the new values of a block whose rows have stayed.
type rewrite struct {
	chunk *chunk
	block *block
	values
}

type foundFan struct {
	mirror *linkMirror
	index  uint32
	source ecs.Entity
	fan
}

// Chunk implements content.Findings.
func (c *capture) Chunk(found content.Chunk) error {
	if !found.Reordered {
		return c.blocks(found, c.server.mirror.chunks[found.ID])
	}
	fresh := &chunk{id: found.ID, entities: slices.Clone(found.Entities())}
	for code, k := range c.server.kinds {
		if !found.Has(k.Type) {
			continue
		}
		b := block{kind: k, code: code}
		if err := c.store(found, k, &b.values); err != nil {
			return err
		}
		fresh.blocks = append(fresh.blocks, b)
	}
	c.fresh = append(c.fresh, fresh)
	return nil
}

func (c *capture) blocks(found content.Chunk, known *chunk) error {
	for i := range known.blocks {
		b := &known.blocks[i]
		if !found.Written(b.kind.Type) {
			continue
		}
		c.rewrites = slices.Grow(c.rewrites, 1)[:len(c.rewrites)+1]
		r := &c.rewrites[len(c.rewrites)-1]
		r.chunk, r.block = known, b
		if err := c.store(found, b.kind, &r.values); err != nil {
			return err
		}
	}
	return nil
}

func (c *capture) store(found content.Chunk, k *kind, to *values) error {
	rows := len(found.Entities())
	c.encoder.Out = slices.Grow(to.data[:0], rows*min(k.cell.Size, int(k.CellSize())))
	found.Write(k.Type, &codec.Output{Encoder: &c.encoder, Writer: k.writer})
	if c.encoder.Err != nil {
		return c.unsaved(k)
	}
	to.data, to.on = c.encoder.Out, found.Enabled(k.Type)
	to.index(k, rows)
	return nil
}

func (c *capture) unsaved(k *kind) error {
	return fmt.Errorf("the %s of entity %v: %w", k.Name(), c.encoder.Owner, c.encoder.Err)
}

func (c *capture) mirrorOf(t content.Type) *linkMirror {
	return c.server.links[slices.IndexFunc(c.server.links, func(m *linkMirror) bool { return m.kind.Type == t })]
}

// AllLinks implements content.Findings. It finds the sources that have lost all theirs.
func (c *capture) AllLinks(t content.Type) {
	m, world := c.mirrorOf(t), content.Of(c.server.world)
	for source := range m.sources.All {
		links := 0
		world.Targets(t, source, func(content.Link) { links++ })
		if links == 0 {
			c.fans = append(c.fans, foundFan{mirror: m, index: source.Index()})
		}
	}
}

// Links implements content.Findings.
func (c *capture) Links(t content.Type, index uint32, source ecs.Entity) error {
	found := foundFan{mirror: c.mirrorOf(t), index: index, source: source}
	output := &codec.Output{Encoder: &c.encoder, Writer: found.mirror.kind.writer}
	c.encoder.Out = nil
	content.Of(c.server.world).Targets(t, source, func(link content.Link) {
		found.targets = append(found.targets, link.Target)
		link.Write(output)
	})
	if c.encoder.Err != nil {
		return c.unsaved(found.mirror.kind)
	}
	found.data = c.encoder.Out
	c.fans = append(c.fans, found)
	return nil
}

// Commit implements content.Findings.
func (c *capture) Commit(gone []int) {
	s := c.server
	s.frame++
	s.tick = s.world.Tick()
	for i := range c.rewrites {
		r := &c.rewrites[i]
		s.mirror.rewrite(r.chunk, r.block, &r.values, s.frame)
		r.chunk, r.block = nil, nil
	}
	for _, f := range c.fans {
		f.mirror.set(f.index, f.source, f.fan, s.frame)
	}
	for _, fresh := range c.fresh {
		s.mirror.date(fresh, s.frame, func(e ecs.Entity) {
			s.eachLinked(e, func(m *linkMirror, source ecs.Entity) { m.touch(source, s.frame) })
		})
	}
	s.mirror.replace(c.fresh, gone, s.frame)
	c.fresh, c.fans = nil, nil

	s.mirror.gone.trim(s.frame)
	for _, m := range s.links {
		m.trim(s.frame)
	}
	s.sweepBlobs()
	for _, v := range s.altered {
		v.commit()
	}
	s.altered = slices.Delete(s.altered, 0, len(s.altered))
}

// eachLinked calls see with an entity that clients are about to get, and with the source of each link
// to it. A client has a link only while it has both ends, so those must be sent again.
func (s *Server) eachLinked(e ecs.Entity, see func(m *linkMirror, source ecs.Entity)) {
	for _, m := range s.links {
		see(m, e)
		content.Of(s.world).Sources(m.kind.Type, e, func(link content.Link) { see(m, link.Source) })
	}
}
