// Package blob holds immutable data that is usable as it is read: meshes,
// clips, navigation grids, tables.
//
// A blob is one run of bytes with a root struct of type T. Where an ordinary
// struct has a slice or a string, T has an [Array] or a [String]: an offset from
// the start of the blob and a length. So nothing is decoded or patched on
// loading, a struct can be copied out of its blob and still be used, and the
// garbage collector has nothing to scan.
//
//   - Make one: [Builder], [NewArray], [NewString], [Build].
//   - Read one: [Ref.Get], [Slice], [Text].
//   - Store one: [Ref.Bytes], [Load], [Validator].
//   - Store one in a smaller form than it is used in: [Unpacker], [Unpack].
//   - Keep equal blobs once: [Pool], [Share], [Ref.Hash].
//   - Handle a Ref of unknown type, as a serializer must: [TypeOf].
//
// A blob may hold bools, numbers of fixed size, Go arrays, structs, Arrays and
// Strings. Anything else is refused by field name, as is a struct that 32-bit
// and 64-bit platforms would lay out differently. Equal content therefore gives
// equal bytes everywhere.
package blob
