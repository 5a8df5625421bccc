package store

// Restore and Reset make a store issue the same handles again, to other
// entities. Whoever keeps handles outside the snapshots therefore marks the moment
// at which they were issued, and asks later whether that moment still lies in the past.
//
//	1 - 2 - 3        marks 1 to 3, with a snapshot after 1
//	 \
//	  4 - 5          restored, and marked twice more: 1, 4 and 5 have happened

// A Mark names a moment in the history of a store. The zero Mark has never happened.
type Mark uint64

// branch is a series of consecutive marks.
type branch struct {
	first Mark
	from  moment
}

// moment is the latest mark that has happened. Its zero value is the beginning.
type moment struct {
	branch *branch
	mark   Mark
}

type history struct {
	present moment
	marks   Mark // ever made
	// era is new with each checkpoint that is loaded. Stamps of different eras cannot be compared.
	era, eras uint64
}

// Mark marks the present.
func (h *history) Mark() Mark {
	if h.present.branch == nil || h.present.mark != h.marks {
		h.present.branch = &branch{first: h.marks + 1, from: h.present}
	}
	h.marks++
	h.present.mark = h.marks
	return h.marks
}

// Happened reports whether the store has come to be what it is by way of a mark.
func (h *history) Happened(m Mark) bool {
	for at := h.present; at.branch != nil; at = at.branch.from {
		if m >= at.branch.first {
			return m <= at.mark
		}
	}
	return false
}
