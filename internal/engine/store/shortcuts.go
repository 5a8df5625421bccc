//go:build !weftplain

package store

// ShortCuts is false in a build with the tag weftplain, where every call takes
// its full path. A short cut may only save time: both builds give the same ids,
// stamps and row order, and the model tests hold them to that.
const ShortCuts = true
