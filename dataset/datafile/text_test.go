package datafile

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/deepmod-go/deepmod/dataset/datafile/internal/array"
	"github.com/deepmod-go/deepmod/internal/fault"
	"github.com/deepmod-go/deepmod/internal/testdata"
)

const plainRow = "%g,%g,%g\n"

func sameTableSpelledOtherwise() map[string]string {
	plain := gridText("t,x,u\n", plainRow)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(gridText("t\tx\tu\r\n", "%g\t%g\t%g\r\n"))
	commas := strings.NewReplacer(".", ",")
	return map[string]string{
		"plain":                plain,
		"CRLF":                 strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":                   strings.ReplaceAll(plain, "\n", "\r"),
		"BOM":                  "\ufeff" + plain,
		"UTF-16":               utf16,
		"Latin-1 units":        gridText("t (s),x (\xb5m),u\n", plainRow),
		"semicolons":           gridText("t;x;u\n", "%g;%g;%g\n"),
		"decimal commas":       commas.Replace(gridText("t;x;u\n", "%g;%g;%g\n")),
		"commas and spaces":    commas.Replace(gridText("t x u\n", "%g %g %g\n")),
		"quoted commas":        commas.Replace(gridText("t,x,u\n", `"%g","%g","%g"`+"\n")),
		"aligned":              gridText("  t [s]   x [m]   u [m/s]\n", "%10g \t%10g %10g\n"),
		"quotes":               gridText(`"t", "x", "u"`+"\n", `"%g", "%g", "%g"`+"\n"),
		"savetxt":              gridText("# run 3, 20 rows\n# t x u\n", "%.18e %.18e %.18e\n"),
		"savetxt with commas":  gridText("# t x u\n", plainRow),
		"Fortran":              strings.ReplaceAll(gridText("t x u\n", "%E %E %E\n"), "E", "D"),
		"long minus":           strings.ReplaceAll(plain, "-", "−"),
		"case and units":       gridText("Time (s),X [m],u(x,t)\n", plainRow),
		"title":                "Flow in a 5\" pipe\n\nnx,4,nt,5\ngrid,4,5\ntime,12:00\n" + plain,
		"row of units":         gridText("t,x,u\ns,m,m/s\n", plainRow),
		"two headers":          gridText("Time,Place,Speed\nt,x,u\n", plainRow),
		"empty rows":           gridText("t,x,u\n", plainRow+" \n,,\n"),
		"trailing separators":  gridText("t,x,u,\n", "%g,%g,%g,\n"),
		"trailing in the rows": gridText("t,x,u\n", "%g,%g,%g,\n"),
		"index":                gridText(",t,x,u\n", "7,"+plainRow),
		"named index":          gridText("ID,run,t,x,u\n", "7,1,"+plainRow),
		"column order":         gridText("u,x,t\n", "%[3]g,%[2]g,%[1]g\n"),
		"text column":          gridText("t\tx\tu\tnote\n", "%g\t%g\t%g\trun 1, dry\n"),
		"repeated header":      gridText("t,x,u\n", plainRow+"t,x,u\n"),
		"one plane":            gridText("t,x,y,u\n", "%g,%g,3,%g\n"),
	}
}

func TestSpellingChangesNothing(t *testing.T) {
	for name, text := range sameTableSpelledOtherwise() {
		t.Run(name, func(t *testing.T) {
			data, _ := readText(t, text, Options{})
			wantSame(t, data, gridData())
		})
	}
}

func TestNamesFromOptions(t *testing.T) {
	for _, c := range []struct {
		header  string
		options Options
	}{
		{"", Options{Axes: []string{"t", "x", "u"}}},
		{"", Options{Axes: []string{"t", "x"}}},
		{"", Options{Time: "t", Space: []string{"x"}, Fields: []string{"u"}}},
		{"Hour,Position (mm),u\n", Options{Time: "hour", Space: []string{"position"}}},
	} {
		data, _ := readText(t, gridText(c.header, plainRow), c.options)
		wantSame(t, data, gridData())
	}
}

func TestMissingValuesAreDroppedAndCounted(t *testing.T) {
	extra := "2,0,\n2,1,NaN\n2,2,NA\n,3,1\n2,n/a,1\n#N/A,1,1\n"
	data, note := readText(t, gridText("t,x,u\n", plainRow)+extra, Options{})
	wantSame(t, data, gridData())
	if want := "flow.csv: 20 samples; time t; space x; field u; 6 missing values dropped"; !strings.HasSuffix(note, want) {
		t.Errorf("the note is %q, want %q", note, want)
	}

	data, _ = readText(t, "t,a,b\n0,1,\n1,2,5\n2,,6\n3,4,7\n", Options{})
	if got := fmt.Sprint(data.Experiments[0].Samples); got != "[{[[0 1 3]] [1 2 4] []} {[[1 2 3]] [5 6 7] []}]" {
		t.Errorf("a gap in one field must not cost the other a sample: %s", got)
	}
}

