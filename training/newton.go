package training

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/internal/judge"
	"github.com/deepmod-go/deepmod/internal/linalg"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A descent fits curves and a law's coefficients together, by Gauss-Newton steps.
type descent struct {
	curves
	w *window
	// b holds the coefficients, and has been evaluated on the curves.
	b *balance
	// ridge is the penalty on each coefficient, as it is for a column of unit norm.
	ridge       float64
	constraints []sparsity.Constraint
}

func (c curves) descend(w *window, l law) *descent {
	d := &descent{curves: c, w: w, b: newBalance(w.problem, l, len(c.times))}
	c.evaluate(w.problem, d.b)
	return d
}

func (d *descent) fitted() fitted { return fitted{d.curves, d.b.law} }

func (d *descent) misfit() []float64 {
	return floats.SubTo(make([]float64, len(d.w.values)), d.atReadings(d.w.problem), d.w.values)
}

// strain returns the residuals' mean square.
func (d *descent) strain() (sum float64) {
	residual, scales := make([]float64, len(d.times)), d.scales(1/float64(len(d.b.sides)))
	for e := range d.b.sides {
		d.b.residual(residual, e)
		floats.Mul(residual, scales)
		sum += floats.Dot(residual, residual)
	}
	return sum
}

// sharpen adds knots where the pieces are too long, and reports whether it has. Their residual
// changes sign from point to point, where that of a wrong equation is smooth.
func (d *descent) sharpen(weight float64) bool {
	residual, scales := make([]float64, len(d.times)), d.scales(weight/float64(len(d.b.sides)))
	squares := make([]float64, len(d.times))
	for e := range d.b.sides {
		d.b.residual(residual, e)
		for i := 1; i < len(residual)-1; i++ {
			zigzag := scales[i] * (residual[i]/2 - residual[i-1]/4 - residual[i+1]/4)
			squares[i] += zigzag * zigzag
		}
	}
	n := len(d.w.values)
	enough := 0.3*meanSquare(d.misfit())/float64(n) + 3e-9
	if rough := floats.Sum(squares); rough < enough || rough < 0.03*weight*d.strain() || len(d.times) > 8*n/len(d.w.fields)+400 {
		return false
	}
	finer := d.remeshed(d.w.problem, d.split(squares, max(enough, floats.Sum(squares)/20)/float64(len(squares))))
	d.curves, d.b = finer, finer.descend(d.w, d.b.law).b
	return true
}

// loss has a weight on the strain, and a row of penalties for the coefficients.
func (d *descent) loss(weight float64, penalties []float64) float64 {
	sum := weight * d.strain()
	for i, misfit := range d.misfit() {
		sum += misfit * misfit * d.w.weights[i] / float64(len(d.w.values))
	}
	d.eachAnchor(d.w, func(_, _ int, _, pull float64) { sum += pull * pull })
	for j, coefficient := range d.b.coefficients {
		sum += coefficient * coefficient * penalties[j] * penalties[j]
	}
	return sum
}

// step moves downhill, and returns its gain as a χ².
func (d *descent) step(weight float64) (float64, error) {
	projected, moves := d.regress(d.w, d.b, d.b, &lineariser{}, weight)
	columns, scales := len(d.b.Columns), d.scales(d.ridge*weight/float64(len(d.b.sides)))
	penalties, priors := make([]float64, columns), linalg.NewMatrix(columns+1, columns)
	for j, c := range d.b.Columns {
		s := d.b.sides[c.Equation]
		penalties[j] = floats.Norm(floats.MulTo(make([]float64, len(scales)), scales, s.columns.Row(j-s.from)), 2)
		priors.Row(j)[j] = penalties[j]
	}
	move, from := slices.Clone(moves.Row(columns)), d.b.coefficients
	to := from
	if columns > 0 {
		x, y := linalg.Design(linalg.Join([]linalg.Matrix{projected, priors}))
		problem, err := sparsity.NewLeastSquaresOn(d.w.pool, x, y)
		if err != nil {
			return 0, judge.TooLarge()
		}
		to = problem.Constrained(d.constraints).Fit(d.b.All()).Coefficients
	}
	for j, coefficient := range to {
		floats.AddScaled(move, -coefficient, moves.Row(j))
	}

	start, before := d.curves, d.loss(weight, penalties)
	for _, share := range []float64{1, 0.4, 0.15, 0.04, 0} {
		d.curves, d.b.coefficients = start.moved(move, share), floats.ScaleTo(make([]float64, columns), 1-share, from)
		floats.AddScaled(d.b.coefficients, share, to)
		d.evaluate(d.w.problem, d.b)
		if after := d.loss(weight, penalties); after < before {
			d.w.meanSquare = meanSquare(d.misfit())
			return float64(len(d.w.values)) * (before - after) / (after + 1e-8*float64(len(d.w.values))), nil
		}
	}
	return 0, nil
}

// mostSharpenings bounds how often one fit adds knots. A term that jumps would ask for more without end.
const mostSharpenings = 3

func (c curves) fitLibrary(ctx context.Context, w *window, m menu, _ effort, budget float64) (libraryFit, error) {
	const mostSteps, rise = 16, 4
	d := c.descend(w, law{menu: m, centred: true})
	d.b.refit()
	d.ridge = 1e-6
	strength := fullStrength / 4096.0
	for step, full, sharpened := 0, 0, 0; step < mostSteps && full < 2 && ctx.Err() == nil && w.step(); step++ {
		next := min(strength*rise, fullStrength, budget/d.strain())
		if next < 1.5*strength && step > 2 {
			if full++; sharpened < mostSharpenings && d.sharpen(linearStrength*fullStrength) {
				full, sharpened = 0, sharpened+1
			}
		}
		strength = next
		if _, err := d.step(strength); err != nil {
			return libraryFit{}, err
		}
	}
	return libraryFit{d.fitted(), d.misfit(), strength}, ctx.Err()
}

func (c curves) fitLaw(ctx context.Context, w *window, l law, _ effort, strength float64) (fitted, error) {
	const mostSteps, enough = 8, 0.3
	d := c.descend(w, l)
	d.constraints = l.constraints()
	// A weak hold first lets the curves find their phase.
	weight := linearStrength * strength / 30
	for step, sharpened := 0, 0; step < mostSteps+sharpened && ctx.Err() == nil && w.step(); step++ {
		gain, err := d.step(weight)
		if err != nil {
			return fitted{}, err
		}
		if weight = linearStrength * strength; step == 0 || gain > enough {
			continue
		}
		if sharpened++; sharpened > mostSharpenings || !d.sharpen(weight) {
			break
		}
	}
	return d.fitted(), ctx.Err()
}
