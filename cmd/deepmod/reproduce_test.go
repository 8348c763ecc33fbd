package main

import (
	"strings"
	"testing"
)

func TestReproduce(t *testing.T) {
	t.Chdir(t.TempDir())
	invoke(t.Context(), nil, "reproduce", "figure-2").want(t, exitBadInput, "figure-1, ")
	invoke(t.Context(), nil, "reproduce", "--authors", "nowhere").want(t, exitBadInput, "theta_IHT_burgers.npy")
	wantFiles(t, "runs", 0)
	if got := invoke(t.Context(), nil, "reproduce", "figure-1", "--out", "here").want(t, exitFinished, ""); !strings.Contains(got.stdout, "2.56") {
		t.Errorf("standard output is %q", got.stdout)
	}
	wantFiles(t, "here/figure-1.png", 1)
	invoke(t.Context(), nil, "reproduce", "figure-1", "--out", "here").want(t, exitBadInput, "another run's figure")
}
