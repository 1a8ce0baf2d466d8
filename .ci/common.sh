# shellcheck shell=bash
# What .ci/run and .ci/release share.

# shellcheck source=scripts/lib/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/../scripts/lib/common.sh"
cd -- "$root" || exit

# Everything else comes from conda-forge, by way of the project's own scripts.
# usage: install_system_packages NAME...
install_system_packages() {
  local package missing=() as_root=()
  have dpkg-query || return 0
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# The public test data is not part of the project; it is used when it lies beside the checkout.
find_test_data() {
  if [[ -d ../shared/reference ]]; then export ISOLENS_REFERENCE_DIR=${ISOLENS_REFERENCE_DIR:-$root/../shared/reference}; fi
  if [[ -d ../shared/volumes ]]; then export ISOLENS_VOLUMES_DIR=${ISOLENS_VOLUMES_DIR:-$root/../shared/volumes}; fi
  if [[ -d ../shared/field ]]; then export ISOLENS_FIELD_DIR=${ISOLENS_FIELD_DIR:-$root/../shared/field}; fi
}

# usage: run_steps NAME...
# Calls the function step_NAME for each, and stops at the first that fails.
run_steps() {
  local step started
  for step in "$@"; do declare -F "step_$step" >/dev/null || usage; done
  install_system_packages ca-certificates curl git libgl1-mesa-dri libegl-mesa0 libegl1 libglx-mesa0 weston xvfb xz-utils
  find_test_data
  for step in "$@"; do
    echo "=== $step"
    started=$SECONDS
    "step_$step"
    echo "=== $step passed in $((SECONDS - started)) s"
  done
}
