# shellcheck shell=bash
# Makes conda-forge environments, and points the build at one.

# shellcheck source=scripts/lib/common.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"
# shellcheck source=scripts/lib/micromamba.sh
source "$root/scripts/lib/micromamba.sh"

is_plain_path() { [[ $1 =~ ^/[A-Za-z0-9_./+-]*$ && ${#1} -le 200 ]]; }

# conda-forge's compilers write their own path, unquoted, into command lines. So under a checkout whose path
# has a space or the like, environments go to the first plain folder that is ours alone.
environments_folder() {
  local folder checkout
  if is_plain_path "$build_root"; then
    echo "$build_root/environments"
    return
  fi
  checkout=$(sha256sum <<<"$root")
  for folder in "${XDG_CACHE_HOME:-${HOME:-}/.cache}/isolens" "/var/tmp/isolens-$UID"; do
    if is_plain_path "$folder" && (umask 077 && mkdir -p "$folder") && [[ -O $folder && ! -L $folder ]]; then
      echo "$folder/${checkout:0:12}"
      return
    fi
  done
  die "the compilers cannot be installed under '$root'; set XDG_CACHE_HOME to a path with no spaces"
}

# usage: create_environment FILE PREFIX [LOCAL_CHANNEL]
create_environment() {
  local file=$1 prefix=$2 manager packages
  # A shell that was set up for one of these may have it only as a function, which names it in a variable.
  for manager in micromamba mamba "${MAMBA_EXE:-}" conda "${CONDA_EXE:-}" ""; do
    if have "$manager"; then break; fi
  done
  if [[ -z $manager ]]; then
    manager=$build_root/micromamba/bin/micromamba
    with_lock micromamba fetch_micromamba "$manager"
    export MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$(dirname -- "$prefix")/.micromamba}
  fi
  say "installing ${file#"$root/"} into $prefix with ${manager##*/}"
  rm -rf -- "$prefix"
  # Only as arguments do all three managers keep to conda-forge, whatever channels the user has set up.
  mapfile -t packages < <(sed -nE '/^dependencies:/,$ s/^ +- ([^ ]+).*/\1/p' "$file")
  # The toolkit is only compiled with, so the solver need not mind which driver this machine has.
  CONDA_OVERRIDE_CUDA=13 "$manager" create --yes --prefix "$prefix" --override-channels ${3:+--channel "$3"} \
    --channel conda-forge "${packages[@]}" ||
    die "${manager##*/} could not install ${file#"$root/"}; the cause is above"
}

update_environment() {
  local file=$1 prefix=$2 wanted
  wanted=$prefix$'\n'$(sed -E '/^[[:space:]]*(#|$)/d' "$file")
  if stamp_is "$prefix/isolens-stamp" "$wanted"; then return; fi
  create_environment "$file" "$prefix" </dev/null >&2
  printf '%s\n' "$wanted" >"$prefix/isolens-stamp"
}

# usage: need_environment NAME
# Sets `environment` to the prefix of environment.yml ("main") or of scripts/environments/NAME.yml.
need_environment() {
  local file=$root/scripts/environments/$1.yml
  if [[ $1 == main ]]; then file=$root/environment.yml; fi
  [[ $OSTYPE == linux* && $HOSTTYPE == x86_64 ]] ||
    die "these scripts set up x86-64 Linux only; docs/developers/building.md says how to build with CMake alone"
  environment=$(environments_folder)/$1
  with_lock "environment-$1" update_environment "$file" "$environment"
}

# usage: use_toolchain NAME
# Replaces the shell's build settings, so call it in a subshell if they matter afterwards.
use_toolchain() {
  need_environment "$1"
  unset CC CFLAGS CPPFLAGS CXXFLAGS CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH LD_LIBRARY_PATH \
    CUDAARCHS CUDAFLAGS CUDA_HOME CUDA_PATH CUDAToolkit_ROOT NVCC_APPEND_FLAGS NVCC_PREPEND_FLAGS \
    CMAKE_TOOLCHAIN_FILE PKG_CONFIG_PATH
  export PATH=$environment/bin:$PATH CONDA_PREFIX=$environment CMAKE_PREFIX_PATH=$environment
  # ccache knows GCC only by this name. Under another, each build folder would compile its own precompiled headers, and
  # so everything else.
  export CXX=$environment/bin/x86_64-conda-linux-gnu-g++ CUDACXX=$environment/bin/nvcc
  export CUDAHOSTCXX=$CXX
  # An RPATH, unlike a RUNPATH, wins over whatever the user has in LD_LIBRARY_PATH.
  export LDFLAGS="-Wl,--as-needed,--disable-new-dtags,-z,relro,-z,now,--allow-shlib-undefined"
  LDFLAGS+=" -Wl,-rpath,$environment/lib,-rpath-link,$environment/lib -L$environment/lib"
  export CMAKE_CXX_COMPILER_LAUNCHER=$environment/bin/ccache CMAKE_CUDA_COMPILER_LAUNCHER=$environment/bin/ccache
  export CCACHE_DIR=${CCACHE_DIR:-$build_root/ccache}
  # Without this, ccache passes over every file that uses a precompiled header.
  export CCACHE_SLOPPINESS=pch_defines,time_macros
  # Without this, ccache preprocesses each file that it does not hold, only for the compiler to do so again.
  export CCACHE_DEPEND=1
  # With this, presets share what they compile alike, though each has its precompiled headers in its own folder.
  export CCACHE_BASEDIR=$build_root
}

# usage: clang_flags_like COMPILER
# Prints the flags, one on each line, with which Clang uses the headers and libraries of that GCC.
clang_flags_like() {
  printf '%s\n' "--sysroot=$("$1" -print-sysroot)" "--target=$("$1" -dumpmachine)" \
    "--gcc-install-dir=$(dirname -- "$("$1" -print-libgcc-file-name)")"
}

# Does what use_toolchain does, but with Clang in place of GCC.
use_clang() {
  local tools
  need_environment clang
  tools=$environment/bin
  use_toolchain main
  CXXFLAGS="--no-default-config $(clang_flags_like "$CXX" | tr '\n' ' ')"
  export CXXFLAGS CXX=$tools/clang++ PATH=$PATH:$tools
}
