package inspect

import (
	"cmp"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/weft/weft/internal/engine/view"
)

// A Fault is a kind of [Finding].
type Fault string

// The faults.
const (
	// FeedbackLoop is a cycle of jobs, each of which has woken the next in at
	// least 4 of the last 32 updates, and in one of the last 4.
	FeedbackLoop Fault = "feedback loop"
	// PhantomWrite is write access that left a chunk as it was, at least one time in ten that one line took it.
	PhantomWrite Fault = "phantom write"
	// FalseDependency is a wait that would go if a job declared Read for what it has not written in 8 runs or more.
	FalseDependency Fault = "false dependency"
	// OverwrittenSet is a command whose value a later one of the same playback replaced.
	OverwrittenSet Fault = "overwritten set"
	// Fragmentation is a [Fragmenter] with an excess of at least 8 chunks and a quarter of those that it divides.
	Fragmentation Fault = "fragmentation"
)

// A Finding is something that is probably worth mending.
type Finding struct {
	Fault Fault `json:"fault"`
	// Systems has those of a loop in the order in which they wake each other.
	// Otherwise the one at fault comes first, and then those that it affects.
	Systems []string `json:"systems"`
	// Components has, for a loop, what each system writes to wake the next.
	Components []string `json:"components"`
	// Lines has the places to look at, as "file:line".
	Lines []string `json:"lines"`
	// Message says what was seen and what to do.
	Message string `json:"message"`
}

// String returns the fault and the message.
func (f Finding) String() string { return string(f.Fault) + ": " + f.Message }

// Findings returns what the record shows to be amiss, in the order of the
// faults. All but fragmentation need level Full.
func (d *Diagnostics) Findings() []Finding {
	d.ready("Findings")
	return append([]Finding{}, slices.Concat(d.loops(), d.phantoms(), d.falseDependencies(), d.overwrittenSets(), d.fragmentation())...)
}

func (d *Diagnostics) lines(sites ...uintptr) []string {
	return slices.DeleteFunc(mapped(sites, d.tracer.sites.line), func(line string) bool { return line == "" })
}

func quoted(names []string, separator string) string {
	return strings.Join(mapped(names, func(name string) string { return fmt.Sprintf("%q", name) }), separator)
}

// loops reports the shortest cycle through each job that is on none reported yet.
func (d *Diagnostics) loops() (findings []Finding) {
	reported := map[*job]bool{}
	for _, j := range d.scheduled() {
		if reported[j] {
			continue
		}
		f := Finding{Fault: FeedbackLoop, Lines: []string{}}
		cycle := d.cycleThrough(j)
		for _, w := range cycle {
			reported[w.by.job] = true
			f.Systems, f.Components = append(f.Systems, w.by.system()), append(f.Components, cmp.Or(w.typ.Name(), "rows"))
			f.Lines = append(f.Lines, d.lines(w.site)...)
		}
		if f.Systems != nil {
			f.Message = fmt.Sprintf("%s -> %q keep waking each other, through %s; %s",
				quoted(f.Systems, " -> "), f.Systems[0], strings.Join(f.Components, ", "), d.loopRemedy(cycle))
			findings = append(findings, f)
		}
	}
	return findings
}

// loopRemedy offers Put only for a step that has stopped changing anything, since otherwise the loop would go on.
func (d *Diagnostics) loopRemedy(cycle []cause) string {
	for _, step := range cycle {
		settled := func(u use) bool {
			return u.typ == step.typ && u.site == step.site && d.tracer.frame-u.lastChange >= 4
		}
		if slices.ContainsFunc(step.by.job.uses, settled) {
			return fmt.Sprintf("%q no longer changes %s, so let it write only what differs, with Put or SetIfDifferent", step.by.system(), step.typ.Name())
		}
	}
	return "let one of them write to a component that the next does not watch"
}

// cycleThrough searches backwards from a job, and returns the steps that lead from it to itself.
func (d *Diagnostics) cycleThrough(start *job) (cycle []cause) {
	type step struct {
		cause
		woken *job
	}
	next := map[*job]step{}
	for queue := []*job{start}; len(queue) > 0 && next[start].woken == nil; queue = queue[1:] {
		for _, w := range queue[0].wakers {
			age := d.tracer.frame - w.latest
			if by := w.by.job; age < 4 && bits.OnesCount32(w.frames<<age) >= 4 && next[by].woken == nil {
				next[by], queue = step{w.cause, queue[0]}, append(queue, by)
			}
		}
	}
	for s := next[start]; s.woken != nil; s = next[s.woken] {
		cycle = append(cycle, s.cause)
		if s.woken == start {
			break
		}
	}
	return cycle
}

