//go:build !amd64 || purego

package bvh

func measure(items []Item, e *extent)         { measureGo(items, e) }
func search(b *bins, items []Item)            { searchGo(b, items) }
func partition(dst, src []Item, p *plane) int { return partitionGo(dst, src, p) }
func boxLeaf(w *BoxWalk, nodes []Node) Ref    { return boxLeafGo(w, nodes) }
func rayLeaf(r *RayWalk, nodes []Node) Ref    { return rayLeafGo(r, nodes) }

func rayPacket(r *RayWalk, nodes []Node, packets []Packet) Ref {
	return rayPacketGo(r, nodes, packets)
}
