#!/usr/bin/env bash
# The main job: a table in, a density out. Usage: demo.sh [FILE [options of densketch fit]]
set -euo pipefail

say() { printf '\n# %s\n' "$1"; }

# Prints a command, then runs it.
show() {
  printf '\n$ %s\n' "$1"
  eval "$1"
}

on_simulated_data() {
  say "Two million web requests stream past, and leave a small sketch."
  show "densketch simulate requests -n 2e6 | densketch fit - -o monday.dsk"

  say "Sketches merge, so shards and days can be fitted apart."
  show "densketch simulate requests -n 1e6 --seed 1 | densketch fit - -o tuesday.dsk > /dev/null"
  show "densketch merge monday.dsk tuesday.dsk --frozen -o both.dsk"

  say "The density, with no bandwidth, range or transform to choose: a cache and a slow server."
  show "densketch plot both.dsk"

  say "The tail of the latency, among large responses."
  show "densketch query both.dsk --quantile p50,p99 --given 'bytes>1e5'"

  say "An ordinary request, and two strange ones."
  show "printf 'latency_ms,bytes\n8,2000\n900,2000\n8,500000\n' | densketch score both.dsk -"

  say "Eight real requests that stand in for a million."
  show "densketch simulate requests -n 1e6 | densketch sample - -n 8"

  say "Did anything change between the two days?"
  show "densketch diff monday.dsk tuesday.dsk"

  say "A port scan hides in ordinary traffic. One alarm names the scanner, and a record marks its end."
  show "densketch simulate scan -n 200000 2> /dev/null | densketch watch - --window 1s"
}

on_a_file() {
  show "densketch fit $(printf '%q ' "$@")-o model.dsk"
  show "densketch plot model.dsk"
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
