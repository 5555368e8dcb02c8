package integer

import "math/bits"

// combine sets each entry of row to (keep*row + add*other) >> shift and returns
// the size of the largest. It overwrites sum. This is the solvers' inner loop,
// so the commonest widths are written out.
func combine(row, other []uint64, keep, add, sum number, shift int) int {
	w := len(sum)
	switch {
	case w == 1:
		return combine1(row, other, keep[0], add[0], uint(shift))
	case w == 2 && shift < 64:
		return combine2(row, other, keep, add, uint(shift))
	}
	size := 0
	for ; len(row) > 0; row, other = row[w:], other[w:] {
		x := number(row[:w])
		switch w {
		case 3:
			sumOfProducts3((*[3]uint64)(sum), (*[3]uint64)(x), (*[3]uint64)(keep), (*[3]uint64)(other), (*[3]uint64)(add))
		case 4:
			sumOfProducts4((*[4]uint64)(sum), (*[4]uint64)(x), (*[4]uint64)(keep), (*[4]uint64)(other), (*[4]uint64)(add))
		default:
			sumOfProducts(sum, x, keep, other, add)
		}
		x.setShifted(sum, shift)
		size = max(size, x.size())
	}
	return size
}

// accumulate adds a*b to a number of three words.
func accumulate(low, middle, high, a, b uint64) (_, _, _ uint64) {
	upper, lower := bits.Mul64(a, b)
	low, carry := bits.Add64(low, lower, 0)
	middle, carry = bits.Add64(middle, upper, carry)
	high, _ = bits.Add64(high, 0, carry)
	return low, middle, high
}

// sumOfProducts sets z to a*b + c*d. It finishes one word of z at a time, which
// keeps the carries in registers.
func sumOfProducts(z, a, b, c, d number) {
	a, b, c, d = a[:len(z)], b[:len(z)], c[:len(z)], d[:len(z)]
	var low, middle, high uint64
	for k := range z {
		for i := 0; i <= k; i++ {
			low, middle, high = accumulate(low, middle, high, a[i], b[k-i])
			low, middle, high = accumulate(low, middle, high, c[i], d[k-i])
		}
		z[k], low, middle, high = low, middle, high, 0
	}
}

func sumOfProducts3(z, a, b, c, d *[3]uint64) {
	w0, w1, w2 := accumulate(0, 0, 0, a[0], b[0])
	w0, w1, w2 = accumulate(w0, w1, w2, c[0], d[0])
	w1, w2, _ = accumulate(w1, w2, 0, a[0], b[1])
	w1, w2, _ = accumulate(w1, w2, 0, a[1], b[0])
	w1, w2, _ = accumulate(w1, w2, 0, c[0], d[1])
	w1, w2, _ = accumulate(w1, w2, 0, c[1], d[0])
	w2 += a[0]*b[2] + a[1]*b[1] + a[2]*b[0] + c[0]*d[2] + c[1]*d[1] + c[2]*d[0]
	z[0], z[1], z[2] = w0, w1, w2
}

func sumOfProducts4(z, a, b, c, d *[4]uint64) {
	w0, w1, w2 := accumulate(0, 0, 0, a[0], b[0])
	z[0], w1, w2 = accumulate(w0, w1, w2, c[0], d[0])
	w1, w2, w3 := accumulate(w1, w2, 0, a[0], b[1])
	w1, w2, w3 = accumulate(w1, w2, w3, a[1], b[0])
	w1, w2, w3 = accumulate(w1, w2, w3, c[0], d[1])
	z[1], w2, w3 = accumulate(w1, w2, w3, c[1], d[0])
	w2, w3, _ = accumulate(w2, w3, 0, a[0], b[2])
	w2, w3, _ = accumulate(w2, w3, 0, a[1], b[1])
	w2, w3, _ = accumulate(w2, w3, 0, a[2], b[0])
	w2, w3, _ = accumulate(w2, w3, 0, c[0], d[2])
	w2, w3, _ = accumulate(w2, w3, 0, c[1], d[1])
	z[2], w3, _ = accumulate(w2, w3, 0, c[2], d[0])
	z[3] = w3 + a[0]*b[3] + a[1]*b[2] + a[2]*b[1] + a[3]*b[0] + c[0]*d[3] + c[1]*d[2] + c[2]*d[1] + c[3]*d[0]
}

// combine1 is combine for entries of one word.
func combine1(row, other []uint64, keep, add uint64, shift uint) int {
	var used uint64
	other = other[:len(row)]
	for j, x := range row {
		x = uint64(int64(keep*x+add*other[j]) >> (shift & 63))
		row[j] = x
		used |= x ^ signWord(x)
	}
	return bits.Len64(used)
}

// combine2 is combine for entries of two words and a shift below 64.
func combine2(row, other []uint64, keep, add number, shift uint) int {
	var usedLow, usedHigh uint64
	keepLow, keepHigh, addLow, addHigh := keep[0], keep[1], add[0], add[1]
	other = other[:len(row)]
	for j := 1; j < len(row); j += 2 {
		high, low := bits.Mul64(row[j-1], keepLow)
		otherHigh, otherLow := bits.Mul64(other[j-1], addLow)
		low, carry := bits.Add64(low, otherLow, 0)
		high, _ = bits.Add64(high, otherHigh, carry)
		high += row[j-1]*keepHigh + row[j]*keepLow + other[j-1]*addHigh + other[j]*addLow
		low, high = low>>(shift&63)|high<<1<<(^shift&63), uint64(int64(high)>>(shift&63))
		row[j-1], row[j] = low, high
		usedLow |= low ^ signWord(high)
		usedHigh |= high ^ signWord(high)
	}
	if usedHigh != 0 {
		return 64 + bits.Len64(usedHigh)
	}
	return bits.Len64(usedLow)
}
