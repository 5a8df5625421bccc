package replica

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/weft/weft/blob"
	"github.com/weft/weft/ecs"
	"github.com/weft/weft/internal/engine/content"
	"github.com/weft/weft/scene"
)

// ID is the component that a client gives each replicated entity. It is that entity's
// handle on the server, by which a message to the server can name it.
type ID uint64

// Types returns the names under which a client's checkpoints store what this package keeps in its world.
func Types() scene.Types {
	return scene.Types{"replica.Client": Client{}, "replica.ID": ID(0)}
}

// A Client keeps copies of a server's entities in a world. It is a resource of that
// world, and joins its snapshots: restoring one also takes back which deltas have been applied.
type Client struct {
	world *ecs.World
	kinds map[string]*kind
	pool  *blob.Pool
	state state
}

// NewClient returns the client of a world that has none. types has at least the server's, with the same
// names and fields. Blobs that arrive go through the pool, if that is not nil, and so equal the program's own.
func NewClient(w *ecs.World, types scene.Types, pool *blob.Pool) (*Client, error) {
	world := content.Of(w)
	world.Allow("replica.NewClient")
	kinds, err := kindsOf(world, types)
	if err != nil {
		return nil, fmt.Errorf("replica: %w", err)
	}
	c := ecs.Resource[Client](w)
	if c.world != nil {
		return nil, errors.New("replica: the world has a client already; one follows any server that it is given deltas of")
	}
	c.world = w
	c.kinds = map[string]*kind{}
	c.pool = pool
	for _, k := range kinds {
		c.kinds[k.name] = k
	}
	return c, nil
}

// Ack returns what the client has, for the server to pass to [View.Delta].
func (c *Client) Ack() Ack {
	if c.state.Incomplete || c.state.Frame == 0 {
		return 0
	}
	return newAck(c.state.Run+c.state.View, c.state.Frame)
}

// Tick returns the tick of the server's world, as of the last delta that was applied.
func (c *Client) Tick() uint64 { return c.state.Tick }

// Entity returns the client's copy of a server's entity, if it has one.
func (c *Client) Entity(id ID) (ecs.Entity, bool) {
	if entry := c.state.Handles.get(ecs.Entity(id)); entry.Local != 0 && !entry.Ghost {
		return entry.Local, true
	}
	return 0, false
}

// Apply brings the replicated entities up to a delta, and reports whether it did. It passes over one that is
// no newer than what the client has, or that starts from what it does not have. It is a structural change.
//
// The bytes need not be trusted. If they are not a delta for these types, that is an error, and nothing has
// changed. They may be used again once Apply returns.
//
// A delta has only what has changed on the server, so it does not undo the client's own writes.
// To predict, restore a snapshot that was taken after the last Apply, apply, and replay.
func (c *Client) Apply(data []byte) (applied bool, err error) {
	if c.world == nil {
		return false, errors.New("replica: the client has no world; make it with NewClient")
	}
	world := content.Of(c.world)
	world.Begin("replica.Client.Apply")
	h, rest, err := open(data)
	if err == nil && !c.wants(h) {
		return false, nil
	}
	var d *delta
	if err == nil {
		err = world.HoldStill(func() (err error) {
			d, err = c.decode(h, rest)
			return err
		})
	}
	if err != nil {
		return false, fmt.Errorf("replica: a delta is refused: %w", err)
	}
	id := world.Type(reflect.TypeFor[ID]())
	a := applier{Client: c, delta: d, id: id, patch: content.NewPatch(world, append(typesOf(d.kinds), id)), renamed: map[ecs.Entity]ecs.Entity{}}
	if err := a.apply(); err != nil {
		return true, fmt.Errorf("replica: %w; the delta is applied, but the values that it was remapping are zero", err)
	}
	return true, nil
}

func (c *Client) wants(h header) bool {
	s := &c.state
	if h.base == 0 {
		return s.Frame == 0 || h.run != s.Run || h.frame > s.Frame || h.frame == s.Frame && (s.Incomplete || h.view != s.View)
	}
	return h.run == s.Run && h.view == s.View && h.base <= s.Frame && s.Frame < h.frame
}
