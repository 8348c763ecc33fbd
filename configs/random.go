package configs

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/sampleuv"

	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/equation/simulate"
)

const (
	randomCases = 8
	// libraryOrder is the default library's highest power and highest derivative.
	libraryOrder = 5
	// randomPoints is the number of places in a record, over one period.
	randomPoints = 256
	maxDraws     = 10_000
)

func randomSuite(ctx context.Context, seed uint64) ([]*Config, error) {
	rng := rand.New(rand.NewPCG(seed, caseStream))
	var cases []*Config
	for i := range randomCases {
		// Sizes take turns, or the screen would leave mostly small equations.
		c, err := randomCase(ctx, rng, 2+int((seed+uint64(i))%3))
		if err != nil {
			return nil, err
		}
		c.Name = fmt.Sprintf("random-%d-%d", seed, i+1)
		cases = append(cases, c)
	}
	return cases, nil
}

// randomCase draws until an equation with size terms passes the screen.
func randomCase(ctx context.Context, rng *rand.Rand, size int) (*Config, error) {
	for range maxDraws {
		length := roundTo3(logUniform(rng, 0.1, 1000))
		initial := drawInitial(rng, length)
		start, err := tabulateInitial(ctx, initial, length)
		if err != nil {
			return nil, err
		}
		rate := logUniform(rng, 0.01, 100)
		terms := drawTerms(rng, size, start, rate)
		if !wellPosed(terms, start) {
			continue
		}
		c := &Config{Data: Data{Noise: 0.2, Samples: 2000, Simulate: &Simulation{
			Equation: []string{equation.Equation{LHS: equation.D("u", equation.Time, 1), Terms: terms}.String()},
			Initial:  map[string]string{"u": initial},
			Grid: map[string]Axis{
				equation.Time: {To: new(roundTo3(logUniform(rng, 1.5, 10) / rate))},
				"x":           {Period: length, Points: randomPoints},
			},
		}}}
		if ok, err := c.screen(ctx, terms); ok || err != nil {
			return c, err
		}
	}
	return nil, fmt.Errorf("none of %d random equations was stable", maxDraws)
}

// drawInitial returns a formula with 4 to 6 of the first 7 modes, and half the
// time an offset. Fewer modes could not tell the linear terms apart.
func drawInitial(rng *rand.Rand, length float64) string {
	amplitude := logUniform(rng, 0.03, 30)
	offset := 0.0
	if rng.IntN(2) == 0 {
		offset = amplitude * (0.5 + 2.5*rng.Float64())
	}
	parts := []string{fmt.Sprintf("let s = 2*pi*x/%g; %.3g", length, offset)}
	modes := rng.Perm(7)[:4+rng.IntN(3)]
	slices.Sort(modes)
	for _, mode := range modes {
		k := float64(mode + 1)
		height := amplitude * (0.5 + 0.5*rng.Float64()) / math.Sqrt(k)
		parts = append(parts, fmt.Sprintf("%.3g*sin(%g*s + %.2f)", height, k, 2*math.Pi*rng.Float64()))
	}
	return strings.Join(parts, " + ")
}

func tabulateInitial(ctx context.Context, text string, length float64) (*record, error) {
	const points = 64
	grid := simulate.Grid{{Name: "x", To: length * (points - 1) / points, Points: points}}
	formula, err := equation.ParseExpression(text, nil, grid.Names())
	if err != nil {
		return nil, err
	}
	values, err := simulate.Tabulate(ctx, formula, grid.Names(), grid.Points())
	if err != nil {
		return nil, err
	}
	return newRecord(values, points, length), nil
}

// drawTerms picks terms of the default library, low powers and orders more
// often. Each starts out changing the field by about rate times its spread.
func drawTerms(rng *rand.Rand, size int, start *record, rate float64) []equation.Summand {
	var library []equation.Term
	var weights []float64
	for power := range libraryOrder + 1 {
		for order := range libraryOrder + 1 {
			library = append(library, equation.Product(
				equation.Factor{Derivative: equation.Derivative{Field: "u"}, Power: power},
				equation.Factor{Derivative: equation.D("u", "x", order), Power: min(order, 1)},
			))
			weights = append(weights, math.Pow(0.55, float64(power))*math.Pow(0.75, float64(order)))
		}
	}
	urn := sampleuv.NewWeighted(weights, rng)
	terms := make([]equation.Summand, size)
	for i := range terms {
		pick, _ := urn.Take() // the library is larger than any size
		terms[i] = equation.Summand{Term: library[pick], Coefficient: 1}
		magnitude := logUniform(rng, 0.4, 1.5) * rate * start.spread() / rms(start.evaluate(terms[i]))
		terms[i].Coefficient = roundTo3(math.Copysign(magnitude, rng.Float64()-0.5))
	}
	return terms
}

func logUniform(rng *rand.Rand, low, high float64) float64 {
	return low * math.Pow(high/low, rng.Float64())
}

// roundTo3 keeps three significant digits, which a config's text holds exactly.
func roundTo3(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64) // it reads its own output
	return rounded
}
