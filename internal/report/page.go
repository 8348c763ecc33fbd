package report

import (
	"embed"
	"html/template"
	"math"
	"slices"
	"strings"

	"github.com/deepmod-go/deepmod"
	"github.com/deepmod-go/deepmod/dataset"
	"github.com/deepmod-go/deepmod/equation"
	"github.com/deepmod-go/deepmod/equation/export"
	"github.com/deepmod-go/deepmod/finding"
	"github.com/deepmod-go/deepmod/internal/chart"
)

//go:embed page.html style.css
var assets embed.FS

// A page is what page.html reads.
type page struct {
	Run
	DataFigures, PathFigures, HistoryFigures []*figure
	// LeftOut says what DataFigures had no room for.
	LeftOut string
}

// Lists are cut to these lengths. result.json has them whole.
const (
	maxItems      = 100
	maxRivalTerms = 200
)

// functions are page.html's. Those that return markup get it from code that escapes all text.
var functions = template.FuncMap{
	"equation": func(e equation.Equation) template.HTML { return template.HTML(export.MathML(e, true)) },
	"plain":    func(e equation.Equation) template.HTML { return template.HTML(export.MathML(e, false)) },
	"term":     func(t equation.Term) template.HTML { return template.HTML(export.TermMathML(t)) },
	"symbol": func(name string) template.HTML {
		return template.HTML(export.TermMathML(equation.Derivative{Field: name}.Term()))
	},
	"svg":      func(drawn string) template.HTML { return template.HTML(drawn) },
	"latex":    func(equations []equation.Equation) string { return export.LaTeX(equations, true) },
	"visible":  chart.Visible,
	"estimate": estimate, "number": number, "percent": percent, "count": count, "signed": signed,
	"relative": func(s equation.Summand) float64 { return s.StdError / math.Abs(s.Coefficient) },
	"folder":   func() string { return FiguresFolder },
	"ordinal":  func(index int) int { return index + 1 },
}

// A list is the start of a longer one, and the number of items that it leaves out.
type list[T any] struct {
	Items []T
	More  int
}

func startOf[T any](items []T, most int) list[T] {
	return list[T]{items[:min(len(items), most)], max(len(items)-most, 0)}
}

// Headline gives the verdict in a sentence.
func (p page) Headline() string {
	switch {
	case p.Verdict == deepmod.None:
		return "No equation explains the data"
	case p.Verdict == deepmod.Ambiguous:
		return "The data does not settle the equation"
	case len(p.Equations) > 1:
		return "One set of equations explains the data"
	}
	return "One equation explains the data"
}

// Closest is the best that the library had to offer, with the verdict none.
func (p page) Closest() []equation.Equation {
	if len(p.Equations) > 0 {
		return nil
	}
	return p.best()
}

// Method says how the derivatives were taken.
func (p page) Method() string {
	name := map[string]string{
		"network": "sine network", "spline": "splines", "weak": "weak form",
		"polynomial": "local polynomials", "central": "central differences", "forward": "forward differences",
	}[p.Derivatives]
	if p.Config != nil && p.Config.Recipe == "paper" {
		return name + ", paper recipe"
	}
	return name
}

// NoiseLevel is the range of the fields' noise, over their standard deviations.
func (p page) NoiseLevel() string {
	var shares []float64
	for _, noise := range p.Noise {
		if !slices.Contains(p.Data.Inputs, noise.Field) {
			shares = append(shares, noise.Share)
		}
	}
	return percentRange(shares)
}

// SimulationError is the same for the simulation's errors.
func (p page) SimulationError() string {
	var shares []float64
	for i := 0; p.Check != nil && i < len(p.Check.Errors); i++ {
		shares = append(shares, p.Check.Errors[i].Share)
	}
	return percentRange(shares)
}

// A fieldRow is a field's noise and, unless nil, its simulation's error.
type fieldRow struct {
	finding.Noise
	Unit       string
	Simulation *finding.SimulationError
}

