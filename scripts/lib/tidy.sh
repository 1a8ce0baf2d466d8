# shellcheck shell=bash
# Runs clang-tidy on a build that GCC and nvcc were configured for.

# Clang does not understand nvcc's flags, so CUDA files get their own.
tidy_one() {
  local output
  # shellcheck disable=SC2154 # tidy_files exports these
  case $1 in
    *.cu | *.cuh | */kernels/cuda/*.h | kernels/cuda/*.h) set -- "$1" -- "@$tidy_folder/cuda-flags" ;;
    *.h) set -- "$1" -p "$tidy_folder" --extra-arg=-Wno-pragma-once-outside-header ;;
    *) set -- "$1" -p "$tidy_folder" ;;
  esac
  # GCC judges the warnings. Printing at the end keeps parallel files' findings apart.
  # shellcheck disable=SC2154
  output=$(clang-tidy --quiet --extra-arg="--sysroot=$tidy_sysroot" --extra-arg=-w "$@" 2>&1) && return
  grep -v 'warnings\? generated' <<<"$output"
  return 1
}

# usage: write_cuda_flags BUILD_DIR COMPILER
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
    "--gcc-install-dir=$(dirname -- "$("$2" -print-libgcc-file-name)")" "--target=$("$2" -dumpmachine)" \
    "-I$root" "-I$root/src" "-isystem$includes" "-isystem$tidy_folder" >"$tidy_folder/cuda-flags"
}

# usage: tidy_files BUILD_DIR FILE...
tidy_files() (
  local compiler
  compiler=$(cached_setting "$1" CMAKE_CXX_COMPILER)
  tidy_sysroot=$("$compiler" -print-sysroot) || return
  tidy_folder=$(mktemp -d) || return
  trap 'rm -rf -- "$tidy_folder"' EXIT
  # A file that is not in the build borrows a neighbour's flags, which must not be nvcc's.
  awk '/^\{/ { entry = "" } { entry = entry $0 "\n" } /^\}/ && entry !~ /"file": "[^"]*\.cu"/ { printf "%s", entry }
    /^[][]/' "$1/compile_commands.json" >"$tidy_folder/compile_commands.json" || return
  write_cuda_flags "$1" "$compiler" || return
  export tidy_folder tidy_sysroot
  export -f tidy_one
  # shellcheck disable=SC2016 # the inner shell expands it
  printf '%s\0' "${@:2}" | xargs -0 -n 1 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" bash -c 'tidy_one "$1"' tidy
)
