// Package inspect answers "why did this run?" and "why did this wait?", as Go
// data for tests and on web pages for people.
//
// Nothing is recorded until [Watch] or [Handler] is called. Then, by question:
//
//   - Where does the time go? [Diagnostics.Systems], [Diagnostics.Frames], [Diagnostics.WriteTrace].
//   - Why did it wait? [Diagnostics.Graph], [Diagnostics.Frames], [Diagnostics.WriteDOT].
//   - Why did it run? [Diagnostics.WhyRan].
//   - Who changes the structure? [Diagnostics.Changes].
//   - Where does the memory go? [Diagnostics.Archetypes], [Diagnostics.Fragmenters].
//   - What else goes on? [Diagnostics.Relations], [Diagnostics.Observers], [Diagnostics.Events].
//   - What should I mend? [Diagnostics.Findings].
//
// The pages of [Handler] also show entities, joins, indexes, and what differs between two moments.
package inspect
