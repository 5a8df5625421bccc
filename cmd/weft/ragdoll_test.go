package main

import "testing"

// The recorded hash holds the platforms to one another, through fitting the limbs,
// driving them and letting some fall.
func TestRagdollDemoHasOneHashEverywhere(t *testing.T) {
	const want = "f88b7e72df2a1983"
	for _, workers := range []string{"1", "3"} {
		r := weftJSON[demoReport](t, "demo", "--ragdoll", "--outfits=false", "--characters", "4", "--frames", "90", "--workers", workers)
		if r.Hash != want {
			t.Errorf("%s workers: hash %s, want %s; if the arithmetic was changed on purpose, record the new one", workers, r.Hash, want)
		}
	}
}
