// Package ecstest makes worlds for tests.
package ecstest

import (
	"testing"

	"github.com/weft/weft/ecs"
)

// NewWorld returns a world whose jobs panic if they write without write access.
// When the test ends, its storage is checked and it is closed.
func NewWorld(t testing.TB, options ...ecs.Option) *ecs.World {
	t.Helper()
	w := ecs.NewWorld(append([]ecs.Option{ecs.Audit()}, options...)...)
	t.Cleanup(func() {
		defer w.Close()
		if err := w.Check(); err != nil {
			t.Error(err)
		}
	})
	return w
}
