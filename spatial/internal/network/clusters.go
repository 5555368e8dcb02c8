package network

// Strategies gives each node's strategy: one of Bytes, or else 0 where it has a bit set and 1 where not.
type Strategies struct {
	Bits  []uint64
	Bytes []uint8
}

// At returns a node's strategy.
func (c *Strategies) At(i uint32) uint8 {
	if c.Bytes != nil {
		return c.Bytes[i]
	}
	return uint8(^c.Bits[i/64] >> (i % 64) & 1)
}

// Clusters calls found for each connected set of nodes that have the same strategy and can grow no further.
func Clusters(n *Network, strategies *Strategies, found func(strategy uint8, nodes int64)) {
	seen := make([]uint64, (n.Nodes+63)/64)
	var front, next []uint32
	for start := range n.Nodes {
		if seen[start/64]>>(start%64)&1 != 0 {
			continue
		}
		seen[start/64] |= 1 << (start % 64)
		own, size := strategies.At(uint32(start)), int64(0)
		for front = append(front, uint32(start)); len(front) > 0; front, next = next, front[:0] {
			size += int64(len(front))
			for _, i := range front {
				for j := range n.Around(i).All() {
					if seen[j/64]>>(j%64)&1 == 0 && strategies.At(j) == own {
						seen[j/64] |= 1 << (j % 64)
						next = append(next, j)
					}
				}
			}
		}
		found(own, size)
	}
}
