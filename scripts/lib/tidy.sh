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
    */base/*windows/*) set -- "$1" -- "@$tidy_folder/windows-flags" ;;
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

# A group that passes stands for its members. One that does not may only have two private names that clash, so its
# members are then checked alone, which also gives the findings their true places.
tidy_unit() {
  local member status=0
  [[ -f $1.members ]] || { tidy_one "$1"; return; }
  clang-tidy --quiet --config-file=.clang-tidy -p "$tidy_folder" "$1" &>/dev/null && return
  while IFS= read -r member; do tidy_one "$member" || status=1; done <"$1.members"
  return "$status"
}

# usage: group_units FILE...
# Prints the groups, and then the files that are in none. The CPU's kernels include themselves, and so stay apart.
group_units() {
  local commands=$tidy_folder/compile_commands.json
  mkdir -- "$tidy_folder/groups"
  realpath -- "$@" >"$tidy_folder/units"
  awk -v folder="$tidy_folder/groups" -f "$root/scripts/lib/tidy_groups.awk" \
    <(grep '\.cpp$' "$tidy_folder/units" | grep -vF "$root/kernels/cpu/") "$commands" >"$commands.grouped" || return
  mv -- "$commands.grouped" "$commands"
  ls -S -- "$tidy_folder"/groups/*.cpp
  grep -vFxf <(cat -- "$tidy_folder"/groups/*.members) "$tidy_folder/units" || true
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

write_windows_flags() (
  use_mingw
  compiler=$ISOLENS_CROSS_TOOLS-g++
  # Clang does not find MinGW's headers by itself. GCC's own intrinsics are left out, since Clang has others.
  { "$compiler" -xc++ -E -v /dev/null 2>&1 | sed -n '/^ \/[^ ]*\(c++\|sysroot\)[^ ]*$/s/^ /-isystem/p' &&
    mingw_flags && printf '%s\n' -xc++ "--target=$("$compiler" -dumpmachine)" -w; } |
    sed 's/.*/"&"/' >"$tidy_folder/windows-flags"
)

# usage: tidy_files GROUPED BUILD_DIR FILE...
# GROUPED is true or false. Groups are several times as fast, but one member may hide that another lacks an include,
# or has a `using` that it does not use.
tidy_files() (
  local compiler grouped=$1
  shift
  compiler=$(cached_setting "$1" CMAKE_CXX_COMPILER)
  # Clang uses GCC's headers, and GCC judges the warnings. -O2 and -fPIC change nothing that is checked, and let all
  # files share precompiled headers.
  mapfile -t tidy_flags < <(clang_flags_like "$compiler")
  tidy_flags+=(-w -O2 -fPIC)
  tidy_folder=$(mktemp -d) || return
  trap 'rm -rf -- "$tidy_folder"' EXIT
  awk -v build="$1" -v flags="${tidy_flags[*]}" -f "$root/scripts/lib/tidy_commands.awk" \
    "$1/compile_commands.json" >"$tidy_folder/compile_commands.json" || return
  write_cuda_flags "$1" || return
  if [[ $* == */base/*windows/* ]]; then write_windows_flags || return; fi
  precompile_tidy_headers "$@" || return
  export tidy_folder
  export -f tidy_one tidy_unit
  if $grouped; then group_units "${@:2}"; else printf '%s\n' "${@:2}"; fi >"$tidy_folder/work" || return
  # shellcheck disable=SC2016 # the inner shell expands it
  xargs -d '\n' -a "$tidy_folder/work" -n 1 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" bash -c 'tidy_unit "$1"' tidy
)
