package autodiff

import "github.com/deepmod-go/deepmod/internal/kernel"

// MaxOrder is the highest order of a [Series].
const MaxOrder = kernel.MaxOrder

// A Series asks for the derivatives along one direction, from the first up to
// Order. A mixed derivative is a combination of series along diagonals.
type Series struct {
	Direction []float64 // a component for each input
	Order     int
}

// A Batch is a number of points at which the same derivatives are wanted.
//
// Each output of the network has several channels there. Channel 0 is its
// value, then come the derivatives of the first series, and so on.
type Batch struct {
	Points int
	Series []Series
}

// Channels counts the channels.
func (b Batch) Channels() int { return b.Channel(len(b.Series), 1) }

// Channel returns the channel of a series' derivative of the given order.
func (b Batch) Channel(series, order int) int {
	if order == 0 {
		return 0
	}
	channel := order
	for _, s := range b.Series[:series] {
		channel += s.Order
	}
	return channel
}

// factorials returns what turns each channel's Taylor coefficient into a derivative.
func (b Batch) factorials() []float64 {
	factors := []float64{1}
	for _, s := range b.Series {
		factorial := 1.0
		for k := 1; k <= s.Order; k++ {
			factorial *= float64(k)
			factors = append(factors, factorial)
		}
	}
	return factors
}

// tiles counts those that the points need.
func (b Batch) tiles() int { return (b.Points + b.tilePoints() - 1) / b.tilePoints() }

// tilePoints is how many points go through the network together: few enough to
// stay in the cache, and a multiple of the four blocks that a product takes at once.
func (b Batch) tilePoints() int {
	return 4 * kernel.Lanes * max(1, (4+b.Channels()/2)/b.Channels())
}
