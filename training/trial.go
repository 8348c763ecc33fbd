package training

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/nn"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A trial is a mask with networks that were trained on it, and the best misfit
// to the data that it allows. Each slice has an entry for each window.
type trial struct {
	networks []nn.Network
	parts    []*linearisation
	accounts []account
	// sizes has the root mean square of each term, and last of the left side.
	sizes []float64

	// problem pools the windows, each in units of its own noise, so that a residual is a χ².
	problem *sparsity.LeastSquares
	sparsity.Fit
	// shift is the χ² between the coefficients that trained the networks and the fitted ones.
	shift float64
	// rounds counts how often the mask has been trained.
	rounds int
}

// newTrial fits a support to the windows' linearisations.
func newTrial(windows []*window, networks []nn.Network, parts []*linearisation, support sparsity.Support) (*trial, error) {
	t := &trial{networks: networks, parts: parts, accounts: slices.Repeat([]account{{total: 1, samples: 1}}, len(parts))}
	for j := range parts[0].raw.Rows {
		sum := 0.0
		for _, part := range parts {
			sum += meanSquare(part.raw.Row(j))
		}
		t.sizes = append(t.sizes, math.Sqrt(sum/float64(len(parts))))
	}
	// The windows' variances depend on the fit, and the fit on them.
	for range min(len(parts)+1, 4) {
		var err error
		if t.problem, err = sparsity.NewLeastSquares(linalg.Design(t.pooled(windows))); err != nil {
			return nil, err
		}
		t.Fit = t.problem.Fit(support)
		for i, part := range parts {
			t.accounts[i] = part.account(windows[i], t.Fit)
		}
	}
	return t, nil
}

// inflation makes up for the part of the noise that the network absorbs.
func (l *linearisation) inflation(w *window) float64 {
	n := float64(len(w.values))
	return n / max(n-l.freedom, 1)
}

// combine returns the sum of some columns, each times its coefficient.
func combine(columns linalg.Matrix, support sparsity.Support, coefficients []float64) []float64 {
	sum := make([]float64, columns.Columns)
	for i, j := range support {
		floats.AddScaled(sum, coefficients[i], columns.Row(j))
	}
	return sum
}

// residual returns what a fit leaves of the target.
func (l *linearisation) residual(fit sparsity.Fit) []float64 {
	residual := combine(l.columns, fit.Support, fit.Coefficients)
	floats.Sub(residual, l.columns.Row(l.columns.Rows-1))
	return residual
}

// pooled joins the windows' columns, scaled so that their squares add up to a χ².
func (t *trial) pooled(windows []*window) linalg.Matrix {
	return t.join(func(i int, part *linearisation) (linalg.Matrix, float64) {
		return part.columns, part.inflation(windows[i]) / t.accounts[i].unit()
	})
}

// raw joins the windows' terms and left sides, as the networks have them.
func (t *trial) raw() linalg.Matrix {
	return t.join(func(_ int, part *linearisation) (linalg.Matrix, float64) { return part.raw, 1 })
}

// join lays a matrix from each window end to end, each with a weight on its squares.
func (t *trial) join(of func(i int, part *linearisation) (linalg.Matrix, float64)) linalg.Matrix {
	length := 0
	for i, part := range t.parts {
		m, _ := of(i, part)
		length += m.Columns
	}
	joined, from := linalg.NewMatrix(t.parts[0].columns.Rows, length), 0
	for i, part := range t.parts {
		m, weight := of(i, part)
		for j := range joined.Rows {
			floats.ScaleTo(joined.Row(j)[from:][:m.Columns], math.Sqrt(weight), m.Row(j))
		}
		from += m.Columns
	}
	return joined
}

// stdErrors returns the standard error of each coefficient.
func (t *trial) stdErrors(windows []*window) []float64 {
	pooled, errors := t.pooled(windows), make([]float64, len(t.Support))
	for k := range errors {
		covariances := make([]float64, len(t.Support))
		for j, root := range t.Root {
			covariances[j] = floats.Dot(t.Root[k], root)
		}
		// The coefficient is this vector times the target.
		influence := combine(pooled, t.Support, covariances)
		// The windows' noise is independent, but their networks all err towards a smoother field.
		var variance, bias float64
		for i, a := range t.accounts {
			own := influence[:t.parts[i].columns.Columns]
			share := floats.Dot(own, own) / a.unit()
			variance, bias = variance+share*a.noise(), bias+math.Sqrt(share*a.bias())
			influence = influence[len(own):]
		}
		errors[k] = math.Sqrt(variance + bias*bias)
	}
	return errors
}

// freedom is the effective number of parameters in all the networks.
func (t *trial) freedom() float64 {
	sum := 0.0
	for _, part := range t.parts {
		sum += part.freedom
	}
	return sum
}

// unexplained returns the share of the left side's mean square that the equation
// leaves, on the networks as they are.
func (t *trial) unexplained() float64 {
	raw := t.raw()
	residual, left := combine(raw, t.Support, t.Coefficients), raw.Row(raw.Rows-1)
	floats.Sub(residual, left)
	return meanSquare(residual) / meanSquare(left)
}

// occam returns Occam's penalty for a fit on the trial's linearisation.
func (t *trial) occam(fit sparsity.Fit) float64 {
	return judge.Occam(fit, func(j int) float64 { return t.sizes[j] / t.sizes[len(t.sizes)-1] })
}
