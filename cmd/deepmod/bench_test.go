package main

import (
	"strings"
	"testing"
)

func TestBenchCommand(t *testing.T) {
	t.Chdir(t.TempDir())
	args := []string{"bench", "--only", "burgers,kdv", "--seeds", "2", "--noise", "0.1", "--out", "b"}
	table := invoke(t.Context(), canned, args...).want(t, exitFinished, "").stdout
	if got := strings.Join(strings.Fields(splitLines(table)[2]), " "); got != "kdv 10% 2000 2 0% 100% 0% 0% 100% inf - - 0.00 0.00" {
		t.Errorf("the table is\n%s", table)
	}

	type row struct {
		Case        string   `json:"case"`
		Exact       float64  `json:"exact"`
		MedianError *float64 `json:"median_error"`
	}
	type summary struct {
		Rows  []row `json:"rows"`
		Total row   `json:"total"`
	}
	resumed := invoke(t.Context(), nil, append(args, "--json")...).want(t, exitFinished, "4 of 4 runs")
	if s := decode[summary](t, resumed.stdout); s.Total.Exact != 0.5 || s.Rows[0].Case != "burgers" || *s.Rows[0].MedianError != 0 || s.Rows[1].MedianError != nil {
		t.Errorf("the summary is %s", resumed.stdout)
	}
}
