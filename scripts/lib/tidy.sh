# shellcheck shell=bash
# Runs clang-tidy on a build that GCC and nvcc were configured for.

# shellcheck source=scripts/lib/tidy_headers.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/tidy_headers.sh"

# Clang does not understand nvcc's flags, so CUDA files get their own.
tidy_one() {
  local output precompiled
  # shellcheck disable=SC2154 # tidy_files exports tidy_folder
  case $1 in
    *.cu | *.cuh | */kernels/cuda/*.h | kernels/cuda/*.h) set -- "$1" -- "@$tidy_folder/cuda-flags" ;;
    *.h) set -- "$1" -p "$tidy_folder" --extra-arg=-Wno-pragma-once-outside-header ;;
    *)
      precompiled=$(awk -F '\t' -v file="$(realpath -- "$1")" '$1 == file { print $2; exit }' "$tidy_folder/header-sets")
      set -- "$1" -p "$tidy_folder" ${precompiled:+--extra-arg=-include-pch "--extra-arg=$precompiled"}
      ;;
  esac
  # Printing at the end keeps parallel files' findings apart.
  output=$(clang-tidy --quiet "$@" 2>&1) && return
  grep -v 'warnings\? generated' <<<"$output"
  return 1
}

# usage: write_cuda_flags BUILD_DIR
write_cuda_flags() {
  local toolkit includes
  toolkit=$(dirname -- "$(dirname -- "$(cached_setting "$1" CMAKE_CUDA_COMPILER)")")
  includes=$toolkit/targets/x86_64-linux/include
  # Clang's CUDA wrapper includes this header of cuRAND, which is otherwise not needed.
  : >"$tidy_folder/curand_mtgp32_kernel.h"
  # Clang recognises a toolkit by this layout, which conda-forge's does not have.
  mkdir -- "$tidy_folder/toolkit"
  ln -s -- "$toolkit"/{bin,lib,nvvm} "$includes" "$tidy_folder/toolkit"
  # shellcheck disable=SC2154 # common.sh sets root
  printf '"%s"\n' -xcuda -std=c++20 --cuda-host-only --cuda-gpu-arch=sm_75 "--cuda-path=$tidy_folder/toolkit" \
    "${tidy_flags[@]}" "-I$root" "-I$root/src" "-isystem$includes" "-isystem$tidy_folder" >"$tidy_folder/cuda-flags"
}

# usage: tidy_files BUILD_DIR FILE...
tidy_files() (
  local compiler
  compiler=$(cached_setting "$1" CMAKE_CXX_COMPILER)
  # Clang uses GCC's headers, and GCC judges the warnings. -O2 and -fPIC change nothing that is checked, and let all
  # files share precompiled headers.
  tidy_flags=("--sysroot=$("$compiler" -print-sysroot)" "--target=$("$compiler" -dumpmachine)"
    "--gcc-install-dir=$(dirname -- "$("$compiler" -print-libgcc-file-name)")" -w -O2 -fPIC) || return
  tidy_folder=$(mktemp -d) || return
  trap 'rm -rf -- "$tidy_folder"' EXIT
  awk -v build="$1" -v flags="${tidy_flags[*]}" -f "$root/scripts/lib/tidy_commands.awk" \
    "$1/compile_commands.json" >"$tidy_folder/compile_commands.json" || return
  write_cuda_flags "$1" || return
  precompile_tidy_headers "$@" || return
  export tidy_folder
  export -f tidy_one
  # shellcheck disable=SC2016 # the inner shell expands it
  printf '%s\0' "${@:2}" | xargs -0 -n 1 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" bash -c 'tidy_one "$1"' tidy
)