func TestDatesAreSecondsSinceTheFirst(t *testing.T) {
	data, note := readText(t, "when,u\n2024-03-01,4\n2024-02-28T23:59:59.5Z,1\n2024/2/29 00:01,2\n2024-02-29T03:00:00+02:00,3\n", Options{})
	if got, want := data.Experiments[0].Samples[0].At[0], []float64{0, 60.5, 3600.5, 86400.5}; !slices.Equal(got, want) {
		t.Errorf("times are %v, want %v", got, want)
	}
	if !strings.Contains(note, "seconds since 2024-02-28T23:59:59.5Z") {
		t.Errorf("the note does not give the unit of time: %s", note)
	}
}

func TestBadTextNamesTheCause(t *testing.T) {
	plain := gridText("t,x,u\n", plainRow)
	for want, text := range map[string]string{
		`flow.csv:22: column "u": "1.2.3" is not a number`: plain + "2,0,1.2.3\n",
		`flow.csv:2: column "t": "abc" is not a number`:    "t,u\nabc,1\n1,2\n2,3\n",
		`:22: column "t": "#DIV/0!" is not a number`:       plain + "#DIV/0!,0,1\n",
		`"inf" is not finite`:                              plain + "2,0,inf\n",
		`"-0.8415 V" is not a number`:                      gridText("t,x,u\n", "%g,%g,%g V\n"),
		"without thousands separators":                     plain + `2,0,"1,234.5"` + "\n",
		"use one decimal mark":                             plain + `2,0,"1,234"` + "\n",
		"decimal comma or a thousands separator":           "t;u\n1;1,234\n2;999\n",
		"separate the cells with semicolons":               "t,u\n0,5,1,5\n1,5,2,5\n",
		":22: the row has 2 cells, but the table has 3":    plain + "2,0",
		":22: a quote is not closed":                       plain + "2,0,\"1\n",
		"write dates as 2024-03-31":                        "time,u\n01/02/2024,1\n02/02/2024,2\n",
		"--set 'data.axes=[t,x,u]'":                        gridText("", plainRow),
		"--set data.time=NAME":                             gridText("a,b,c\n", plainRow),
		`any of "t", "Time" could be time`:                 gridText("t,Time,u\n", plainRow),
		"would both be called u":                           gridText("t,u,u\n", plainRow),
		"for a name; write one row for each sample":        gridText("t,u,1.5\n", plainRow),
		`"x" looks like space, and no column of numbers`:   gridText("t,x,note\n", "%g,%g,a%g\n"),
		"--set 'data.space=[x]'":                           gridText("t,x,y\n", plainRow),
		"--set 'data.space=[Depth]'":                       gridText("t,Depth (m),u\n", plainRow),
		"is empty":                                         " \n",
		"has no rows of numbers":                           "t,x,u\n",
		"is not a text table":                              "\x7fELF\x00\x00",
		"over the limit of 50000":                          strings.Repeat("1,", 60000),
		"over the limit of 1 MiB":                          strings.Repeat("1,", 1<<20),
	} {
		t.Run(want, func(t *testing.T) { wantRefusal(t, want, Options{}, write(t, t.TempDir(), "flow.csv", text)) })
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	dir := t.TempDir()
	wantRefusal(t, "absent.csv: ", Options{}, dir+"/absent.csv")
	wantRefusal(t, "is a folder", Options{}, dir)
	wantRefusal(t, "not a MAT file", Options{}, write(t, dir, "a.MAT", "MATLAB 5.0"))
	wantRefusal(t, `data.fields names "v"`, Options{Fields: []string{"v"}}, write(t, dir, "a.csv", gridText("t,x,u\n", plainRow)))

	huge := write(t, dir, "huge.csv", "")
	if err := os.Truncate(huge, array.MaxBytes+1); err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, "over the limit of 1 GiB", Options{}, huge)
}

func TestMeasuredTables(t *testing.T) {
	data, _ := mustRead(t, Options{Time: "Year"}, testdata.Path(t, "data/measured/hudson-bay-lynx-hare.csv"))
	hare := data.Experiments[0].Samples[0]
	if signature(data) != "Hare, Lynx over t" || len(hare.Values) != 21 || hare.At[0][1] != 1901 || hare.Values[1] != 47.2 {
		t.Errorf("lynx and hare read as %v", *data)
	}

	data, _ = mustRead(t, Options{Space: []string{"Position"}, Fields: []string{"AvgDens"}},
		testdata.Path(t, "data/measured/scratch/CellDensity_10.csv"), testdata.Path(t, "data/measured/scratch/CellDensity_12.csv"))
	if first := data.Experiments[0].Samples[0]; signature(data) != "AvgDens over t, x" || len(data.Experiments) != 2 ||
		data.Count(0) != 380 || first.At[1][0] != 25 || first.Values[0] != 2.89e-4 {
		t.Errorf("the scratch assays read as %.300s", fmt.Sprint(*data))
	}

	data, _ = mustRead(t, Options{Axes: []string{"t", "V"}}, testdata.Path(t, "data/measured/cable/data_V1.csv"))
	if data.Count(0) != 4064 || data.Experiments[0].Samples[0].At[0][0] != 0.004 {
		t.Errorf("the cable read as %.300s", fmt.Sprint(*data))
	}
}

