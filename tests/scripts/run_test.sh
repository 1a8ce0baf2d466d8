#!/usr/bin/env bash
# Tests ./run in a copy of the project, on a machine whose package managers and compilers are mocks.
# usage: run_test.sh NAME, for the function test_NAME
set -euo pipefail
here=$(dirname -- "$(readlink -f -- "$0")")
top=$(realpath "$(mktemp -d)")
trap 'rm -rf "$top"' EXIT
project=$top/project

expect() {
  [[ $1 == "$2" ]] && return
  printf 'line %s: expected "%s", but got "%s"\n' "${BASH_LINENO[0]}" "$2" "$1"
  cat "$top/err"
  exit 1
}

copy_project() {
  mkdir -p "$project" "$top/bin" "$top/elsewhere"
  cp -r "$here"/../../{run,scripts,environment.yml,CMakePresets.json} "$project"
  for tool in bash cat chmod dirname flock install mkdir mv nproc readlink rm sed sha256sum sleep touch; do
    ln -s "$(type -P "$tool")" "$top/bin"
  done
}

add_manager() { install "$here/mock_manager" "$top/bin/$1"; }

# Publishes the mock as micromamba's release, and pins its checksum in the copy.
publish_micromamba() {
  local pins=$project/scripts/lib/micromamba.sh
  ln -s "$(type -P curl)" "$top/bin" || { echo "skipped: curl is not installed" && exit 77; }
  release=$top/releases/$(sed -n 's/^micromamba_version=//p' "$pins")/micromamba-linux-64
  install -D -m 644 "$here/mock_manager" "$release"
  sed -i "s/^micromamba_sha256=.*/micromamba_sha256=$(sha256sum <"$release" | cut -c 1-64)/" "$pins"
}

# usage: start [NAME=VALUE...] -- ARGUMENT...
start() {
  local variables=()
  while [[ $1 != -- ]]; do variables+=("$1") && shift; done
  env -i --chdir="$top/elsewhere" PATH="$top/bin" HOME="$top/home" MOCK_LOG="$top/log" \
    ISOLENS_MICROMAMBA_MIRROR="file://$top/releases" "${variables[@]}" "$project/run" "${@:2}" <<<typed
}

# Prints the exit code, and the mocks that did any work. The mock isolens exits with 3.
outcome() {
  local code=0
  : >"$top/log"
  start "$@" >"$top/out" 2>"$top/err" || code=$?
  echo "$code:" "$(xargs <"$top/log")"
}

test_passes_everything_through() {
  add_manager micromamba
  expect "$(outcome CXX=mine -- render 'two words' '' '*')" "3: micromamba cmake ninja"
  expect "$(<"$top/out")" "[$top/elsewhere][mine][$top/bin][typed][render][two words][][*]"
  expect "$(grep -c 'progress from' "$top/err")" 3
  expect "$(<"$project/build/daily/targets")" isolens
}

test_is_silent_and_idle_once_built() {
  add_manager micromamba
  expect "$(outcome --)" "3: micromamba cmake ninja"
  echo "# only a comment" >>"$project/environment.yml"
  expect "$(outcome --)" "3: "
  expect "$(<"$top/err")" ""
}

test_rebuilds_after_a_change_of_pins_or_place() {
  add_manager micromamba
  expect "$(outcome --)" "3: micromamba cmake ninja"
  echo "  - another=1" >>"$project/environment.yml"
  expect "$(outcome --)" "3: micromamba cmake ninja"
  mv "$project" "$top/moved"
  project=$top/moved
  expect "$(outcome --)" "3: micromamba cmake ninja"
}

test_prefers_micromamba_then_mamba_then_conda() {
  for manager in conda mamba micromamba; do
    add_manager "$manager"
    rm -rf "$project/build"
    expect "$(outcome --)" "3: $manager cmake ninja"
  done
}

test_fetches_micromamba_once() {
  publish_micromamba
  expect "$(outcome --)" "3: micromamba cmake ninja"
  rm -r "$release" "$project/build/environments"
  expect "$(outcome --)" "3: micromamba"
}

test_refuses_a_wrong_or_missing_download() {
  publish_micromamba
  echo "# altered" >>"$release"
  expect "$(outcome --)" "70: "
  expect "$(grep -c 'does not have the checksum' "$top/err")" 1
  rm "$release"
  expect "$(outcome --)" "70: "
  expect "$(grep -c 'cannot fetch micromamba' "$top/err")" 1
  expect "$(find "$project/build/micromamba" -type f)" ""
}

test_resumes_after_a_failure_at_any_step() {
  add_manager conda
  expect "$(outcome MOCK_FAIL=conda --)" "70: conda"
  expect "$(outcome MOCK_FAIL=cmake --)" "70: conda cmake"
  expect "$(outcome MOCK_FAIL=ninja --)" "70: cmake ninja"
  expect "$(<"$top/out")" ""
  expect "$(outcome --)" "3: ninja"
}

test_two_at_once_do_the_work_once() {
  publish_micromamba
  start MOCK_DELAY=0.3 -- >"$top/first" 2>>"$top/err" &
  start MOCK_DELAY=0.3 -- >"$top/second" 2>>"$top/err" &
  wait
  expect "$(xargs <"$top/log")" "micromamba cmake ninja"
  expect "$(cat "$top/first" "$top/second" | grep -o typed | xargs)" "typed typed"
}

test_works_under_a_path_with_spaces() {
  publish_micromamba
  mv "$project" "$top/my project"
  project="$top/my project"
  expect "$(outcome --)" "3: micromamba cmake ninja"
  expect "$(outcome --)" "3: "
}

copy_project
"test_$1"
