package integer

import (
	"cmp"
	"math/big"
	"math/bits"
)

// A number is an integer in two's complement, lowest word first. Arithmetic
// is on numbers of one length, and wraps around.
type number []uint64

// signWord returns all ones if the word's top bit is set, else zero.
func signWord(word uint64) uint64 { return uint64(int64(word) >> 63) }

func (x number) sign() int {
	if int64(x[len(x)-1]) < 0 {
		return -1
	}
	for _, word := range x {
		if word != 0 {
			return 1
		}
	}
	return 0
}

// size returns the number of bits below the sign. The magnitude is at most 2^size.
func (x number) size() int {
	sign := signWord(x[len(x)-1])
	for k := len(x) - 1; k >= 0; k-- {
		if x[k] != sign {
			return 64*k + bits.Len64(x[k]^sign)
		}
	}
	return 0
}

// trailingZeros requires that x is not zero.
func (x number) trailingZeros() int {
	k := 0
	for x[k] == 0 {
		k++
	}
	return 64*k + bits.TrailingZeros64(x[k])
}

func (x number) negate() {
	var borrow uint64
	for k := range x {
		x[k], borrow = bits.Sub64(0, x[k], borrow)
	}
}

// word returns the 64 bits of x from the given one upwards.
func (x number) word(from int) uint64 {
	k, shift := from/64, uint(from%64)
	low := signWord(x[len(x)-1])
	high := low
	if k < len(x) {
		low = x[k]
	}
	if k+1 < len(x) {
		high = x[k+1]
	}
	return low>>shift | high<<(64-shift)
}

// setShifted sets z to x>>shift. They must not overlap.
func (z number) setShifted(x number, shift int) {
	if shift >= 64 {
		for k := range z {
			z[k] = x.word(64*k + shift)
		}
		return
	}
	high := signWord(x[len(x)-1])
	for k := len(x) - 1; k >= 0; k-- {
		z[k], high = x[k]>>uint(shift)|high<<uint(64-shift), x[k]
	}
}

// addProduct adds x*y to z. It is quickest when x is the one with words of zero.
func (z number) addProduct(x, y number) {
	for i, factor := range x {
		if factor == 0 {
			continue
		}
		var carry uint64
		sum := z[i:]
		for k, word := range y[:len(sum)] {
			high, low := bits.Mul64(factor, word)
			low, c := bits.Add64(low, sum[k], 0)
			high, _ = bits.Add64(high, 0, c)
			sum[k], c = bits.Add64(low, carry, 0)
			carry, _ = bits.Add64(high, 0, c)
		}
	}
}

// setInverse sets z so that z*odd wraps around to 1, and overwrites rest.
func (z number) setInverse(odd, rest number) {
	// An odd number is its own inverse to 3 bits, and each Newton step doubles that.
	inverse := odd[0]
	for range 5 {
		inverse *= 2 - odd[0]*inverse
	}
	// Each word of z is chosen to clear the lowest word left in z*odd - 1.
	for k := range rest {
		rest[k] = ^uint64(0)
	}
	for k := range z {
		z[k] = -rest[k] * inverse
		rest[k:].addProduct(z[k:k+1], odd)
	}
}

func (z number) setBig(x *big.Int) {
	clear(z)
	for k, word := range x.Bits() {
		z[k*bits.UintSize/64] |= uint64(word) << (k * bits.UintSize % 64)
	}
	if x.Sign() < 0 {
		z.negate()
	}
}

func (x number) big() *big.Int {
	sign := signWord(x[len(x)-1])
	words := make([]big.Word, len(x)*64/bits.UintSize)
	for k := range words {
		words[k] = big.Word((x[k*bits.UintSize/64] ^ sign) >> (k * bits.UintSize % 64))
	}
	z := new(big.Int).SetBits(words)
	if sign != 0 {
		z.Not(z)
	}
	return z
}

// compareWordProducts compares a*b with c*d, all signed.
func compareWordProducts(a, b, c, d uint64) int {
	leftHigh, leftLow := signedProduct(a, b)
	rightHigh, rightLow := signedProduct(c, d)
	if leftHigh != rightHigh {
		return cmp.Compare(leftHigh, rightHigh)
	}
	return cmp.Compare(leftLow, rightLow)
}

func signedProduct(a, b uint64) (int64, uint64) {
	high, low := bits.Mul64(a, b)
	return int64(high - signWord(a)&b - signWord(b)&a), low
}

// compareProducts compares a*b with c*d. The leading bits nearly always settle it.
func compareProducts(a, b, c, d number) int {
	left, right := a.sign()*b.sign(), c.sign()*d.sign()
	if left != right || left == 0 {
		return cmp.Compare(left, right)
	}
	// Shifting a and c alike, and b and d alike, divides both products by the
	// same number. It moves each factor by less than 1, and so each product by
	// less than 2^63.
	first, second := max(a.size(), c.size(), 61)-61, max(b.size(), d.size(), 61)-61
	if first+second == 0 {
		return compareWordProducts(a[0], b[0], c[0], d[0])
	}
	leftHigh, _ := signedProduct(a.word(first), b.word(second))
	rightHigh, _ := signedProduct(c.word(first), d.word(second))
	if gap := leftHigh - rightHigh; gap > 1 || gap < -1 {
		return cmp.Compare(gap, 0)
	}
	x, y := a.big(), c.big()
	return x.Mul(x, b.big()).Cmp(y.Mul(y, d.big()))
}
