package replica

import (
	"maps"
	"reflect"
	"slices"

	"github.com/weft/weft/ecs"
	"github.com/weft/weft/scene/internal/format"
)

// state is all that a client knows. Copies share whatever neither has written to,
// and checkpoints store it by the names of its fields.
type state struct {
	Run, View uint32
	Frame     frame
	Tick      uint64
	// Incomplete is set if the world lacks something that no later delta would bring.
	Incomplete bool
	// Names has those of the server's types, by their numbers.
	Names   []string
	Blobs   map[uint32]*heldBlob
	Handles handles
}

type heldBlob struct {
	format.Blob
	refs map[reflect.Type]reflect.Value `checkpoint:"-"` // by root type
}

// handles maps the server's entities to the client's. One that the client does not have, but
// that a value may refer to, is a ghost: it has a dead handle, which is replaced if it comes.
//
// The server chooses the keys, so they cannot index an array. The map is cut into shards instead,
// so that a snapshot can share it, and a change after one copies little.
type handles struct {
	Shards [256]shard
	// Ghosts counts those, and Kept those that the last sweep left.
	Len, Ghosts, Kept int
}

type shard struct {
	Entries map[ecs.Entity]handle
	owned   bool `checkpoint:"-"` // no copy shares it
}

type handle struct {
	Local ecs.Entity
	Ghost bool
}

// shardOf keeps entities that were made together in one shard.
func (h *handles) shardOf(remote ecs.Entity) *shard { return &h.Shards[uint8(remote.Index()>>8)] }

func (h *handles) get(remote ecs.Entity) handle { return h.shardOf(remote).Entries[remote] }

// set gives an entity a handle, or with the zero one, forgets it.
func (h *handles) set(remote ecs.Entity, to handle) {
	s := h.shardOf(remote)
	if !s.owned {
		*s = shard{maps.Clone(s.Entries), true}
	}
	if s.Entries == nil {
		s.Entries = map[ecs.Entity]handle{}
	}
	h.count(s.Entries[remote], -1)
	h.count(to, 1)
	if to.Local == 0 {
		delete(s.Entries, remote)
	} else {
		s.Entries[remote] = to
	}
}

func (h *handles) count(entry handle, n int) {
	if entry.Local != 0 {
		h.Len += n
	}
	if entry.Ghost {
		h.Ghosts += n
	}
}

// find returns the server's entities whose handles match accepts, in ascending order.
func (h *handles) find(match func(remote ecs.Entity, entry handle) bool) (found []ecs.Entity) {
	for i := range h.Shards {
		for remote, entry := range h.Shards[i].Entries {
			if match(remote, entry) {
				found = append(found, remote)
			}
		}
	}
	slices.Sort(found)
	return found
}

// share makes the next write to any shard copy it.
func (h *handles) share() {
	for i := range h.Shards {
		h.Shards[i].owned = false
	}
}

// SaveState implements [ecs.Saver].
func (c *Client) SaveState() any {
	c.state.Handles.share()
	return new(c.state)
}

// RestoreState implements [ecs.Saver].
func (c *Client) RestoreState(saved any) { c.state = *saved.(*state) }

// ResetState forgets all that the server has sent. [ecs.World.Reset] calls it.
func (c *Client) ResetState() { c.state = state{} }