func FuzzText(f *testing.F) {
	for _, text := range sameTableSpelledOtherwise() {
		f.Add([]byte(text[:min(len(text), 300)]), "")
	}
	f.Add([]byte("time,u\n2024-03-01,4\n2024-03-02 12:00,1\n"), "")
	f.Add([]byte("t,u(x=1),u(x=2),v@1,v@3\n0,1,2j,3,4\n1,5,6,7,8\n"), "")
	f.Add([]byte(",1,2\n0,1,2\n1,3,4\n"), "t")
	f.Fuzz(func(t *testing.T, content []byte, across string) {
		options := Options{AcrossColumns: termName(across)}
		table, err := parseBytes("fuzz.csv", content, sampleRules(options))
		checkValidOrRefused(t, table, options, err)
	})
}

func checkValidOrRefused(t *testing.T, table *table, options Options, err error) {
	t.Helper()
	all := collection{options: options}
	if err == nil {
		err = all.add(table)
	}
	if err != nil {
		if !errors.Is(err, fault.ErrInput) || strings.ContainsAny(err.Error(), "\r\n") {
			t.Fatalf("not one line of bad input: %q", err)
		}
	} else if err := all.data.Validate(); err != nil {
		t.Fatal(err)
	}
}

func BenchmarkReadCSV(b *testing.B) {
	const times, positions = 1000, 1000
	shuffled := rand.New(rand.NewPCG(1, 2)).Perm(times * positions)
	for _, c := range []struct {
		name, format string
		point        func(row int) int
	}{
		{"by time", plainRow, func(row int) int { return row }},
		{"by time, 6 digits", "%.6g,%.6g,%.6g\n", func(row int) int { return row }},
		{"by position", plainRow, func(row int) int { return row%times*positions + row/times }},
		{"shuffled", plainRow, func(row int) int { return shuffled[row] }},
	} {
		b.Run(c.name, func(b *testing.B) {
			text := []byte("t,x,u\n")
			for row := range times * positions {
				t, x := 0.4*float64(c.point(row)/positions), 0.098174770424681*float64(c.point(row)%positions)
				text = fmt.Appendf(text, c.format, t, x, math.Sin(x-2*t))
			}
			path := write(b, b.TempDir(), "grid.csv", string(text))
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				mustRead(b, Options{}, path)
			}
		})
	}
}

func TestShortNumbersAreParsedAsStrconvDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(rapid.StringMatching(`-?\d{0,14}\.?\d{0,14}|\d\.\d{15,19}([eE][-+]0\d)?|\d\.\d{0,9}e[-+]\d{1,3}|9007199254740\d{3}(\.[05]0?)?|[-+.\d/:e]{0,7}`), 30, 30).Draw(t, "texts") {
			for _, text := range []string{text, text + ",12345678"} {
				got, length, _ := scanShort(text)
				if want, err := strconv.ParseFloat(text[:length], 64); length > 0 && (err != nil || math.Float64bits(got) != math.Float64bits(want)) {
					t.Fatalf("%q gives %g, want %g, %v", text, got, want, err)
				}
			}
		}
	})
}

// Quotes keep a row from the quick way for plain ones.
func TestPlainRowsAreReadAsQuotedOnesAre(t *testing.T) {
	cells := rapid.SampledFrom([]string{"1", "1", "1", "12", "1.5", "1.5", "1.55", "-0", "0", " 2", "1e-03", "1e5", "", "3,5", "x"})
	rapid.Check(t, func(t *rapid.T) {
		end := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "end")
		plain := "t;u" + end + strings.Repeat("0;0"+end, 50)
		quoted := plain
		for _, row := range rapid.SliceOfN(rapid.SliceOfN(cells, 2, 2), 0, 20).Draw(t, "rows") {
			plain, quoted = plain+strings.Join(row, ";")+end, quoted+`"`+strings.Join(row, `";"`)+`"`+end
		}
		outcome := func(text string) string {
			table, err := parseBytes("flow.csv", []byte(text), sampleRules(Options{}))
			if err != nil {
				return err.Error()
			}
			return fmt.Sprint(table.columns[0].Values, table.columns[0].err, table.columns[1].Values, table.columns[1].err)
		}
		if got, want := outcome(plain), outcome(quoted); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	})
}
