package main

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func TestSelect(t *testing.T) {
	t.Chdir(t.TempDir())
	theta, target := "1,u,u_x,\x1b[2Ju_xx\n", "u_t\n"
	for i := range 60 {
		x := float64(i)
		theta += fmt.Sprintf("1,%g,%g,%g\n", math.Sin(x), math.Cos(2*x), math.Sin(3*x))
		target += fmt.Sprintln(2*math.Sin(x) - 0.5*math.Sin(3*x))
	}
	write(t, "theta.csv", theta)
	write(t, "dt.csv", target)
	got := invoke(t.Context(), nil, "select", "theta.csv", "dt.csv", "--json").want(t, exitFinished, "radalasso selects 2 of 4")
	s := decode[selection](t, got.stdout)
	if s.Terms[0].Term != "u" || math.Abs(s.Terms[0].Coefficient-2) > 1e-9 || s.Terms[1].Column != 3 || len(s.Path) != 10 || !(s.Delta < 1) {
		t.Errorf("got %+v", s)
	}
	if strings.Contains(got.stdout+got.stderr, "\x1b") {
		t.Error("a column's name reaches the terminal unescaped")
	}
	if got := invoke(t.Context(), nil, "select", "theta.csv", "dt.csv", "--method", "stlsq", "--threshold", "1"); !strings.Contains(got.stdout, "selects 1 of 4") {
		t.Errorf("got %+v", got)
	}

	write(t, "short.csv", "1\n2\n3\n")
	for want, args := range map[string][]string{
		"needs a row for each": {"short.csv"}, "a target has one": {"theta.csv"}, "unknown method": {"dt.csv", "--method", "ridge"},
		"alpha goes with": {"dt.csv", "--alpha", "1"}, "must be positive": {"dt.csv", "--bound", "0"}, "missing.csv": {"missing.csv"},
	} {
		invoke(t.Context(), nil, append([]string{"select", "theta.csv"}, args...)...).want(t, exitBadInput, want)
	}
}
