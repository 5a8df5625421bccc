package inspect

import "slices"

// maxFailures bounds the different messages that are kept.
const maxFailures = 8

// failure is an error that Update has returned, once or many times.
type failure struct {
	Message string `json:"message"`
	Count   int    `json:"count"`
	// Tick is the world's when it was last seen.
	Tick uint64 `json:"tick"`
}

// failures keeps the latest errors, in the order in which they first came.
type failures struct {
	Latest []failure `json:"latest"`
	// Dropped counts the errors that have made room for those.
	Dropped int `json:"dropped"`
}

func (p probe) Failed(err error) {
	if p.gate != nil {
		p.failures.add(clip(err.Error()), p.world.Tick())
	}
}

func (f *failures) add(message string, tick uint64) {
	for i := range f.Latest {
		if seen := &f.Latest[i]; seen.Message == message {
			seen.Count++
			seen.Tick = tick
			return
		}
	}
	if len(f.Latest) == maxFailures {
		f.Dropped += f.Latest[0].Count
		f.Latest = slices.Delete(f.Latest, 0, 1)
	}
	f.Latest = append(f.Latest, failure{message, 1, tick})
}

func (f *failures) clone() failures { return failures{append([]failure{}, f.Latest...), f.Dropped} }

func (f *failures) clear() { *f = failures{} }
