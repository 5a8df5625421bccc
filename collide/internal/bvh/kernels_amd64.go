//go:build !purego

package bvh

import "golang.org/x/sys/cpu"

//go:generate go run -C gen . -out ../kernels_amd64.s

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1

func measure(items []Item, e *extent) {
	if hasAVX2 {
		measureAVX2(items, e)
	} else {
		measureGo(items, e)
	}
}

func search(b *bins, items []Item) {
	if hasAVX2 {
		searchAVX2(b, items)
	} else {
		searchGo(b, items)
	}
}

func partition(dst, src []Item, p *plane) int {
	if hasAVX2 {
		return partitionAVX2(dst, src, p)
	}
	return partitionGo(dst, src, p)
}

func rayLeaf(r *RayWalk, nodes []Node) Ref {
	if hasAVX2 {
		return rayLeafAVX2(r, nodes)
	}
	return rayLeafGo(r, nodes)
}

func rayPacket(r *RayWalk, nodes []Node, packets []Packet) Ref {
	if hasAVX2 {
		return rayPacketAVX2(r, nodes, packets)
	}
	return rayPacketGo(r, nodes, packets)
}

func boxLeaf(w *BoxWalk, nodes []Node) Ref {
	if hasAVX2 {
		return boxLeafAVX2(w, nodes)
	}
	return boxLeafGo(w, nodes)
}

// The kernels check no bounds, and none takes an empty slice. They get field
// offsets from the compiler, but ./gen knows the sizes of Item, Node and Packet.

//go:noescape
func measureAVX2(items []Item, e *extent)

//go:noescape
func searchAVX2(b *bins, items []Item)

//go:noescape
func partitionAVX2(dst, src []Item, p *plane) int

//go:noescape
func rayLeafAVX2(r *RayWalk, nodes []Node) Ref

//go:noescape
func rayPacketAVX2(r *RayWalk, nodes []Node, packets []Packet) Ref

//go:noescape
func boxLeafAVX2(w *BoxWalk, nodes []Node) Ref
