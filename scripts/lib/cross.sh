# shellcheck shell=bash
# Sets up the cross-compilers for Windows and for Arm, and the libraries that they link.

# shellcheck source=scripts/lib/environment.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/environment.sh"

debian_mirror() {
  local mirror=${ISOLENS_DEBIAN_MIRROR:-}
  if [[ -z $mirror ]] && have apt-get; then
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  fi
  [[ -n $mirror ]] || die "set ISOLENS_DEBIAN_MIRROR to the URL of a mirror of Debian, which holds the folder pool"
  echo "${mirror%/}"
}

# usage: build_libraries SYSTEM [-DNAME=VALUE...]
# Builds third_party/SYSTEM into the folder `built`, unless nothing has changed.
build_libraries() {
  local recipe=$root/third_party/$1 work=$build_root/$1-libraries wanted mirror
  wanted=$(find "$recipe" "$root/third_party/source_packages.cmake" -type f -print0 | sort -z | xargs -0 cat | sha256sum)
  if stamp_is "$built/isolens-stamp" "$wanted"; then return; fi
  mirror=$(debian_mirror)
  if [[ $1 == windows ]]; then unpack_wheels; fi
  cmake -GNinja -S "$recipe" -B "$work" --install-prefix "$built" "-DDEBIAN=$mirror" "${@:2}"
  # Each of these jobs is a whole build, which uses every core.
  ninja -C "$work" -j 2 -k 0 install
  echo "$wanted" >"$built/isolens-stamp"
}

unpack_wheels() {
  need_environment python
  "$environment/bin/python" -m pip install --quiet --upgrade --no-deps --only-binary :all: --platform win_amd64 \
    --require-hashes --requirement "$root/third_party/windows/wheels.txt" --target "$wheels"
  PYTHONPATH=$wheels "$environment/bin/python" -m glad --quiet --reproducible --generator c --api gl=3.3 --profile core \
    --extensions '' --out-path "$wheels/glad_source"
}

# usage: use_cross_compiler ENVIRONMENT TRIPLET
# It replaces the shell's build settings. CMake, Ninja and the fonts are those of Linux.
use_cross_compiler() {
  need_environment "$1"
  export ISOLENS_CROSS_TOOLS=$environment/bin/$2
  use_toolchain main
  export CMAKE_C_COMPILER_LAUNCHER=$CMAKE_CXX_COMPILER_LAUNCHER
  unset CXX LDFLAGS CMAKE_PREFIX_PATH
}

use_mingw() { use_cross_compiler mingw x86_64-w64-mingw32; }

# Prints the flags with which the source can be read for Windows, one on each line. Call use_mingw first.
mingw_flags() {
  printf '%s\n' -std=c++20 -DNOMINMAX -DWIN32_LEAN_AND_MEAN "-I$root" "-I$root/src"
  printf -- '-idirafter%s\n' "$CONDA_PREFIX"/{include,include/openjpeg-*,targets/x86_64-linux/include}
}

# Sets `ready_made`, `built` and `wheels` to the folders of the libraries.
use_windows_toolchain() {
  CONDA_SUBDIR=win-64 CONDA_OVERRIDE_WIN=10 need_environment windows
  ready_made=$environment/Library built=$environment-built wheels=$environment-wheels
  use_mingw
  export ISOLENS_CROSS_ROOTS="$built;$ready_made" ISOLENS_CUDA_RUNTIME=$wheels/nvidia/cuda_runtime
  export ISOLENS_CUDA_HEADERS=$CONDA_PREFIX/targets/x86_64-linux/include
  with_lock windows-libraries build_libraries windows "-DNATIVE=$CONDA_PREFIX" "-DREADY_MADE=$ready_made" \
    "-DWHEELS=$wheels" </dev/null >&2
}

use_arm_toolchain() {
  built=$(environments_folder)/arm-built
  use_cross_compiler arm aarch64-conda-linux-gnu
  export ISOLENS_CROSS_ROOTS=$built
  with_lock arm-libraries build_libraries arm </dev/null >&2
}
