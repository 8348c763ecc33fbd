package datafile

import (
	"encoding/binary"
	"math"
)

// powersOfTen are those that a float holds exactly.
var powersOfTen = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// scanShort reads a number such as -12.5 or 1.25e-03 from the start of some text, several times as fast as strconv
// and to the same bits. It gives a length of 0 for one of over 19 digits, or far from 1 in size.
func scanShort(text string) (value float64, length int, hasPoint bool) {
	if text == "" {
		return 0, 0, false
	}
	var digits, sign uint64
	if text[0] == '-' {
		sign = 1
	}
	at, places := int(sign), 0
	for ; at < len(text) && text[at]-'0' <= 9 && digits < 1e18; at++ {
		digits = 10*digits + uint64(text[at]-'0')
	}
	count := at - int(sign)
	if hasPoint = at < len(text) && text[at] == '.'; hasPoint {
		at++
		first := at
		for more := true; more && at+8 <= len(text) && digits < 1e11; {
			n, next := leadingDigits(binary.LittleEndian.Uint64([]byte(text[at : at+8])))
			digits, at, more = digits*shifts[n]+next, at+n, n == 8
		}
		for ; at < len(text) && text[at]-'0' <= 9 && digits < 1e18; at++ {
			digits = 10*digits + uint64(text[at]-'0')
		}
		places = at - first
		count += places
	}
	if at+len("e-03") <= len(text) && text[at]|0x20 == 'e' {
		if mark, tens, ones := text[at+1], text[at+2]-'0', text[at+3]-'0'; tens <= 9 && ones <= 9 && (mark == '-' || mark == '+') {
			at, places = at+len("e-03"), places+(int(mark)-',')*int(10*tens+ones) // a comma lies between the signs
		}
	}
	if count == 0 || at < len(text) && text[at]-'0' <= 9 {
		return 0, 0, false
	}
	// Where both are exact, one operation rounds rightly (Clinger 1990).
	switch isExact := digits < 1<<53; {
	case isExact && uint(places) < uint(len(powersOfTen)):
		value = float64(int64(digits)) / powersOfTen[places]
	case isExact && uint(-places) < uint(len(powersOfTen)):
		value = float64(int64(digits)) * powersOfTen[-places]
	case uint(places) >= uint(len(powersOfTen)):
		return 0, 0, false
	default:
		var isSure bool
		if value, isSure = divide(digits, powersOfTen[places]); !isSure {
			return 0, 0, false
		}
	}
	return math.Float64frombits(math.Float64bits(value) | sign<<63), at, hasPoint
}

var shifts = [...]uint64{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// leadingDigits counts and reads the digits that eight bytes start with. It has no branch for their number to upset.
func leadingDigits(word uint64) (count int, value uint64) {
	const eachByte = 0x0101010101010101
	word ^= '0' * eachByte
	others := (word + (0x80-10)*eachByte | word) & (0x80 * eachByte)
	count = int((others - 1) &^ others >> 7 & eachByte * eachByte >> 56) // package bits is slower, without GOAMD64=v3
	half := uint(32-4*count) & 63
	word = word << half << half
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff // pairs, then fours, then all
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return count, (word*10000 + word>>32) & 0xffffffff
}

// divide returns the rightly rounded quotient, unless that is too near a tie to be sure of.
func divide(digits uint64, power float64) (float64, bool) {
	rounded := float64(digits)
	quotient := rounded / power
	// A fused multiply-add gives the exact remainder.
	rest := (math.FMA(-quotient, power, rounded) + float64(int64(digits-uint64(rounded)))) / power
	low, high := quotient+rest*(1-1e-9), quotient+rest*(1+1e-9)
	return low, low == high
}
