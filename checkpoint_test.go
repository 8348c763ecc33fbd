package deepmod_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/internal/checkpoint"
	"github.com/deepmod-go/deepmod/internal/plainjson"
)

// discoverUntil interrupts a discovery after some steps, unless that is 0. It
// returns the result as JSON, without its time, and the misfits that were reported.
func discoverUntil(t testing.TB, steps int, data *dataset.Dataset, options deepmod.Options) (encoded []byte, misfits []float64) {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	options.Progress = func(p deepmod.Progress) {
		if misfits = append(misfits, p.Misfit); steps > 0 && p.Steps >= steps {
			interrupt()
		}
	}
	result, err := deepmod.Discover(ctx, data, options)
	if steps > 0 && errors.Is(err, context.Canceled) {
		return nil, nil
	} else if err != nil || steps > 0 {
		t.Fatalf("with an interrupt after %d steps, got %v", steps, err)
	}
	result.Seconds = 0
	if encoded, err = plainjson.Line(result); err != nil {
		t.Fatal(err)
	}
	return encoded, misfits
}

func TestResumingGivesTheUnbrokenResult(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("makes whole discoveries")
	}
	for name, c := range map[string]struct {
		interrupts []int
		sets       []string
	}{
		"burgers": {[]int{600}, []string{"data.samples=300", "data.noise=0.05"}},
		// With so much noise, the first mask is chosen soon after epoch 2000.
		"kdv":            {[]int{600, 2500}, []string{"data.samples=100", "data.noise=10", "recipe=paper", "training.max_steps=2600", "library={degree: 1, order: 1}"}},
		"two-diffusions": {[]int{600}, []string{"data.samples=400", "training.max_steps=900", "derivatives=network"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			data, options := load(t, name, c.sets...)
			want, wantMisfits := discoverUntil(t, 0, data, options)
			options.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
			for _, steps := range c.interrupts {
				discoverUntil(t, steps, data, options)
			}
			if !checkpoint.HasWork(options.Checkpoint) {
				t.Error("no work was saved")
			}
			options.Threads = 1
			if got, misfits := discoverUntil(t, 0, data, options); !bytes.Equal(got, want) || !slices.Equal(misfits, wantMisfits) || !(slices.Max(misfits) > 0) {
				t.Errorf("got  %.500s %v\nwant %.500s %v", got, misfits, want, wantMisfits)
			}
		})
	}
}

// stored copies a file that an earlier release wrote. Never write those files again.
func stored(t *testing.T, name string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/stored")); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, name)
}

func TestACheckpointOfFormat1Opens(t *testing.T) {
	t.Parallel()
	data, options := load(t, "testdata/stored/decay.yaml")
	want, _ := discoverUntil(t, 0, data, options)
	options.Checkpoint = stored(t, "checkpoint-1")
	if checkpoint.HasWork(options.Checkpoint) {
		t.Error("another build's work would be used")
	}
	if got, _ := discoverUntil(t, 0, data, options); !bytes.Equal(got, want) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestACheckpointNoticesChanges(t *testing.T) {
	t.Parallel()
	path := stored(t, "checkpoint-1")
	before, _ := os.ReadFile(path)
	for set, want := range map[string]string{
		"seed=4":              "Seed was 3, and is now 4",
		"library.forbid=":     `Forbid was ["u^2"], and is now the default`,
		"library.order=0":     "Order was the default, and is now 0",
		"sparsity.method=iht": "Sparsity.Name",
		"data.window.t=[0,2]": "the data has changed",
	} {
		data, options := load(t, "testdata/stored/decay.yaml", set)
		options.Checkpoint = path
		if _, err := deepmod.Discover(t.Context(), data, options); !errors.Is(err, deepmod.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("with %s, got %v", set, err)
		}
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Error("the checkpoint was changed")
	}
}

// BenchmarkCheckpoint times a run without a checkpoint, one with, and one that resumes at its last step.
func BenchmarkCheckpoint(b *testing.B) {
	for _, c := range [][]string{{"burgers"}, {"fitzhugh-nagumo"}, {"kdv", "recipe=paper", "training.max_steps=3000"}} {
		data, options := load(b, c[0], c[1:]...)
		steps := 0
		run := func(b *testing.B, path string) {
			b.Helper()
			options.Checkpoint = path
			result, err := deepmod.Discover(b.Context(), data, options)
			if err != nil {
				b.Fatal(err)
			}
			steps = result.Steps
		}
		b.Run(c[0]+"/plain", func(b *testing.B) {
			for b.Loop() {
				run(b, "")
			}
		})
		b.Run(c[0]+"/saving", func(b *testing.B) {
			for b.Loop() {
				run(b, filepath.Join(b.TempDir(), "checkpoint"))
			}
		})
		b.Run(c[0]+"/resumed", func(b *testing.B) {
			options.Checkpoint = filepath.Join(b.TempDir(), "checkpoint")
			discoverUntil(b, steps-25, data, options) // progress is reported that often
			for b.Loop() {
				run(b, options.Checkpoint)
			}
			if info, err := os.Stat(options.Checkpoint); err == nil {
				b.ReportMetric(float64(info.Size())/1e6, "MB")
			}
		})
	}
}
