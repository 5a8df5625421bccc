package viewer

import (
	"fmt"
	"io"
	"time"
)

// survive turns a panic into an error. The inspector can put any value in a
// component, and the demo must run on so that the value can be put back.
func survive(frame func() error) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	return frame()
}

// failureLog logs the errors of frames. One bad value may fail every frame, so it
// leaves out repeats, and logs at most once a second.
type failureLog struct {
	last string
	at   time.Time
}

func (l *failureLog) report(to io.Writer, err error) {
	if err == nil || time.Since(l.at) < time.Second || err.Error() == l.last {
		return
	}
	l.last, l.at = err.Error(), time.Now()
	_, _ = fmt.Fprintln(to, "weft: the demo runs on after an error:", err) // the inspector has it too
}
