package autodiff

import (
	"slices"

	"github.com/deepmod-go/deepmod/internal/gpu"
	"github.com/deepmod-go/deepmod/internal/kernel"
)

// A cardFit takes a fit's steps on a GPU. There a whole batch is one wide tile, whose
// gradient is still summed over the processor's tiles, so that every bit is the same.
type cardFit struct {
	*Fit
	machine *gpu.Machine
	// wide has a tile for each of the tape's batches, and last one for the samples.
	wide                         []*tile
	weights, total               []float32
	sums                         partialSums
	replayForward, replayAdjoint func() error
}

// newCardFit has room for the most samples that the fit has had. Its machine must be closed.
func newCardFit(f *Fit, card gpu.Card) (_ *cardFit, err error) {
	c, sizes := &cardFit{Fit: f}, f.tape.sizes
	samples := Batch{Points: f.mostSamples}
	samples.Points = samples.tiles() * samples.tilePoints()
	batches := append(slices.Clip(f.tape.batches), samples)
	weights, parts := len(f.tape.weights.Flat), len(f.tape.tiles)+samples.tiles()
	numbers, scratch := (2+parts)*kernel.Stride[float32](weights)+kernel.Stride[float32](parts), 0
	for _, b := range batches {
		t := &tile{points: b.Points, factorials: b.factorials()}
		c.wide, numbers, scratch = append(c.wide, t), numbers+t.size(sizes), max(scratch, slices.Max(sizes)*kernel.Stride[float32](t.columns()))
	}
	if c.machine, err = gpu.NewMachine(card, numbers+2*scratch); err != nil {
		return nil, err
	}
	m := c.machine
	for i, t := range c.wide {
		t.kernels = m.Kernels
		t.settle(m.Take(t.size(sizes)), sizes, batches[i])
	}
	c.weights, c.total = m.Take(weights), m.Take(weights)
	c.sums = partialSums{matrix{Data: m.Take(parts * kernel.Stride[float32](weights))}, matrix{Data: m.Take(kernel.Stride[float32](parts))}}
	c.sums.resize(parts, weights)
	c.record(batches, &[2]matrix{{Data: m.Take(scratch)}, {Data: m.Take(scratch)}})
	if err := m.UploadAll(); err != nil {
		m.Close()
		return nil, err
	}
	return c, nil
}

func (c *cardFit) record(batches []Batch, scratch *[2]matrix) {
	m, w := c.machine, Weights{c.tape.sizes, c.weights}
	c.replayForward = m.Record(func() {
		m.Upload(c.weights)
		for _, t := range c.wide {
			if t.points > 0 {
				m.Upload(t.inputs[0].Data)
				m.Download(t.forward(w).Data)
			}
		}
	})
	c.replayAdjoint = m.Record(func() {
		m.Upload(c.sums.factors.Data)
		part := 0
		for i, t := range c.wide {
			if t.points > 0 {
				first, columns := Weights{w.Sizes, c.sums.parts.Row(part)}, batches[i].tilePoints()*len(t.factorials)
				m.Upload(t.outputs().Data)
				t.backward(w, t.outputs(), scratch, func(layer int, in, d matrix) { m.DotsByTile(first.Layer(layer), in, d, columns, c.sums.parts.Stride) })
				part += batches[i].tiles()
			}
		}
		c.sums.sum(m.Kernels, c.total)
		m.Download(c.total)
	})
}

func (c *cardFit) samples() *tile { return c.wide[len(c.wide)-1] }

func (c *cardFit) forward(y []float64) error {
	copy(c.weights, c.tape.weights.Flat)
	for _, t := range c.tape.tiles {
		for input := range t.inputs[0].Rows {
			copy(c.wide[t.batch].inputs[0].Row(input)[t.first*len(t.factorials):], t.inputs[0].Row(input))
		}
	}
	c.samples().setPoints(c.At)
	if err := c.replayForward(); err != nil {
		return err
	}
	for b := range c.tape.batches {
		c.wide[b].writeAll(c.wide[b].outputs(), c.tape.channelsOf(y, b))
	}
	out, size := c.samples().outputs(), Batch{}.tilePoints()
	c.squares = c.squares[:0]
	for first := 0; first < out.Columns; first += size {
		c.squares = append(c.squares, c.compare(out.ColumnRange(first, first+size), first))
	}
	return nil
}

func (c *cardFit) adjoint(gradient []float32, dy []float64) error {
	for b := range c.tape.batches {
		c.wide[b].readAll(c.wide[b].outputs(), c.tape.channelsOf(dy, b))
	}
	c.weighSamples(&c.sums, dy)
	err := c.replayAdjoint()
	copy(gradient, c.total)
	return err
}