// FieldRows has a row for each field whose noise was estimated.
func (p page) FieldRows() (rows []fieldRow) {
	for _, noise := range p.Noise {
		row := fieldRow{Noise: noise, Unit: p.Data.Units[noise.Field]}
		for i := 0; p.Check != nil && i < len(p.Check.Errors); i++ {
			if p.Check.Errors[i].Field == noise.Field {
				row.Simulation = &p.Check.Errors[i]
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// OwnCoefficients lists the experiments that each have their own.
func (p page) OwnCoefficients() list[deepmod.Experiment] { return startOf(p.Experiments, maxItems) }

// A rivalRow has the equations of a rival that differ from the answer's, and how they do.
type rivalRow struct {
	deepmod.Rival
	Added, Dropped []equation.Term
}

// RivalRows is empty with the verdict none, whose only rival is the closest equation.
func (p page) RivalRows() list[rivalRow] {
	var rows []rivalRow
	for i, terms := 0, 0; len(p.Equations) > 0 && i < len(p.Rivals) && terms < maxRivalTerms; i++ {
		row := rivalRow{DeltaChi2: p.Rivals[i].DeltaChi2, Added: beyond(p.Rivals[i].Equations, p.Equations), Dropped: beyond(p.Equations, p.Rivals[i].Equations)}
		for _, e := range p.Rivals[i].Equations {
			if !slices.ContainsFunc(p.Equations, func(own equation.Equation) bool { return sameMask(own, e) }) {
				row.Equations, terms = append(row.Equations, e), terms+1+len(e.Terms)
			}
		}
		rows = append(rows, row)
	}
	return list[rivalRow]{rows, len(p.Rivals) - len(rows)}
}

// beyond lists the terms of some equations that others lack in the same place, each once.
func beyond(these, others []equation.Equation) (terms []equation.Term) {
	for _, e := range these {
		for _, s := range e.Terms {
			if !has(others, e.LHS, s.Term) && !slices.ContainsFunc(terms, s.Term.Equal) {
				terms = append(terms, s.Term)
			}
		}
	}
	return terms
}

// A variableRow describes a coordinate or a field.
type variableRow struct {
	Name, Role, Unit, From, To string
	Samples                    int
}

// VariableRows has the coordinates, and then the fields.
func (p page) VariableRows() list[variableRow] {
	var rows []variableRow
	add := func(name, role string, r chart.Range, samples int) {
		rows = append(rows, variableRow{name, role, p.Data.Units[name], placed(r.Low, r), placed(r.High, r), samples})
	}
	for c, name := range p.Data.Coordinates {
		add(name, []string{"time", "space"}[min(c, 1)], p.extents.over(p.Data, func(_ int, s dataset.Samples) []float64 { return s.At[c] }), 0)
	}
	for f, name := range p.Data.Fields {
		values := p.extents.over(p.Data, func(field int, s dataset.Samples) []float64 {
			if field != f {
				return nil
			}
			return s.Values
		})
		role := "field"
		if slices.Contains(p.Data.Inputs, name) {
			role = "known input"
		}
		add(name, role, values, p.Data.Count(f))
	}
	return startOf(rows, maxItems)
}

// ReadingLines say how each file was read.
func (p page) ReadingLines() list[string] { return startOf(p.Reading, maxItems) }

// Candidates counts the library's terms, over all the equations.
func (p page) Candidates() (total int) {
	for _, c := range p.Library {
		total += len(c.Terms) + len(c.Grown)
	}
	return total
}

// Spelled lists some of the library's terms.
func (page) Spelled(terms []equation.Term) string {
	start, spellings := startOf(terms, 3*maxItems), []string{}
	for _, term := range start.Items {
		spellings = append(spellings, term.String())
	}
	if start.More > 0 {
		spellings = append(spellings, "and "+count(start.More)+" more")
	}
	return strings.Join(spellings, ", ")
}
