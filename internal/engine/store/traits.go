package store

// Traits are the ways in which a type needs more care than plain bytes do. A
// column has those of its type, and a table those of all its columns. Whoever
// wants to skip some work names the traits that would make it necessary.
type Traits uint16

// The traits.
const (
	OutOfRow     Traits = 1 << iota // its kind is not Data
	Pointers                        // the collector scans its cells
	Enableable                      // it has a bit a row
	Tracked                         // it has ticks a row, and its removals are logged
	Refs                            // it may hold entities
	IndirectRefs                    // and not only in its fields and arrays
	Aliased                         // a snapshot cannot copy it
	Requires                        // other types come with it
	Cleanup                         // it outlives Destroy
	Linked                          // it lists a linked group
	Lingering                       // it marks destroyed entities that wait for their cleanup
	Followed                        // it has a Follower
	Hidden                          // it is no component, and comes and goes with another type: ticks, or a sidecar
)

// The sets of traits that rule out a short cut. A type or a table with any trait of a set takes the full path.
const (
	// NotBytes: moving a row takes more than copying its cell.
	NotBytes = OutOfRow | Pointers | Enableable | Tracked
	// Special: a command for it takes more than its value and a look at the entities there.
	Special = OutOfRow | IndirectRefs | Lingering | Requires
	// Checked: a direct call takes more than an assignment and a stamp.
	Checked = Special | Refs | Tracked
	// Entangled: destroying its entity takes more than dropping the row.
	Entangled = Cleanup | Linked
)

// Has reports whether t has any of the traits.
func (t Traits) Has(some Traits) bool { return t&some != 0 }

func (t *Traits) set(trait Traits, on bool) {
	if on {
		*t |= trait
	}
}
