// Package twin supports the code that cmd/weftvec generates. Programs have no
// need to call it, except to ask [Lanes] which instructions are in use.
package twin
