package command

import "github.com/weft/weft/internal/engine/store"

// Probe watches playback, for diagnostics. It changes nothing.
type Probe interface {
	// Playing and Played enclose one playback. Rows move between the last Ran and Played.
	Playing()
	Ran(r Ran)
	Played()
}

// Ran describes a run of like commands that has just been read.
type Ran struct {
	Buffer *Buffer
	Kind   Kind
	// Type is the component or relation, if there is one, and Site what the
	// store's probe said of the first command for it in this playback.
	Type *store.Type
	Site uintptr
	// Targets lasts for the call, and is empty for a command by query.
	Targets []Entity
	// Skipped targets were dead, and Pending ones have been left to move later.
	Skipped, Pending int
}

// runProbed is run, and then tells the probe.
func (p *Player) runProbed(l *Lane, o *op, targets []Entity) {
	skipped, pending := p.buffer.Skipped, len(p.pending)
	p.run(l, o, targets)
	r := Ran{Buffer: p.buffer, Kind: o.kind, Targets: targets}
	r.Skipped, r.Pending = p.buffer.Skipped-skipped, max(len(p.pending)-pending, 0)
	if o.stream != nil && o.kind != Spawn {
		r.Type, r.Site = o.subject(), o.stream.Site
	}
	for k, e := range targets {
		targets[k] = p.entityFor(e) // the log is not read again
	}
	p.Probe.Ran(r)
}
