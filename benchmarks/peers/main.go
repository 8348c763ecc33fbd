// Command peers times deepmod's side of the table that peers.py prints. It
// answers each job, a line of JSON on standard input, with a line.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/deepmod-go/deepmod/configs"
	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/dataset/datafile"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/internal/parallel"
	"github.com/deepmod-go/deepmod/library"
	"github.com/deepmod-go/deepmod/library/spectrum"
	"github.com/deepmod-go/deepmod/library/weak"
	"github.com/deepmod-go/deepmod/sparsity"
)

// A job is a reader, a kind of derivative, an estimator, a simulation or the memory's limit on one, with its input.
type job struct {
	Kind, Name   string
	Files, Terms []string
	// Numbers is the length of each array, for a limit.
	Numbers int
	// Seconds is how long to go on repeating it.
	Seconds float64
}

// An answer has the least time, and some numbers that show what was done.
type answer struct {
	Seconds float64
	Facts   []float64
}

// A task does the work once. What it returns is not timed.
type task func() (facts func() []float64, err error)

// pool is started once, as in a discovery.
var pool = parallel.NewPool(0)

func main() {
	for jobs := json.NewDecoder(os.Stdin); ; {
		var j job
		err := jobs.Decode(&j)
		if errors.Is(err, io.EOF) {
			return
		}
		if err == nil {
			err = j.answer()
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

func (j job) answer() error {
	prepare, known := map[string]func() (task, error){
		"reader": j.reader, "derivative": j.derivative, "estimator": j.estimator, "simulation": j.simulation,
		"file limit": j.fileLimit, "field limit": j.fieldLimit,
	}[j.Kind]
	if !known {
		return fmt.Errorf("unknown kind %q", j.Kind)
	}
	run, err := prepare()
	if err != nil {
		return err
	}
	best := answer{Seconds: math.Inf(1)}
	for first := time.Now(); best.Facts == nil || time.Since(first).Seconds() < j.Seconds; {
		runtime.GC()
		start := time.Now()
		facts, err := run()
		if err != nil {
			return err
		}
		best = answer{min(best.Seconds, time.Since(start).Seconds()), facts()}
	}
	return json.NewEncoder(os.Stdout).Encode(best)
}

func (j job) reader() (task, error) {
	return func() (func() []float64, error) {
		data, _, err := datafile.Read(j.Files, datafile.Options{})
		return func() []float64 {
			s := data.Experiments[0].Samples[0]
			return []float64{floats.Dot(s.At[0], s.Values), floats.Dot(s.At[1], s.Values)}
		}, err
	}, nil
}

func (j job) derivative() (task, error) {
	data, _, err := datafile.Read(j.Files, datafile.Options{})
	if err != nil {
		return nil, err
	}
	grids, _ := data.Grids()
	g, noise := grids[0], []spectrum.Noise{spectrum.NoiseOf(grids, 0)}
	terms, err := equation.Scope{Fields: data.Fields, Coordinates: data.Coordinates}.Terms(j.Terms...)
	if j.Name == "weak" {
		return weakForm(data, g, noise, terms), err
	}
	scheme := map[string]library.Scheme{"central": library.Central, "forward": library.Forward, "polynomial": library.Polynomial(g, noise, 0.01, 2)}[j.Name]
	return func() (func() []float64, error) {
		theta, err := library.Pointwise{Fields: data.Fields, Coordinates: data.Coordinates, Scheme: scheme, Pool: pool}.Evaluate(g, terms)
		return func() []float64 {
			facts := []float64{floats.Norm(theta.Row(theta.Rows-1), 2) / math.Sqrt(float64(theta.Columns))}
			for axis := range g.Axes {
				w := scheme(axis, 2)
				facts = append(facts, float64(w.Before+1+w.After), float64(w.Degree))
			}
			return facts
		}, err
	}, err
}

// weakForm takes the first term for the left side.
func weakForm(data *dataset.Dataset, g dataset.Grid, noise []spectrum.Noise, terms []equation.Term) task {
	l := library.Library{Left: []equation.Derivative{equation.D(data.Fields[0], equation.Time, 1)}}
	for _, term := range terms[1:] {
		l.Columns = append(l.Columns, library.Column{Term: term})
	}
	return func() (func() []float64, error) {
		integrals, err := weak.New(weak.Problem{
			Grids: []dataset.Grid{g}, Fields: data.Fields, Coordinates: data.Coordinates, Library: l, Noise: noise, Error: []float64{1e-6},
		}, pool)
		return func() []float64 { return []float64{float64(integrals.Tests()), float64(integrals.Samples)} }, err
	}
}

// simulation takes a config. Its fact is the first field's norm.
func (j job) simulation() (task, error) {
	config, err := configs.Load(j.Files[0], nil)
	return func() (func() []float64, error) {
		data, _, err := config.Clean(context.Background())
		return func() []float64 { return []float64{floats.Norm(data.Experiments[0].Samples[0].Values, 2)} }, err
	}, err
}

// estimator takes a matrix whose last column is the target. Its facts are the chosen columns.
func (j job) estimator() (task, error) {
	both, _, err := datafile.ReadMatrix(j.Files[0])
	if err != nil {
		return nil, err
	}
	rows, columns := both.Dims()
	estimator := sparsity.Method{Name: j.Name}.Estimator(sparsity.Stability{})
	return func() (func() []float64, error) {
		selection, err := estimator.Select(context.Background(), both.Slice(0, rows, 0, columns-1), both.ColView(columns-1), rand.New(rand.NewPCG(1, 2)))
		return func() []float64 {
			facts := []float64{}
			for _, column := range selection.Support {
				facts = append(facts, float64(column))
			}
			return facts
		}, err
	}, nil
}
