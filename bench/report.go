package main

import (
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"
)

// A result is one line of output: a timing, or a figure if Value is set.
type result struct {
	Case       string   `json:"case"`
	NS         float64  `json:"ns,omitempty"`
	Baseline   string   `json:"baseline,omitempty"`
	BaselineNS float64  `json:"baseline_ns,omitempty"`
	Per        string   `json:"per,omitempty"`
	Ratio      float64  `json:"ratio,omitempty"`
	Value      *float64 `json:"value,omitempty"`
	Unit       string   `json:"unit,omitempty"`
	Target     string   `json:"target,omitempty"`
	Met        *bool    `json:"met,omitempty"`
}

func writeJSON(w io.Writer, results []result, all bool) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	for _, r := range results {
		if all || r.Target != "" && r.Value == nil {
			if err := enc.Encode(r); err != nil {
				return err
			}
		}
	}
	return nil
}

func writeTable(w io.Writer, results []result) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nCASE\tMEDIAN\tBASELINE\tRATIO\tTARGET")
	for _, r := range results {
		baseline, ratio := "", ""
		if r.BaselineNS > 0 {
			baseline = formatTime(r.BaselineNS) + ", " + r.Baseline
			ratio = fmt.Sprintf("%.3g", r.Ratio)
			if r.Ratio < 1 {
				ratio += fmt.Sprintf(" (%.2fx faster)", 1/r.Ratio)
			}
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", r.Case, r.amount(), baseline, ratio, r.verdict())
	}
	return table.Flush()
}

func (r result) amount() string {
	switch {
	case r.Value != nil:
		return fmt.Sprintf("%.5g %s", *r.Value, r.Unit)
	case r.Per != "":
		return formatTime(r.NS) + "/" + r.Per
	}
	return formatTime(r.NS)
}

func (r result) verdict() string {
	switch {
	case r.Met == nil:
		return r.Target
	case *r.Met:
		return r.Target + ": met"
	}
	return r.Target + ": MISSED"
}

// formatTime gives three significant digits.
func formatTime(t float64) string {
	for _, unit := range []string{"ns", "µs", "ms"} {
		if t < 999.5 {
			return fmt.Sprintf("%.3g %s", t, unit)
		}
		t /= 1000
	}
	return fmt.Sprintf("%.3g s", t)
}
