package world

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/weft/weft/internal/engine/layout"
	"github.com/weft/weft/internal/engine/store"
)

// Merge moves everything from another world to this one.
func (c *Core) Merge(src *Core) (layout.Rename, error) {
	return c.transfer("Merge", src, func() (layout.Rename, error) { return c.editor.Absorb(&src.editor) })
}

// Import moves some entities from another world to this one.
func (c *Core) Import(src *Core, entities []Entity) (layout.Rename, error) {
	return c.transfer("Import", src, func() (layout.Rename, error) {
		return c.editor.Take(&src.editor, src.Select("Import", nil, entities))
	})
}

func (c *Core) transfer(op string, src *Core, move func() (layout.Rename, error)) (translate layout.Rename, err error) {
	c.Begin(op)
	src.Begin(op)
	if src == c {
		c.Store.Guard.Fail(op+" of a world into itself", "use Instantiate to copy entities")
	}
	translate, err = func() (layout.Rename, error) {
		// The user's code that runs for one world must not change the other.
		defer c.Store.Guard.Leave(c.Store.Guard.Enter(store.Callback))
		defer src.Store.Guard.Leave(src.Store.Guard.Enter(store.Callback))
		return move()
	}()
	err = cmp.Or(err, c.Store.Guard.Postponed())
	if err != nil {
		err = fmt.Errorf("ecs: %s: %w", op, err)
	}
	// An observer of the source may panic, and this world must still be left whole.
	defer func() { err = errors.Join(err, c.end()) }()
	return translate, errors.Join(err, src.end())
}
