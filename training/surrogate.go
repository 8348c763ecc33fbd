package training

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/nn"
)

// A surrogate is a smooth function that stands in for the fields of a window: a
// network, or splines for a time series. Fitting one returns another.
type surrogate interface {
	// fitLibrary fits the data and all of a menu's terms, and keeps the weighted residual within a budget.
	fitLibrary(ctx context.Context, w *window, m menu, e effort, budget float64) (libraryFit, error)
	// fitLaw fits the data and one law. It may change the coefficients only if the window is all the data.
	fitLaw(ctx context.Context, w *window, l law, e effort, strength float64) (fitted, error)
	// balance evaluates a menu's terms at points that cover the window evenly.
	balance(w *window, m menu, at *lineariser) *balance
	// project makes a projection of a balance's columns, near a law whose residuals' mean square has some weight.
	project(ctx context.Context, w *window, near law, b *balance, at *lineariser, weight float64) (projection, error)
}

// fitted is a surrogate with the law that it was last held to.
type fitted struct {
	surrogate
	law law
}

// A libraryFit is the outcome of fitting a whole library.
type libraryFit struct {
	fitted
	// misfit is at each reading, and strength the weight that the residual reached.
	misfit   []float64
	strength float64
}

// A projection has a row for each column of a menu, for the target and for each probe.
// To first order, a change δ of the surrogate adds Jδ to the loss's rows. Minimising
// over δ takes J's span out of each of these. Their first entries belong to the readings.
type projection = linalg.Matrix

// A network is the surrogate for any data.
type network struct{ nn.Network }

// fieldsAt returns the network's value for each reading of a record.
func (n network) fieldsAt(r record, pool *parallel.Pool) []float64 {
	jets, values := n.JetsOn(pool, r.at), make([]float64, len(r.places))
	for f, jet := range jets {
		for i, place := range r.of(f, r.places) {
			r.of(f, values)[i] = jet[0][place]
		}
	}
	return values
}

func (n network) misfit(w *window) []float64 {
	values := n.fieldsAt(w.record, w.pool)
	return floats.SubTo(values, values, w.values)
}