func (d *Diagnostics) phantoms() (findings []Finding) {
	for _, j := range d.scheduled() {
		uses := slices.SortedFunc(slices.Values(j.uses), func(a, b use) int {
			return cmp.Or(cmp.Compare(a.typ.Name(), b.typ.Name()), cmp.Compare(d.tracer.sites.line(a.site), d.tracer.sites.line(b.site)))
		})
		for _, u := range uses {
			if 10*u.phantom >= u.blocks {
				findings = append(findings, Finding{PhantomWrite, []string{j.System().Name()}, []string{u.typ.Name()}, d.lines(u.site), fmt.Sprintf(
					"%q took write access to a chunk of %s and left it as it was, in %d of %d cases; "+
						"look with Read and call Write only when there is something to change, or use Put", j.System().Name(), u.typ.Name(), u.phantom, u.blocks)})
			}
		}
	}
	return findings
}

// spare is write access that a job declares and does not use.
type spare struct {
	job  *job
	name string
}

// spares returns the unused write access that an edge is due to, or nil if it has any true reason.
func (d *Diagnostics) spares(e view.Edge) (spares []spare) {
	for _, r := range e.Reasons {
		for j, writes := range map[*job]bool{d.job(e.From): r.FromWrites, d.job(e.To): r.ToWrites} {
			if !writes {
				continue
			}
			if r.Table == (view.Table{}) || j.chances < 8 || slices.ContainsFunc(j.uses, func(u use) bool { return u.typ.Name() == r.Data }) {
				return nil
			}
			spares = append(spares, spare{j, r.Data})
		}
	}
	return spares
}

func (d *Diagnostics) falseDependencies() (findings []Finding) {
	edges, needed := d.world.Edges(), order{}
	for _, e := range edges {
		if d.spares(e) == nil {
			needed.add(d.job(e.From).id, d.job(e.To).id)
		}
	}
	affected := map[spare][]string{}
	for _, e := range edges {
		if needed.has(d.job(e.From).id, d.job(e.To).id) {
			continue
		}
		for _, s := range d.spares(e) {
			other := e.From
			if other == s.job.Job {
				other = e.To
			}
			affected[s] = append(affected[s], other.System().Name())
		}
	}
	culprits := slices.SortedFunc(maps.Keys(affected), func(a, b spare) int { return cmp.Or(cmp.Compare(a.job.id, b.job.id), cmp.Compare(a.name, b.name)) })
	for _, s := range culprits {
		others, system := distinct(affected[s]), s.job.System().Name()
		lines := []string{userLine(s.job.System().Origin())}
		findings = append(findings, Finding{FalseDependency, append([]string{system}, others...), []string{s.name}, lines, fmt.Sprintf(
			"%q cannot run beside %s because %s may write %s, which it has not done in %d runs; if it never does, declare ecs.Read[%[4]s]",
			system, quoted(others, ", "), s.job.writerOf(s.name), s.name, s.job.chances)})
	}
	return findings
}

// writerOf returns the field through which a job may write a component.
func (j *job) writerOf(component string) string {
	for _, term := range j.Terms() {
		if term.Use == view.Writes && term.Data == component {
			return term.Field
		}
	}
	return j.name
}

func (d *Diagnostics) overwrittenSets() (findings []Finding) {
	for o, seen := range d.tracer.overwrites {
		findings = append(findings, Finding{OverwrittenSet, []string{o.second.system, o.first.system}, []string{o.typ.Name()}, d.lines(o.second.site, o.first.site), fmt.Sprintf(
			"a command of %q replaced the %s that one of %q had set in the same playback, %d in all, last on entity %v; use ecs.Modify if both should count",
			o.second.system, o.typ.Name(), o.first.system, seen.count, seen.example)})
	}
	slices.SortFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Message, b.Message) })
	return findings
}

func (d *Diagnostics) fragmentation() (findings []Finding) {
	fragmenters, types := d.fragmenters()
	for i, f := range fragmenters {
		if f.Excess < 8 || 4*f.Excess < f.Chunks {
			continue
		}
		what, remedy := "the tag "+f.Component+" spreads", "embed ecs.Enableable in it, give it to all, and switch it"
		if f.Shared {
			what, remedy = fmt.Sprintf("the %d values of shared %s spread", f.Values, f.Component), "make it a plain component, or use fewer values"
		}
		findings = append(findings, Finding{Fragmentation, []string{}, []string{f.Component}, d.placesOf(types[i]), fmt.Sprintf(
			"%s entities over %d chunks where %d would do; %s", what, f.Chunks, f.Chunks-f.Excess, remedy)})
	}
	return findings
}

// placesOf returns where a fragmenting type is declared. Failing that, it returns
// where the systems were added that have the extra chunks to go through.
func (d *Diagnostics) placesOf(typ view.Type) []string {
	if line := d.declaration(typ.Go()); line != "" {
		return []string{line}
	}
	var lines []string
	for s := range d.world.Systems {
		if slices.ContainsFunc(slices.Collect(maps.Keys(s.Footprint())), func(t view.Table) bool { return t.Has(typ) }) {
			lines = append(lines, userLine(s.Origin()))
		}
	}
	return distinct(lines)
}
