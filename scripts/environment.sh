# shellcheck shell=bash
# The conda environments of ./run and .ci/run.

# make_environment FILE PREFIX: installs FILE's packages into PREFIX, unless they are there.
make_environment() {
  local file=$1 prefix=$2 tool packages
  cmp -s "$file" "$prefix/installed.yml" && return
  if ! tool=$(type -P micromamba || type -P mamba || type -P conda); then
    echo "run: needs micromamba, mamba or conda on PATH; install one from https://conda-forge.org/download/" >&2
    exit 3
  fi
  if [[ $prefix == *[[:space:]]* ]]; then
    echo "run: nvcc cannot work under a path with a space in it; move the checkout" >&2
    exit 3
  fi
  echo "Installing the packages of ${file##*/} into $prefix" >&2
  rm -rf "$prefix"
  # The three tools read a file's channels differently, and agree on this form.
  mapfile -t packages < <(sed -n '/^dependencies:/,$s/^  - //p' "$file")
  "$tool" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}" >&2
  cp "$file" "$prefix/installed.yml"
}

# use_toolchain ROOT: points CMake at the environment. Conda's own activation differs from tool to tool.
use_toolchain() {
  local prefix=$1/.conda
  export PATH=$prefix/bin:$PATH CMAKE_PREFIX_PATH=$prefix
  export CXX=x86_64-conda-linux-gnu-c++ CUDAHOSTCXX=x86_64-conda-linux-gnu-c++ CUDACXX=nvcc
  unset CXXFLAGS CUDAFLAGS LDFLAGS NVCC_PREPEND_FLAGS
}
