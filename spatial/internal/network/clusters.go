package network

// Clusters calls found for each connected set of nodes that have the same colour and can grow no further.
func Clusters(n *Network, colour func(uint32) uint8, found func(colour uint8, nodes int64)) {
	seen := make([]uint64, (n.Nodes+63)/64)
	var front, next []uint32
	for start := range n.Nodes {
		if seen[start/64]>>(start%64)&1 != 0 {
			continue
		}
		seen[start/64] |= 1 << (start % 64)
		own, size := colour(uint32(start)), int64(0)
		for front = append(front, uint32(start)); len(front) > 0; front, next = next, front[:0] {
			size += int64(len(front))
			for _, i := range front {
				for j := range n.Around(i).All() {
					if seen[j/64]>>(j%64)&1 == 0 && colour(j) == own {
						seen[j/64] |= 1 << (j % 64)
						next = append(next, j)
					}
				}
			}
		}
		found(own, size)
	}
}
