package world

import (
	"fmt"
	"reflect"

	"github.com/weft/weft/internal/engine/schedule"
)

// Hooks are found through interfaces, so one with a slightly wrong signature would silently
// never be called. These checks look for them by name as well. The names are constants at each
// call of MethodByName, or the linker would keep every method of every type.

// Misdeclared returns an error if a method is there but does not have the wanted signature.
func Misdeclared(m reflect.Method, found, fits bool, want string) error {
	if found && !fits {
		return fmt.Errorf("its method %s would never be called; declare it as %s", m.Name, want)
	}
	return nil
}

// checkSnapshotHooks returns an error if a job or a resource would be passed over by Snapshot or Restore.
func checkSnapshotHooks(v any) error {
	const want = "SaveState() any, beside RestoreState(state any)"
	t := reflect.TypeOf(v)
	_, saves := v.(schedule.Saver)
	m, found := t.MethodByName("SaveState")
	if err := Misdeclared(m, found, saves, want); err != nil {
		return err
	}
	m, found = t.MethodByName("RestoreState")
	if err := Misdeclared(m, found, saves, "RestoreState(state any), beside SaveState() any"); err != nil {
		return err
	}
	_, listens := v.(schedule.RestoreListener)
	m, found = t.MethodByName("OnRestore")
	return Misdeclared(m, found, listens, "OnRestore()")
}

func checkResetHook(v any) error {
	_, resets := v.(schedule.Resetter)
	m, found := reflect.TypeOf(v).MethodByName("ResetState")
	return Misdeclared(m, found, resets, "ResetState()")
}

// CheckStateHooks returns an error if a job would be passed over by Snapshot, Restore or Reset.
func CheckStateHooks(v any) error {
	if err := checkSnapshotHooks(v); err != nil {
		return err
	}
	return checkResetHook(v)
}

// holders yields the resources, and then the structs of the jobs and observers.
func (c *Core) holders(yield func(any) bool) {
	for _, r := range c.Resources {
		if !yield(r.Value) {
			return
		}
	}
	c.Scheduler.Everyone(func(j *schedule.Job) bool { return yield(j.Owner.Holder) })
}

// hookCalls holds back the first panic of a series of hooks, so that the rest still run.
type hookCalls struct{ panicked any }

func (h *hookCalls) call(hook func()) {
	defer func() {
		if r := recover(); h.panicked == nil {
			h.panicked = r
		}
	}()
	hook()
}

// raise raises the first panic again.
func (h *hookCalls) raise() {
	if h.panicked != nil {
		panic(h.panicked)
	}
}
