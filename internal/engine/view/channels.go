package view

import "github.com/weft/weft/internal/engine/schedule"

// Channel describes one type of event.
type Channel struct {
	Name string
	// Sent counts all so far, and Held those that are kept for a reader.
	Sent uint64
	Held int
	// Senders and Receivers have a name for each field of a system or an observer.
	Senders, Receivers []string
}

// Channels returns the types of event that the world has used.
func (w *World) Channels() []Channel {
	core := w.parts()
	channels, byKey := make([]Channel, len(core.Channels)), map[any]*Channel{}
	for i, ch := range core.Channels {
		channels[i] = Channel{Name: ch.Name, Sent: ch.Sent(), Held: ch.Held()}
		byKey[ch] = &channels[i]
	}
	note := func(name string, j *schedule.Job) {
		for _, claim := range j.Claims {
			switch ch := byKey[claim.Key]; {
			case ch == nil:
			case claim.Writes:
				ch.Senders = append(ch.Senders, name)
			default:
				ch.Receivers = append(ch.Receivers, name)
			}
		}
	}
	for j := range core.Scheduler.Root.AllJobs {
		note(j.System.Name, j)
	}
	for _, o := range core.Observers() {
		note(o.String(), o.Job)
	}
	return channels
}
