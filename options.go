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
	// Derivatives is "network", or for data on a full grid "weak", "polynomial",
	// "central" or "forward". The default is the network for one field along one
	// coordinate of space from one experiment, and otherwise the weak form.
	Derivatives string
	// Recipe is "auto" (the default) or "paper", and goes with the network.
	Recipe string
	// Sparsity chooses the estimator.
	Sparsity sparsity.Method
	// NoReferee lets the estimator's own choice stand in the weak form, where
	// it would only make proposals.
	NoReferee bool
	// Degree is the highest power of a field in the library, and Order the
	// highest derivative in space. Nil means 5, or a degree of 3 for an ODE or
	// several fields, and of 2 for more than 5 fields.
	Degree, Order *int
	// Functions adds "sin", "cos" or "exp" of each field to the library. The network takes none.
	Functions []string
	// Terms join the library, Forbid leaves it, and Require is in every equation.
	Terms, Require, Forbid []equation.Term
	// MaxSteps caps the steps of the network's optimiser. Zero means no cap.
	MaxSteps int
	Seed     uint64
	// Threads limits the cores used, and does not change the result. Zero
	// means all of them.
	Threads int
	// Progress, if set, is called often while a network trains, from the
	// goroutine that called Discover.
	Progress func(Progress)
}

// Progress is a snapshot of a running discovery.
type Progress = finding.Progress

const network = "network"

// derivatives settles the default for some valid data.
func (o Options) derivatives(data *dataset.Dataset) string {
	if o.Derivatives == "" && o.Recipe != string(training.Paper) && !training.Takes(data) {
		return string(sindy.Weak)
	}
	return cmp.Or(o.Derivatives, network)
}

func (o Options) library(data *dataset.Dataset) library.Spec {
	degree := library.DefaultDegree
	if len(data.Coordinates) == 1 || len(data.Fields) > 1 {
		degree = library.DefaultSystemDegree
		if len(data.Fields) > library.MostFieldsForCubes {
			degree--
		}
	}
	return library.Spec{
		Degree: *cmp.Or(o.Degree, &degree), Order: *cmp.Or(o.Order, new(library.DefaultOrder)),
		Functions: o.Functions, Terms: o.Terms, Require: o.Require, Forbid: o.Forbid,
	}
}

func (o Options) forNetwork(data *dataset.Dataset) (training.Settings, error) {
	switch {
	case o.Sparsity.Fixed():
		return training.Settings{}, fault.Input("a fixed alpha or threshold does not go with a network; on a grid, use derivatives: weak, polynomial, central or forward")
	case o.NoReferee && o.Recipe != string(training.Paper):
		return training.Settings{}, fault.Input("the recipe auto needs its referee; recipe: paper has none")
	}
	return training.Settings{
		Recipe: cmp.Or(training.Recipe(o.Recipe), training.Auto), Library: o.library(data), Method: o.Sparsity,
		MaxSteps: o.MaxSteps, Threads: o.Threads, Seed: o.Seed, Progress: o.Progress,
	}, nil
}

func (o Options) forGrids(data *dataset.Dataset) (sindy.Settings, error) {
	if o.Recipe != "" && o.Recipe != string(training.Auto) {
		return sindy.Settings{}, fault.Input("the recipe %q does not go with derivatives: %s", o.Recipe, o.derivatives(data))
	}
	return sindy.Settings{
		Derivatives: sindy.Derivatives(o.derivatives(data)), Library: o.library(data), Method: o.Sparsity, NoReferee: o.NoReferee,
		Threads: o.Threads, Seed: o.Seed,
	}, nil
}
