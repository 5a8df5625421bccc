// Package replica keeps copies of a world's entities in other worlds, by deltas: the bytes
// of what has changed since a client last acknowledged anything.
//
//   - Serve a world: [NewServer], and [Server.Capture] once a tick.
//   - Choose which entities some clients get: [Server.NewView], [View.SetEntities].
//   - Make the bytes for a client: [View.Delta], from its last [Ack].
//   - Receive them, in any order, any number of times or never: [NewClient], [Client.Apply], [Client.Ack].
//   - Go between the server's entities and a client's: [ID], [Client.Entity].
//
// The package does no networking and needs no code for any type: values are stored as in scenes.
package replica
