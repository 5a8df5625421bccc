package gltf

import "fmt"

const maxWarnings = 100

// warnings lists each message once, with the first place that it applies to.
type warnings struct {
	list    []warning
	index   map[string]int
	dropped int
}

type warning struct {
	where, message string
	others         int
}

func (w *warnings) add(where, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if i, ok := w.index[message]; ok {
		w.list[i].others++
		return
	}
	if len(w.list) == maxWarnings {
		w.dropped++
		return
	}
	if w.index == nil {
		w.index = map[string]int{}
	}
	w.index[message] = len(w.list)
	w.list = append(w.list, warning{where: where, message: message})
}

func (w *warnings) lines() (lines []string) {
	for _, x := range w.list {
		if x.others > 0 {
			x.where += fmt.Sprintf(" and %d more", x.others)
		}
		lines = append(lines, x.where+": "+x.message)
	}
	if w.dropped > 0 {
		lines = append(lines, fmt.Sprintf("and %d more warnings", w.dropped))
	}
	return lines
}
