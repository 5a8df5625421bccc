package main

import (
	"fmt"
	"time"
)

// A target is what a measurement should achieve. The zero value is no target.
type target struct {
	text string
	met  func(result) bool // nil if this run cannot tell
}

// atMost allows k times the baseline's time.
func atMost(k float64) target {
	return target{fmt.Sprintf("at most %gx the baseline", k), func(r result) bool { return r.NS <= k*r.BaselineNS }}
}

// faster asks for k times the baseline's speed.
func faster(k float64) target {
	return target{fmt.Sprintf("at least %gx faster", k), func(r result) bool { return k*r.NS <= r.BaselineNS }}
}

// within limits the time itself.
func within(d time.Duration) target {
	return target{fmt.Sprint("at most ", d), func(r result) bool { return r.NS <= float64(d) }}
}

// upTo limits a figure.
func upTo(limit float64) target {
	return target{fmt.Sprintf("at most %g", limit), func(r result) bool { return r.Value != nil && *r.Value <= limit }}
}

// peer states a target against a library that is not part of this run, such as
// "within 10% of Ark". The baseline beside it is only a yardstick.
func peer(text string) target { return target{text: text} }

func (t target) judge(r result) result {
	r.Target = t.text
	if t.met != nil {
		r.Met = new(t.met(r))
	}
	return r
}
