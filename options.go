package deepmod

import (
	"cmp"

	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/sindy"
	"github.com/deepmod-go/deepmod/sparsity"
	"github.com/deepmod-go/deepmod/training"
)

// Options tune a discovery. The zero value is the default, and suits any data.
type Options struct {
	// Derivatives is "network", "spline" for time series, or for data on a full grid
	// "weak", "polynomial", "central" or "forward". The default follows the data's shape.
	Derivatives string
	// Recipe is "auto" (the default) or "paper", which goes with the network.
	Recipe string
	// Sparsity chooses the estimator.
	Sparsity sparsity.Method
	// NoReferee lets the estimator's own choice stand in the weak form, where
	// it would only make proposals.
	NoReferee bool
	// Degree is the highest power of the fields in the library, and Order the
	// highest derivative in space. Nil leaves them to the data's shape.
	Degree, Order *int
	// Left has the left sides that are known, such as u_tt. With none, the first
	// derivative in time is tried, and then the second.
	Left []equation.Derivative
	// Functions adds "sin", "cos" or "exp" of each field to the library.
	Functions []string
	// Knowledge holds for every equation, and an entry of Equations for one field's.
	Knowledge
	Equations map[string]Knowledge
	// NoGrowth keeps the library as it is, when nothing in it explains the data.
	NoGrowth bool
	// NoCheck skips the check by simulation.
	NoCheck bool
	// MaxSteps caps the steps of the optimiser. Zero means no cap.
	MaxSteps int
	Seed     uint64
	// Threads limits the cores used, and does not change the result. Zero
	// means all of them. Reading and sorting data follow GOMAXPROCS instead.
	Threads int `json:"-"`
	// Progress, if set, is called often while a network or a spline is fitted, from the
	// goroutine that called Discover.
	Progress func(Progress) `json:"-"`
	// Checkpoint, if set, names a file that keeps the work so far. If it exists, the discovery
	// takes it up, and gives the result of an unbroken one; that of other data or options is an
	// error. Discover leaves the file, for you to remove once the result is safe.
	Checkpoint string `json:"-"`
	// Origin is kept in the result, and has no effect on the search.
	Origin Origin `json:"-"`

	journal training.Journal
}

type (
	// Knowledge is what is known of an equation: terms to offer, require or forbid, and their signs or values.
	Knowledge = library.Knowledge
	// Progress is a snapshot of a running discovery.
	Progress = finding.Progress
)

const (
	network = string(training.Network)
	spline  = string(training.Splines)
	weak    = string(sindy.Weak)
)

// ways lists the ways to take the derivatives of valid data, in the order in which they are tried.
func (o Options) ways(data *dataset.Dataset) []string {
	isSeries := len(data.Coordinates) == 1
	switch {
	case o.Derivatives != "":
		return []string{o.Derivatives}
	case o.Recipe == string(training.Paper), len(data.Fields) == 1 && len(data.Coordinates) == 2 && len(data.Experiments) == 1:
		return []string{network}
	case o.NoReferee || o.Sparsity.Fixed():
		return []string{weak}
	case isSeries && isLarge(data) && !data.HasDeviations():
		return []string{weak, spline}
	case isSeries:
		return []string{spline}
	case data.HasDeviations(): // the weak form cannot weigh samples
		return []string{network}
	}
	// The weak form refuses at once what is no full grid.
	return []string{weak, network}
}

// isLarge reports whether there are more samples than a surrogate is fitted to, one by one.
func isLarge(data *dataset.Dataset) bool { return data.Count(0) > training.MaxSamples }

func (o Options) library() library.Spec {
	return library.Spec{Degree: o.Degree, Order: o.Order, Left: o.Left, Functions: o.Functions, Knowledge: o.Knowledge, Equations: o.Equations, NoGrowth: o.NoGrowth}
}

func (s searcher) forSurrogates() (training.Settings, error) {
	o := s.options
	switch {
	case o.Sparsity.Fixed():
		return training.Settings{}, fault.Input("a fixed alpha or threshold does not go with a %s; on a grid, use derivatives: weak, polynomial, central or forward", s.derivatives)
	case o.NoReferee && o.Recipe != string(training.Paper):
		return training.Settings{}, fault.Input("the recipe auto needs its referee; recipe: paper has none")
	}
	return training.Settings{
		Recipe: cmp.Or(training.Recipe(o.Recipe), training.Auto), Surrogate: training.Surrogate(s.derivatives), Library: s.spec, Method: o.Sparsity,
		MaxSteps: o.MaxSteps, Threads: o.Threads, Seed: o.Seed, Progress: o.Progress, Journal: o.journal, OnMisfit: s.onMisfit,
	}, nil
}

func (s searcher) forGrids() (sindy.Settings, error) {
	o := s.options
	if o.Recipe != "" && o.Recipe != string(training.Auto) {
		return sindy.Settings{}, fault.Input("the recipe %q does not go with derivatives: %s", o.Recipe, s.derivatives)
	}
	return sindy.Settings{
		Derivatives: sindy.Derivatives(s.derivatives), Library: s.spec, Method: o.Sparsity, NoReferee: o.NoReferee,
		Threads: o.Threads, Seed: o.Seed,
	}, nil
}
