# shellcheck shell=bash
# What the scripts share: installing packages and configuring builds. Messages go to standard error.
# CMAKE_BUILD_PARALLEL_LEVEL limits the number of jobs.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd -P)
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}

# The Debian 12 packages for one job.
packages_for() {
  case $1 in
    program)
      echo g++ cmake ninja-build libfmt-dev libtbb-dev libhwy-dev libcli11-dev nlohmann-json3-dev libfast-float-dev \
        libutfcpp-dev libtinygltf-dev libdraco-dev libmeshoptimizer-dev libpng-dev zlib1g-dev libembree-dev
      ;;
    viewer)
      echo libcpp-httplib-dev pkgconf
      # Debian's own would replace a Node.js from elsewhere.
      if ! command -v npm >/dev/null; then echo nodejs npm; fi
      ;;
    viewer-tests) if ! command -v "${CHROMIUM:-chromium}" >/dev/null; then echo chromium; fi ;;
    python) echo python3-dev python3-numpy python3-pybind11 pybind11-dev python3-setuptools python3-wheel python3-venv ;;
    python-tests) echo python3-matplotlib python3-pytest freedoom ;;
    tests) echo python3 libgtest-dev libgmock-dev libexpat1-dev libxxhash-dev assimp-testmodels pkgconf ;;
    benchmarks) echo libbenchmark-dev libbullet-dev time zdbsp ;;
    git) echo git ;;
    package) echo dpkg-dev file ;;
    windows) echo cmake ninja-build g++-mingw-w64-x86-64-posix googletest wine wine64 ;;
    fuzz) echo clang libclang-rt-14-dev ;;
    lint) echo clang-format clang-tidy shellcheck mypy ;;
  esac
}

is_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

# Debian's packages serve only Debian's Python, which another may come before on the path.
python=python3
if is_debian_12; then python=/usr/bin/python3; fi
# shellcheck disable=SC2034 # The other scripts use it.
with_python=(-DPARTITA_PYTHON=ON "-DPython_EXECUTABLE=$(command -v "$python" || echo "$python")")

# Prints the path of ruff, which Debian 12 lacks, after installing it in the build folder if need be.
find_ruff() {
  local version=0.16.9
  local folder=$root/build/ruff-$version
  if [[ ! -x $folder/bin/ruff ]]; then
    rm -rf "$folder"
    if command -v micromamba >/dev/null; then
      micromamba create --yes --quiet --no-deps --prefix "$folder" --channel conda-forge "ruff==$version"
    else
      "$python" -m venv "$folder" && "$folder/bin/pip" install --quiet "ruff==$version"
    fi >&2 || { echo "ruff $version could not be installed in $folder" >&2 && return 1; }
  fi
  echo "$folder/bin/ruff"
}

# Installs the viewer's linters and playwright-core, unless they are up to date.
install_viewer_tools() {
  local folder=$root/apps/viewer
  if [[ $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]]; then return; fi
  npm ci --prefix "$folder" --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error >&2
}

# install_for JOB...: installs what the jobs lack. Where it cannot, it lists their needs and leaves CMake to judge.
install_for() {
  local job package installed wanted=() missing=() as_root=()
  for job in "$@"; do
    for package in $(packages_for "$job"); do wanted+=("$package"); done
  done
  if ! is_debian_12; then
    echo "This needs CMake 3.25, a C++20 compiler and the equivalents of these Debian packages: ${wanted[*]}" >&2
    return
  fi

  installed=$(dpkg-query --show --showformat='<${Package} ${db:Status-Status}>' "${wanted[@]}" 2>/dev/null) || true
  for package in "${wanted[@]}"; do
    [[ $installed == *"<$package installed>"* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
      return
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  # One source that is out of reach fails the update, though the others may have all that is needed.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
    -o DPkg::Lock::Timeout=120 "${missing[@]}" >&2
}

# is_configured PRESET: false also for a build folder that was moved or copied along with the source.
is_configured() {
  local build=$root/build/$1
  [[ -f $build/build.ninja && -f $build/CMakeCache.txt ]] &&
    [[ $(sed -n 's/^CMAKE_HOME_DIRECTORY:INTERNAL=//p' "$build/CMakeCache.txt") -ef $root ]]
}

# configure PRESET [OPTION...]
configure() {
  local fresh=--fresh
  if is_configured "$1"; then fresh=; fi
  cmake -S "$root" --log-level=WARNING ${fresh:+"$fresh"} --preset "$@" >/dev/null
}

# configure_release [OPTION...]: the scripts share build/release. Each turns on the parts that it needs and none turns
# a part off, so going from one script to another rebuilds nothing. A folder that they make compiles in units, which is
# quickest from nothing; one made by `cmake --preset release` stays file by file, which is quickest after an edit.
configure_release() {
  if is_configured release; then
    configure release "$@"
  else
    configure release -DPARTITA_TESTS=OFF -DPARTITA_VIEWER=OFF -DCMAKE_UNITY_BUILD=ON "$@"
  fi
}

is_up_to_date() {
  is_configured release && [[ $(ninja -C "$root/build/release" -n "$1" 2>/dev/null) == *'no work to do'* ]]
}

# Until the calling subshell ends, other scripts wait here: two may start at once, as in a pipeline.
lock_release() {
  mkdir -p "$root/build"
  exec 9>"$root/build/release.lock"
  if command -v flock >/dev/null; then flock 9; fi
}

# make_release TARGET JOBS [OPTION...]: installs, configures and builds, unless TARGET is up to date. It leaves
# standard input and output alone.
make_release() (
  local target=$1 jobs
  read -ra jobs <<<"$2"
  shift 2
  exec </dev/null >&2
  # Ninja's dry run sees a build that is under way as work to do.
  if is_up_to_date "$target"; then return; fi
  lock_release
  install_for "${jobs[@]}"
  configure_release "$@"
  cmake --build "$root/build/release" --target "$target"
)
