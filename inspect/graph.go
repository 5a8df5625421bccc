package inspect

import (
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"github.com/weft/weft/internal/engine/view"
)

// A Graph says which jobs wait for which, for the archetypes that exist now.
type Graph struct {
	// Stages has the jobs between each pair of sync points, in order. Those of manual groups come last.
	Stages [][]Job `json:"stages"`
	Edges  []Edge  `json:"edges"`
}

// An Edge says that one job waits for another of its stage, and why.
type Edge struct {
	// From and To are the IDs of the jobs.
	From    int      `json:"from"`
	To      int      `json:"to"`
	Reasons []Reason `json:"reasons"`
	// Implied is set if other edges put the two in this order anyway.
	Implied bool `json:"implied"`
}

// A Reason is a piece of data that two jobs both touch, and at least one writes.
type Reason struct {
	// Archetype has the names of its components, if the data is one of those.
	Archetype []string `json:"archetype"`
	// Data is a component's name, or describes a resource, events or plain fields.
	Data       string `json:"data"`
	FromWrites bool   `json:"fromWrites"`
	ToWrites   bool   `json:"toWrites"`
}

// Graph returns the graph of the jobs. It needs no level.
func (d *Diagnostics) Graph() Graph {
	d.ready("Graph")
	g := Graph{Stages: [][]Job{}, Edges: []Edge{}}
	for _, stage := range d.world.Stages() {
		g.Stages = append(g.Stages, mapped(stage, func(j view.Job) Job { return d.job(j).describe() }))
	}
	for _, e := range d.world.Edges() {
		g.Edges = append(g.Edges, Edge{From: d.job(e.From).id, To: d.job(e.To).id, Reasons: mapped(e.Reasons, describeReason)})
	}
	markImplied(g.Edges)
	return g
}

// drawnGraph adds where each manual group begins. No order holds between that stage and those before it.
type drawnGraph struct {
	Graph
	Manual map[int]string `json:"manual"`
}

func (s *server) drawnGraph() drawnGraph { return drawnGraph{s.Graph(), s.world.ManualStarts()} }

func describeReason(r view.Reason) Reason {
	out := Reason{Archetype: []string{}, Data: r.Data, FromWrites: r.FromWrites, ToWrites: r.ToWrites}
	if r.Table != (view.Table{}) {
		out.Archetype = r.Table.Names()
	}
	return out
}

// order has, for the ID of each job, the set of those that come before it by any path.
type order map[int]*big.Int

// add takes edges in the order of the jobs that wait, so all that comes before from is known.
func (o order) add(from, to int) {
	o.inherit(to, entry(o, from))
	o[to].SetBit(o[to], from, 1)
}

func (o order) inherit(to int, earlier *big.Int) {
	set := entry(o, to)
	set.Or(set, earlier)
}

func (o order) has(from, to int) bool { return entry(o, to).Bit(from) == 1 }

func markImplied(edges []Edge) {
	all, indirect := order{}, order{}
	for _, e := range edges {
		all.add(e.From, e.To)
		indirect.inherit(e.To, all[e.From])
	}
	for i, e := range edges {
		edges[i].Implied = indirect.has(e.From, e.To)
	}
}

// WriteDOT writes the graph for Graphviz: a box for each stage, without the
// implied edges, and with the critical path of the last frame in red.
func (d *Diagnostics) WriteDOT(w io.Writer) error {
	g, critical := d.Graph(), map[int]bool{}
	if lo, hi := d.timeline.kept(); lo < hi {
		for _, r := range d.frame(hi-1, d.leaders()).Runs {
			critical[r.Job] = critical[r.Job] || r.Critical
		}
	}
	manual := d.world.ManualStarts()
	var b strings.Builder
	b.WriteString("digraph jobs {\n\trankdir=LR\n\tcompound=true\n\tnode [shape=box, style=rounded]\n")
	for i, stage := range g.Stages {
		fmt.Fprintf(&b, "\tsubgraph cluster%d {\n\t\tlabel=\"stage %d\"\n", i, i+1)
		for _, j := range stage {
			colour := ""
			if critical[j.ID] {
				colour = ", color=red"
			}
			fmt.Fprintf(&b, "\t\tjob%d [label=%s%s]\n", j.ID, dotLabel(j.System, j.Name), colour)
		}
		b.WriteString("\t}\n")
		if i > 0 && manual[i] == "" {
			last := g.Stages[i-1]
			fmt.Fprintf(&b, "\tjob%d -> job%d [ltail=cluster%d, lhead=cluster%d, style=dashed, label=sync]\n", last[len(last)-1].ID, stage[0].ID, i-1, i)
		}
	}
	for _, e := range slices.DeleteFunc(g.Edges, func(e Edge) bool { return e.Implied }) {
		data := distinct(mapped(e.Reasons, func(r Reason) string { return r.Data }))
		fmt.Fprintf(&b, "\tjob%d -> job%d [label=%s]\n", e.From, e.To, dotLabel(data...))
	}
	_, err := io.WriteString(w, b.String()+"}\n")
	return err
}

func dotLabel(lines ...string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "&", "&amp;").Replace(strings.Join(lines, "\n")) + `"`
}
