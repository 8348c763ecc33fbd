package main

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/deepmod-go/deepmod/dataset/datafile"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/sparsity"
)

type selectCommand struct {
	Theta  string `arg:"" help:"The library: a row for each sample and a column for each term (text, .npy or .mat)."`
	Target string `arg:"" help:"What the terms should explain: a value for each row."`

	Method    string  `placeholder:"NAME" help:"The estimator (default: radalasso)."`
	Alpha     float64 `placeholder:"A" help:"Fix the penalty of lasso, as scikit-learn defines it."`
	Threshold float64 `placeholder:"T" help:"Fix the least coefficient that stlsq or stridge keeps."`
	Resamples uint16  `placeholder:"N" default:"40" help:"The number of half-samples (default: 40)."`
	Bound     float64 `placeholder:"EV" default:"3" help:"The most false terms to expect (default: 3)."`
	Blocks    uint16  `placeholder:"N" help:"Resample N runs of rows, where neighbours share their errors."`
	Seed      uint64  `placeholder:"N" help:"The random seed (default: 0)."`
	JSON      bool    `help:"Print the result as JSON, with the whole stability paths."`
}

// Help is shown by select --help.
func (*selectCommand) Help() string {
	return "The estimators are " + strings.Join(sparsity.Methods(), ", ") + `.

Examples:

  deepmod select theta.npy dt.npy
  deepmod select library.csv target.csv --method stlsq --threshold 0.1 --json`
}

// The limits of select.
const minRows, maxColumns = 4, 1000

// A selection is what select prints as JSON.
type selection struct {
	Format        int                  `json:"format"`
	Method        string               `json:"method"`
	Columns       []string             `json:"columns"`
	Terms         []selectedTerm       `json:"terms"`
	Probabilities []float64            `json:"probabilities"`
	Unexplained   float64              `json:"unexplained"`
	Delta         float64              `json:"delta"`
	AdaptiveDelta float64              `json:"adaptive_delta"`
	Path          []sparsity.PathPoint `json:"path"`
}

type selectedTerm struct {
	Term        string  `json:"term"`
	Column      int     `json:"column"`
	Coefficient float64 `json:"coefficient"`
	StdError    float64 `json:"std_error"`
	Probability float64 `json:"probability"`
}

// Run selects the columns and shows them.
func (c *selectCommand) Run(ctx context.Context, env *environment) error {
	s, err := interruptible(ctx, func() (selection, error) { return c.solve(ctx) })
	if err != nil {
		return err
	}
	return env.show(s, slices.Concat(describeSelection(s), describePaths(s)), c.JSON)
}

func (c *selectCommand) solve(ctx context.Context) (selection, error) {
	method := sparsity.Method{Name: cmp.Or(c.Method, sparsity.Methods()[0]), Alpha: c.Alpha, Threshold: c.Threshold}
	if err := method.Validate(); err != nil {
		return selection{}, err
	}
	if !(c.Bound > 0) || c.Resamples == 0 || c.Blocks == 1 || c.Blocks > 1000 {
		return selection{}, fault.Input("--bound and --resamples must be positive, and --blocks from 2 to 1000")
	}
	x, y, names, err := c.read()
	if err != nil {
		return selection{}, err
	}
	pool := parallel.NewPool(0)
	defer pool.Close()
	estimator := method.Estimator(sparsity.Stability{Resamples: int(c.Resamples), MaxFalsePositives: c.Bound, Blocks: int(c.Blocks), Pool: pool})
	r, err := sparsity.Explain(ctx, estimator, x, y, rand.New(rand.NewPCG(c.Seed, 0)))
	s := selection{
		Format: 1, Method: method.Name, Columns: names, Probabilities: r.Selection.Probability, Path: r.Selection.Path,
		Unexplained: r.Estimate.Unexplained, Delta: r.Delta, AdaptiveDelta: r.AdaptiveDelta,
	}
	for i, j := range r.Estimate.Support {
		s.Terms = append(s.Terms, selectedTerm{names[j], j, r.Estimate.Coefficients[i], r.Estimate.StdErrors[i], r.Selection.Probability[j]})
	}
	return s, err
}

func (c *selectCommand) read() (x mat.Matrix, y mat.Vector, names []string, err error) {
	x, names, err = datafile.ReadMatrix(c.Theta)
	if err != nil {
		return nil, nil, nil, err
	}
	target, _, err := datafile.ReadMatrix(c.Target)
	if err != nil {
		return nil, nil, nil, err
	}
	rows, columns := x.Dims()
	values := target.RawMatrix()
	switch {
	case min(values.Rows, values.Cols) > 1:
		err = fault.Input("%s has %d columns; a target has one", c.Target, values.Cols)
	case len(values.Data) != rows:
		err = fault.Input("%s is %d x %d, but %s has %d values; the library needs a row for each", c.Theta, rows, columns, c.Target, len(values.Data))
	case rows < minRows || columns > maxColumns:
		err = fault.Input("%s is %d x %d; the limits are %d rows at least, and %d columns at most", c.Theta, rows, columns, minRows, maxColumns)
	case mat.Norm(target, 1) == 0:
		err = fault.Input("%s is zero everywhere, so there is nothing to explain", c.Target)
	}
	return x, mat.NewVecDense(len(values.Data), values.Data), names, err
}

func describeSelection(s selection) []string {
	if len(s.Terms) == 0 {
		return []string{s.Method + " selects no column."}
	}
	rows := [][]string{{"column", "coefficient", "std. error", "probability"}}
	for _, t := range s.Terms {
		rows = append(rows, estimateRow(t.Term, t.Coefficient, t.StdError, t.Probability))
	}
	return append(alignColumns(rows), "",
		fmt.Sprintf("%s selects %d of %d columns, which leave %s of the target's sum of squares.", s.Method, len(s.Terms), len(s.Columns), percent(s.Unexplained)),
		fmt.Sprintf("Δ = %.3g, and %.3g with adaptive weights. Above 1, a Lasso cannot be relied on to tell these columns from the others.", s.Delta, s.AdaptiveDelta),
		"The standard errors take the rows to be independent, and the columns to be exact.")
}

// describePaths shows the likeliest columns, at some of the penalties.
func describePaths(s selection) []string {
	const mostColumns, mostPenalties = 8, 12
	columns := make([]int, len(s.Columns))
	for j := range columns {
		columns[j] = j
	}
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(s.Probabilities[b], s.Probabilities[a]) })
	columns = columns[:min(len(columns), mostColumns)]
	rows := [][]string{{"penalty", "false terms ≤"}}
	for _, j := range columns {
		rows[0] = append(rows[0], printable(s.Columns[j]))
	}
	for points := range slices.Chunk(s.Path, (len(s.Path)+mostPenalties-1)/mostPenalties) {
		row := []string{fmt.Sprintf("%.2e", points[0].Lambda), fmt.Sprintf("%.2f", points[0].FalsePositives)}
		for _, j := range columns {
			row = append(row, fmt.Sprintf("%.2f", points[0].Frequency[j]))
		}
		rows = append(rows, row)
	}
	return append([]string{"", "How often the likeliest columns are selected:"}, alignColumns(rows)...)
}
