//go:build purego || race

package twin

import "testing"

func TestAssemblyIsOff(t *testing.T) {
	if Lanes() != 0 {
		t.Errorf("there are %d lanes", Lanes())
	}
}
