// Package replica keeps copies of a world's entities in other worlds, by deltas: the bytes
// of what has changed since a client last acknowledged anything.
//
// A [Server] captures its world once a tick. A [View] of it says which entities some clients
// get, and makes the delta for any [Ack] of theirs. A [Client] applies deltas in whatever order
// they arrive, any number of times or never, and says what to acknowledge.
//
// The package does no networking and needs no code for any type: values are stored as in scenes.
package replica
