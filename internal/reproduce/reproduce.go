// Package reproduce makes the figures and tables of Tod, Both and Kusters, Sparsistent
// Model Discovery, and the worked examples of the SINDy tutorial. Only the published
// numbers are written down here. Ours are computed in every run.
package reproduce

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/internal/shard"
)

// Settings say what to make, and how.
type Settings struct {
	// Names are out of [Names]. None means all.
	Names []string
	// Folder takes the figures, and Authors has the authors' Burgers library, or is empty.
	Folder, Authors string
	// Seed is the first of Seeds.
	Seed           uint64
	Seeds, Threads int
}

// A Report is one figure or table.
type Report struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Rows  []Row  `json:"rows"`
	// Remarks say where we disagree with the paper, and what was left out.
	Remarks []string `json:"remarks"`
	// Figure is the path of its picture, if it has one.
	Figure string `json:"figure,omitempty"`

	panels [][]panel
}

// A Row sets our result beside the published one.
type Row struct {
	What      string `json:"what"`
	Ours      string `json:"ours"`
	Published string `json:"published"`
}

func (r *Report) add(what, published, format string, ours ...any) {
	r.Rows = append(r.Rows, Row{what, fmt.Sprintf(format, ours...), published})
}

func (r *Report) remark(format string, args ...any) {
	r.Remarks = append(r.Remarks, fmt.Sprintf(format, args...))
}

type item struct {
	name, title string
	make        func(*Lab, context.Context, *Report) error
}

// items has the quickest first.
func items() []item {
	return []item{
		{"tutorial", "SINDy by forward differences and the Lasso", (*Lab).tutorial},
		{"figure-1", "the Lasso fails on an exact library of KdV, and the adaptive Lasso does not", (*Lab).figure1},
		{"table-1", "Δ of two libraries from noisy data", (*Lab).table1},
		{"figure-3", "randomising the adaptive Lasso, on Kuramoto-Sivashinsky at 1% noise", (*Lab).figure3},
		{"figure-5", "hard thresholding and rAdaLasso, on Burgers at 4% noise", (*Lab).figure5},
		{"table-2", "which estimators find the true terms", (*Lab).table2},
		{"table-3", "noise over samples, Ψ, at which the equation is found", (*Lab).table3},
		{"figure-4", "DeepMod with rAdaLasso, and with its original estimator", (*Lab).figure4},
		{"figure-6", "the fields that DeepMod learns", (*Lab).figure6},
	}
}

// Names lists what can be made.
func Names() []string {
	var names []string
	for _, it := range items() {
		names = append(names, it.name)
	}
	return names
}

// A Lab makes reports, and keeps the work that several of them need.
type Lab struct {
	Settings
	// Progress, if set, may be called from any goroutine.
	Progress func(fraction float64, stage string)

	burgers *regression
	ks      map[float64]*regression // by the noise
	runs    []paperRun
	// maxSteps lets tests cut the networks short.
	maxSteps int
}

// NewLab checks the settings, and reads the authors' files.
func NewLab(s Settings) (lab *Lab, err error) {
	if len(s.Names) == 0 {
		s.Names = Names()
	}
	lab = &Lab{Settings: s, ks: map[float64]*regression{}}
	for i, name := range s.Names {
		if !slices.Contains(Names(), name) || slices.Contains(s.Names[:i], name) {
			return nil, fault.Input("%q is unknown or repeated; choose from %s", name, strings.Join(Names(), ", "))
		}
		if _, err := lab.load(name); err != nil {
			return nil, err
		}
	}
	if s.Authors != "" {
		lab.burgers, err = readBurgers(s.Authors)
	}
	return lab, err
}

// Shard returns a part of the lab's names. The two figures that share their runs stay together.
func (l *Lab) Shard(part shard.Shard) (names []string) {
	for i, name := range l.Names {
		if partner := slices.Index(l.Names, "figure-4"); name == "figure-6" && partner >= 0 {
			i = partner
		}
		if part.Has(i) {
			names = append(names, name)
		}
	}
	return names
}

func (l *Lab) figurePath(name string) string { return filepath.Join(l.Folder, name+".png") }

// Make makes the report of one of [Names], and saves its figure.
func (l *Lab) Make(ctx context.Context, name string) (Report, error) {
	it := items()[slices.Index(Names(), name)]
	r := Report{Name: name, Title: it.title}
	if err := it.make(l, ctx, &r); err != nil || r.panels == nil {
		return r, err
	}
	r.Figure = l.figurePath(name)
	return r, saveFigure(r.Figure, r.panels)
}

func (l *Lab) rng(trial int) *rand.Rand { return rand.New(rand.NewPCG(l.Seed+uint64(trial), 0)) }

func (l *Lab) announce(fraction float64, stage string) {
	if l.Progress != nil {
		l.Progress(fraction, stage)
	}
}

// each runs jobs side by side, and reports how many are done.
func (l *Lab) each(jobs int, stage string, job func(i int) error) error {
	pool := parallel.NewPool(l.Threads)
	defer pool.Close()
	var done atomic.Int64
	failures := make([]error, jobs)
	pool.Run(jobs, func(_, i int) {
		failures[i] = job(i)
		l.announce(float64(done.Add(1))/float64(jobs), stage)
	})
	return cmp.Or(failures...)
}
