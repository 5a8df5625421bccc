// Package effort says how much the tests do. They are quick, so that people run them,
// unless the environment has WEFT_THOROUGH=1, as it does in a step of CI.
package effort

import (
	"os"
	"testing"
)

// Thorough reports whether the tests may take their time. Call it during a test, or the go command's cache will not know of the variable.
func Thorough() bool { return os.Getenv("WEFT_THOROUGH") == "1" }

// Cases returns how many random cases to try, given how many a quick run has.
func Cases(quick int) int {
	if Thorough() {
		return 4 * quick
	}
	return quick
}

// Slow skips a test unless the run is thorough.
func Slow(t *testing.T) {
	t.Helper()
	if !Thorough() {
		t.Skip("slow: set WEFT_THOROUGH=1")
	}
}
