#!/usr/bin/env bash
# Times whole commands with hyperfine. Name some groups, or none for all: start paper cores sizes shapes.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -o "$work" ./cmd/deepmod
cp docs/examples/dye.csv "$work"
cd "$work"
PATH=$work:$PATH

measure() { hyperfine --shell=none --style basic --export-markdown table.md "$@" >/dev/null && cat table.md; }
# burgers TIMES PLACES is the command for every point of that grid.
burgers() { echo "deepmod train burgers --set data.simulate.grid.t.points=$1 --set data.simulate.grid.x.points=$2 --set data.samples=0"; }

for group in ${*:-start paper cores sizes shapes}; do
	case $group in
	start)
		deepmod train dye.csv --out dye >/dev/null 2>&1
		measure --warmup 2 --runs 20 'deepmod --help' 'deepmod inspect dye.csv' 'deepmod export dye --format sympy' \
			'deepmod export dye --format fields' 'deepmod simulate dye'
		;;
	paper) measure --runs 3 -L case ks,burgers,kdv,newell-whitehead 'deepmod train {case}' ;;
	cores) # in turns, since a machine's speed drifts; two runs at once show what its second core can give
		one='deepmod train ks --threads 1'
		for _ in $(seq 20); do
			hyperfine --style none --runs 1 --export-csv round.csv "$one" 'deepmod train ks --threads 2' "$one & $one; wait"
			awk -F, 'NR > 1 { s[NR] = $2 } END { printf "one core %.2f s, two %.2f s: %.2fx, where two runs give %.2fx\n", s[2], s[3], s[2] / s[3], 2 * s[2] / s[4] }' round.csv
		done
		;;
	sizes) measure --runs 2 -n 2000 "$(burgers 50 40)" -n 20,000 "$(burgers 200 100)" -n 2,000,000 "$(burgers 2000 1000)" ;;
	shapes) measure --runs 1 -L case lorenz,wave,fitzhugh-nagumo,advection-diffusion-2d,three-solitons,two-diffusions 'deepmod train {case}' ;;
	*) echo "unknown group $group" >&2 && exit 2 ;;
	esac
done
