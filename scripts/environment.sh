# shellcheck shell=bash
# The conda environments of ./run and .ci/run.

# home_of PREFIX: where that environment really lies. nvcc and conda's compilers split their own path at a space, so
# under such a path it lies in the user's cache, and PREFIX is a link to it.
home_of() {
  if [[ $1 == *[[:space:]]* ]]; then
    echo "${XDG_CACHE_HOME:-$HOME/.cache}/warpscope/$(sha256sum <<<"$1" | cut -c1-12)"
  else
    echo "$1"
  fi
}

# make_environment FILE PREFIX: installs FILE's packages into PREFIX, unless they are there.
make_environment() {
  local file=$1 prefix tool packages log
  prefix=$(home_of "$2")
  cmp -s "$file" "$prefix/installed.yml" && [[ $2 -ef $prefix ]] && return
  if ! tool=$(type -P micromamba || type -P mamba || type -P conda); then
    echo "run: needs micromamba, mamba or conda on PATH; install one from https://conda-forge.org/download/" >&2
    exit 3
  fi
  if [[ $prefix == *[[:space:]]* ]]; then
    echo "run: nvcc cannot work under $prefix; set XDG_CACHE_HOME to a folder with no space in its path" >&2
    exit 3
  fi
  echo "Installing the packages of ${file##*/} into $prefix" >&2
  rm -rf "$prefix" "$2"
  # The three tools read a file's channels differently, and agree on this form.
  mapfile -t packages < <(sed -n '/^dependencies:/,$s/^  - //p' "$file")
  # The CUDA packages ask for a driver of their version if the machine has one. Building needs none, and the program
  # says so itself if the driver is too old. --quiet would hide the reason of a failure, so the output is held back.
  if ! log=$(CONDA_OVERRIDE_CUDA=13.0 "$tool" create --yes --prefix "$prefix" --override-channels \
    --channel conda-forge "${packages[@]}" 2>&1); then
    tail -n 40 <<<"$log" >&2
    echo "run: ${tool##*/} could not install the packages of ${file##*/}; its last words are above" >&2
    exit 3
  fi
  [[ $prefix == "$2" ]] || ln -s "$prefix" "$2"
  cp "$file" "$prefix/installed.yml"
}

# use_toolchain ROOT: points CMake at the environment. Conda's own activation differs from tool to tool.
use_toolchain() {
  local prefix
  prefix=$(home_of "$1/.conda")
  export PATH=$prefix/bin:$PATH CMAKE_PREFIX_PATH=$prefix
  export CXX=x86_64-conda-linux-gnu-c++ CUDAHOSTCXX=x86_64-conda-linux-gnu-c++ CUDACXX=nvcc
  export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
  unset CXXFLAGS CUDAFLAGS LDFLAGS NVCC_PREPEND_FLAGS
}

# use_mpi ROOT: installs MPI. Sets `mpi` to its folder, and the array `mpi_options` to CMake's options for it.
# shellcheck disable=SC2034
use_mpi() {
  make_environment "$1/packaging/mpi.yml" "$1/.conda-mpi"
  mpi=$(home_of "$1/.conda-mpi")
  mpi_options=(-DWARPSCOPE_MPI=ON -DMPI_CXX_LIB_NAMES=mpi "-DMPI_mpi_LIBRARY=$mpi/lib/libmpi.so" "-DMPI_CXX_HEADER_DIR=$mpi/include")
}

# use_clang ROOT: installs the linters and clang. Sets `tools` to their folder, `environment` to the build's, and the
# array `clang` to a command that compiles any of our C++ files against the build's headers.
# shellcheck disable=SC2034
use_clang() {
  make_environment "$1/environment.yml" "$1/.conda"
  make_environment "$1/.ci/lint.yml" "$1/.conda-lint"
  use_mpi "$1"
  tools=$(home_of "$1/.conda-lint")/bin
  environment=$(home_of "$1/.conda")
  clang=("$tools/clang" --driver-mode=g++ --no-default-config -std=c++20 -Qunused-arguments
    "--gcc-toolchain=$environment" "--sysroot=$environment/x86_64-conda-linux-gnu/sysroot"
    -I "$1/src" -I "$1/tests" -isystem "$environment/include" -isystem "$environment/targets/x86_64-linux/include"
    -isystem "$mpi/include"
    "-DWARPSCOPE_SOURCE_DIR=\"$1\"" -DWARPSCOPE_{VERSION,CUDA_VERSION,COMPILER,ENVIRONMENT,NVCC,NVCC_HOST}'=""')
}
