package deepmod_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"strings"
	"testing"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/configs"
	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
)

// cooling is a cup that starts some degrees above a room at 20, read at some times.
func cooling(start float64, times ...float64) dataset.Experiment {
	var values []float64
	for _, t := range times {
		values = append(values, 20+start*math.Exp(-0.3*t))
	}
	return dataset.Experiment{Samples: []dataset.Samples{{At: [][]float64{times}, Values: values}}}
}

func every(step, from, to float64) (times []float64) {
	for i := 0.0; from+i*step <= to; i++ {
		times = append(times, from+i*step)
	}
	return times
}

func ExampleResult_Simulate() {
	data := &dataset.Dataset{Coordinates: []string{"t"}, Fields: []string{"T"}, Experiments: []dataset.Experiment{cooling(60, every(0.1, 0, 8)...)}}
	result, err := deepmod.Discover(context.Background(), data, deepmod.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Check.Status)

	rate, err := result.Fitted[0].At(equation.D("T", "t", 1), [][]float64{{2}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("T_t at t = 2: %.1f\n", rate)

	colder, err := result.Simulate(context.Background(), deepmod.Scenario{
		Initial: map[string]string{"T": "0"},
		Ranges:  map[string]deepmod.Range{"t": {To: new(10.0), Points: 3}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("T from 0 degrees: %.1f\n", colder.Fields[0])
	// Output:
	// reproduces
	// T_t at t = 2: [-9.9]
	// T from 0 degrees: [0.0 15.5 19.0]
}

func TestFittedFieldsBelongToTheirExperiments(t *testing.T) {
	t.Parallel()
	data := &dataset.Dataset{Coordinates: []string{"t"}, Fields: []string{"T"}, Experiments: []dataset.Experiment{
		cooling(60, append(every(0.05, 0, 3), every(0.05, 6, 9)...)...), cooling(-15, every(0.05, 0, 9)...),
	}}
	for _, derivatives := range []string{"spline", "weak"} {
		result, err := deepmod.Discover(t.Context(), data, deepmod.Options{Derivatives: derivatives})
		if err != nil || len(result.Fitted) != 2 || result.Check.Status != "reproduces" {
			t.Fatalf("%s: got %+v and %v", derivatives, result, err)
		}
		for e, start := range []float64{60, -15} {
			want := cooling(start, 1, 4.5, 8).Samples[0]
			got, _ := result.Fitted[e].At(equation.Derivative{Field: "T"}, want.At)
			for i, value := range got {
				if inGap := e == 0 && i == 1; math.IsNaN(value) != inGap || math.Abs(value-want.Values[i]) > 0.05 {
					t.Errorf("%s: experiment %d is %v, want %v", derivatives, e, got, want.Values)
				}
			}
		}
	}
}

func TestTheBackwardHeatEquationIsNotFound(t *testing.T) {
	t.Parallel()
	config, err := configs.Load("heat", []string{"data.samples=0", "data.noise=0.05"})
	if err != nil {
		t.Fatal(err)
	}
	data, _, err := config.Dataset(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for i, time := range data.Experiments[0].Samples[0].At[0] {
		data.Experiments[0].Samples[0].At[0][i] = -time
	}
	result, err := deepmod.Discover(t.Context(), data, deepmod.Options{Derivatives: "weak"})
	if err != nil || result.Verdict != deepmod.Ambiguous || !strings.Contains(result.Reason, "ill posed") {
		t.Errorf("got %+v and %v", result, err)
	}
	if result, err = deepmod.Discover(t.Context(), data, deepmod.Options{Derivatives: "weak", NoCheck: true}); err != nil || result.Verdict != deepmod.Found || result.Check != nil {
		t.Errorf("without the check, got %+v and %v", result, err)
	}
}

func TestACleanRecordIsSimulatedFromItsNetwork(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("trains a network")
	}
	config, err := configs.Load("cable", []string{"data.noise=0"})
	if err != nil {
		t.Fatal(err)
	}
	data, _, err := config.Dataset(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	result, err := deepmod.Discover(t.Context(), data, deepmod.Options{})
	if err != nil || result.Check.Status != "reproduces" || result.Check.Errors[0].Share > 0.006 {
		t.Errorf("got %+v and %v", result.Check, err)
	}
}
