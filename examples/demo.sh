#!/usr/bin/env bash
# The main job: a table in, a density out. Usage: demo.sh [FILE [options of densketch fit]]
set -euo pipefail

say() { printf '\n# %s\n' "$1"; }

# Prints a command, then runs it.
show() {
  printf '\n$ %s\n' "$1"
  eval "$1"
}

# Draws the grid on standard input: bars for one column, and shades for two.
draw() {
  python -c '
import csv, sys
import numpy as np

names, *rows = csv.reader(sys.stdin)
*axes, pdf = np.array(rows, float).T
heights = pdf / pdf.max()
if len(axes) == 1:
    for x, height in zip(axes[0], heights):
        print(f"{x:12.5g}", "█" * round(60 * height))
else:
    side = round(len(pdf) ** 0.5)
    shades = np.array(list(" ·░▒▓█"))[np.round(5 * np.sqrt(heights)).astype(int)]
    for y, line in zip(axes[1][:side][::-1], shades.reshape(side, side).T[::-1]):
        print(f"{y:12.5g} │" + "".join(2 * shade for shade in line).rstrip())
    print(f"{names[1]:>12} └ {names[0]} from {axes[0][0]:.5g} to {axes[0][-1]:.5g}")
'
}

on_simulated_data() {
  say "Two million web requests stream past, and leave a small sketch."
  show "densketch simulate requests -n 2e6 | densketch fit - -o monday.dsk"

  say "Sketches merge, so shards and days can be fitted apart."
  show "densketch simulate requests -n 1e6 --seed 1 | densketch fit - -o tuesday.dsk > /dev/null"
  show "densketch merge monday.dsk tuesday.dsk --frozen -o both.dsk"

  say "The density, with no bandwidth, range or transform to choose: a cache and a slow server."
  show "densketch pdf both.dsk --grid 24 --range latency_ms=2:71 --range bytes=500:23500 | draw"

  say "An ordinary request, and two strange ones."
  show "printf 'latency_ms,bytes\n8,2000\n900,2000\n8,500000\n' | densketch pdf both.dsk - --log"

  say "Eight real requests that stand in for a million."
  show "densketch simulate requests -n 1e6 | densketch sample - -n 8"

  say "Did anything change between the two days?"
  show "densketch diff monday.dsk tuesday.dsk"

  say "A port scan hides in ordinary traffic. One alarm names the scanner, and a record marks its end."
  show "densketch simulate scan -n 200000 2> /dev/null | densketch watch - --window 1s"
}

on_a_file() {
  show "densketch fit $(printf '%q ' "$@")-o model.dsk"
  local columns
  columns=$(densketch info model.dsk --json 2> /dev/null |
    python -c 'import json, sys; print(len(json.load(sys.stdin)["columns"]))')
  if [ "$columns" -le 2 ]; then
    say "The density."
    show "densketch pdf model.dsk --grid 24 | draw"
  else
    say "To see the density drawn, choose one or two columns with -c."
  fi
}

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
start=$PWD
cd "$folder"
if [ $# -eq 0 ]; then
  on_simulated_data
elif [[ $1 == /* || $1 == - ]]; then
  on_a_file "$@"
else
  on_a_file "$start/$1" "${@:2}"
fi
