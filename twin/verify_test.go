package twin

import (
	"fmt"
	"strings"
	"testing"
)

func complaint(record string) (text string) {
	defer func() { text = fmt.Sprint(recover()) }()
	Verify("game", record)
	return
}

func TestARecordOfAnotherFormIsStale(t *testing.T) {
	for _, record := range []string{"novelty\ta", "type\tT\t0\t."} {
		if got := complaint(record); !strings.Contains(got, "regenerate") {
			t.Errorf("%q: %s", record, got)
		}
	}
}
