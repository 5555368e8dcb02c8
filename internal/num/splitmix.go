package num

// This is the arithmetic of random.Stream, for inner loops. A Stream's methods
// take its address, which keeps its state out of a register.

// SplitMixStep is added to the state before each value.
const SplitMixStep = 0x9e3779b97f4a7c15

// SplitMix returns the random bits of a state.
func SplitMix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
