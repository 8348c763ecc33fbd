package autodiff

import (
	"slices"

	"github.com/deepmod-go/deepmod/internal/kernel"
)

type matrix = kernel.Matrix[float32]

// A tile takes some of a batch's points through the network, and keeps what
// the adjoint needs. Its matrices are jets, laid out as package kernel says.
type tile struct {
	kernels       *kernel.Set
	batch         int
	first, points int // within the batch
	room          int // the most points that it can hold
	orders        []int
	factorials    []float64
	// inputs[l] feeds layer l. Its last row is the constant 1, for the bias.
	inputs []matrix
	// cosines[l] is the derivative of layer l's sine. The last is the network's output.
	cosines []matrix
}

// newTile returns one for as many of a batch's points as fit, from the first given.
func newTile(b Batch, first int) *tile {
	points := min(b.tilePoints(), b.Points-first)
	return &tile{kernels: kernel.Active(), first: first, points: points, room: points, factorials: b.factorials()}
}

// columns is the width of each of the tile's matrices.
func (t *tile) columns() int { return kernel.Padded[float32](t.points) * len(t.factorials) }

// size counts the numbers in all of those.
func (t *tile) size(sizes []int) (numbers int) {
	for l, size := range sizes[:len(sizes)-1] {
		numbers += (size + 1 + sizes[l+1]) * kernel.Stride[float32](t.columns())
	}
	return numbers
}

// settle lays the tile's matrices out in some zeros.
func (t *tile) settle(zeros []float32, sizes []int, b Batch) {
	take := func(rows int) matrix {
		m := matrix{Data: zeros}.Reshaped(rows, t.columns())
		zeros = zeros[len(m.Data):]
		return m
	}
	// The adjoint goes from the last layer down, and its products fetch the rows that follow their own.
	t.inputs, t.cosines = make([]matrix, len(sizes)-1), make([]matrix, len(sizes)-1)
	for l, size := range slices.Backward(sizes[:len(sizes)-1]) {
		t.cosines[l], t.inputs[l] = take(sizes[l+1]), take(size+1)
		t.fill(t.inputs[l].Row(size), 0, 1)
	}
	for i, s := range b.Series {
		t.orders = append(t.orders, s.Order)
		for input, component := range s.Direction {
			if s.Order > 0 {
				t.fill(t.inputs[0].Row(input), b.Channel(i, 1), float32(component))
			}
		}
	}
}

// eachBlock pairs up the blocks of one channel in a row of jets with the same
// points in a vector that covers the whole batch.
func (t *tile) eachBlock(row []float32, channel int, vector []float64, visit func(block []float32, part []float64)) {
	vector = vector[min(t.first, len(vector)):min(t.first+t.points, len(vector))]
	for from := 0; from < len(vector); from += kernel.Lanes {
		part := vector[from:min(from+kernel.Lanes, len(vector))]
		visit(row[from*len(t.factorials)+channel*kernel.Lanes:][:len(part)], part)
	}
}

func (t *tile) fill(row []float32, channel int, x float32) {
	for p := range t.points {
		row[(p/kernel.Lanes*len(t.factorials)+channel)*kernel.Lanes+p%kernel.Lanes] = x
	}
}

// read copies the tile's part of a vector into one channel of a row.
func (t *tile) read(row []float32, channel int, vector []float64) {
	factorial := t.factorials[channel]
	t.eachBlock(row, channel, vector, func(block []float32, part []float64) {
		for i, x := range part {
			block[i] = float32(factorial * x)
		}
	})
}

// write is the reverse of read.
func (t *tile) write(vector []float64, row []float32, channel int) {
	factorial := t.factorials[channel]
	t.eachBlock(row, channel, vector, func(block []float32, part []float64) {
		for i, x := range block {
			part[i] = factorial * float64(x)
		}
	})
}

// setPoints reads the tile's own from those of its batch.
func (t *tile) setPoints(at [][]float64) {
	for input, coordinate := range at {
		t.read(t.inputs[0].Row(input), 0, coordinate)
	}
}

// writeAll writes every channel of the outputs.
func (t *tile) writeAll(out matrix, vector func(output, channel int) []float64) {
	for output := range out.Rows {
		for channel := range t.factorials {
			t.write(vector(output, channel), out.Row(output), channel)
		}
	}
}

// readAll is the reverse, and clears the padding.
func (t *tile) readAll(out matrix, vector func(output, channel int) []float64) {
	out.Clear()
	for output := range out.Rows {
		for channel := range t.factorials {
			t.read(out.Row(output), channel, vector(output, channel))
		}
	}
}

// forward runs the network, and returns the jets of its outputs.
func (t *tile) forward(w Weights) matrix {
	last := len(t.cosines) - 1
	for l, z := range t.cosines[:last] {
		sines := t.inputs[l+1].RowRange(0, z.Rows)
		t.kernels.MultiplyTransposed(z, w.Layer(l), t.inputs[l], sines)
		t.kernels.Sine(sines, z, t.orders)
	}
	t.kernels.MultiplyTransposed(t.outputs(), w.Layer(last), t.inputs[last])
	return t.outputs()
}

func (t *tile) outputs() matrix { return t.cosines[len(t.cosines)-1] }

// backward carries d, the adjoint of the outputs, down through the layers. It shows visit each
// layer's input and the adjoint of its Wx + b. Those take turns in some scratch space, where d may
// be in the first. A tile of values alone can do without that, and then loses its cosines.
func (t *tile) backward(w Weights, d matrix, scratch *[2]matrix, visit func(layer int, in, d matrix)) {
	for l := w.Layers() - 1; ; l-- {
		visit(l, t.inputs[l], d)
		if l == 0 {
			return
		}
		below := t.cosines[l-1]
		if scratch != nil {
			below = scratch[1].Reshaped(w.Sizes[l], d.Columns)
			scratch[0], scratch[1] = below, scratch[0]
		}
		t.kernels.SineAdjoint(below, w.Layer(l).RowRange(0, w.Sizes[l]), d, t.cosines[l-1], t.orders)
		d = below
	}
}
