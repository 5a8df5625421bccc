package misuse_test

import (
	"errors"
	"io"
	"testing"

	"github.com/weft/weft/internal/engine/misuse"
)

func TestAnErrorSaysWhatWhereAndWhatToDo(t *testing.T) {
	err := misuse.New("Set[100%]", "it has no %s; use Add", "Velocity")
	if got := err.Error(); got != "ecs: Set[100%]: it has no Velocity; use Add" || err.Unwrap() != nil {
		t.Errorf("got %q, with cause %v", got, err.Unwrap())
	}
	err.Where = `system "steer"`
	if got := err.Error(); got != `ecs: Set[100%] in system "steer": it has no Velocity; use Add` {
		t.Errorf("got %q", got)
	}
}

func TestAPanicCanBeMatchedByItsCause(t *testing.T) {
	defer func() {
		if err, _ := recover().(*misuse.Error); err == nil || !errors.Is(err, io.EOF) {
			t.Errorf("it raised %v", err)
		}
	}()
	misuse.Panic("Instantiate", "its method failed: %w", io.EOF)
}
