package twin

import (
	"fmt"
	"reflect"
	"runtime/debug"
	"strings"
	"testing"
)

func complaint(record string, types ...reflect.Type) (text string) {
	defer func() { text = fmt.Sprint(recover()) }()
	Verify("game", record, types...)
	return
}

func TestAnotherVersionOfAModuleIsStale(t *testing.T) {
	info, _ := debug.ReadBuildInfo()
	if len(info.Deps) == 0 {
		t.Skip("this build links no other module")
	}
	m := info.Deps[0]
	if got := complaint("module\t" + m.Path + "\t" + m.Version); got != "<nil>" {
		t.Errorf("the same version: %s", got)
	}
	if got := complaint("module\t" + m.Path + "\tv0.0.1"); !strings.Contains(got, m.Path) || !strings.Contains(got, "regenerate") {
		t.Errorf("another version: %s", got)
	}
}

func TestARecordOfAnotherFormIsStale(t *testing.T) {
	for _, record := range []string{"", "novelty\ta", "type\tT\t0\t."} {
		if got := complaint(record); !strings.Contains(got, "regenerate") {
			t.Errorf("%q: %s", record, got)
		}
	}
}
