# shellcheck shell=bash
# What the scripts beside this file share. It leaves them in the root of the checkout.

set -euo pipefail

say() { printf '==> %s\n' "$*"; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

if [[ -n ${Kokkos_ROOT:-} ]]; then
  [[ -d $Kokkos_ROOT ]] || die "Kokkos_ROOT is $Kokkos_ROOT, which is not a folder"
  Kokkos_ROOT=$(cd "$Kokkos_ROOT" && pwd -P)
fi
if [[ -n ${SAGITTA_DATA_DIR:-} ]]; then
  [[ -d $SAGITTA_DATA_DIR ]] || die "SAGITTA_DATA_DIR is $SAGITTA_DATA_DIR, which is not a folder"
  SAGITTA_DATA_DIR=$(cd "$SAGITTA_DATA_DIR" && pwd -P)
fi
cd "$(dirname "${BASH_SOURCE[0]}")/.."

job_count=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

has_apt() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

# install_packages NAME...: installs those of these Debian packages that are missing.
install_packages() {
  if ! has_apt; then
    say "There is no apt here. Install your system's equivalents of these Debian packages: $*"
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "there is no sudo; as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq || say "Going on with the package lists at hand"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# read_arguments [host|cuda] ARGUMENT...: sets `kind` and `arguments`, or prints the calling
# script's opening comment as its help.
read_arguments() {
  kind=host
  case ${1:-} in
    host | cuda) kind=$1 && shift ;;
    -h | --help) sed -n '2,/^$/s/^# \{0,1\}//p' "ci/$(basename "$0")" && exit ;;
    '' | -*) ;;
    *) die "the first argument must be host or cuda, not '$1'" ;;
  esac
  # shellcheck disable=SC2034 # for the calling script
  arguments=("$@")
}

die_without_cuda_kokkos() {
  die "$1
A CUDA build needs:
  - the CUDA toolkit, with nvcc on PATH;
  - an install of Kokkos 5 configured with -DKokkos_ENABLE_CUDA=ON -DKokkos_ENABLE_SERIAL=ON and
    your GPU's architecture, such as -DKokkos_ARCH_HOPPER90=ON (Debian's package is Serial only):
    https://kokkos.org/kokkos-core-wiki/get-started/building-from-source.html
  - Kokkos_ROOT set to that install: Kokkos_ROOT=/path/to/kokkos ci/build cuda"
}

# check_kokkos KIND LOG: CMake passes over a Kokkos_ROOT that holds no Kokkos, without a word.
check_kokkos() {
  local found folder
  found=$(sed -n 's/^-- Sagitta uses Kokkos from //p' "$2")
  folder=${found% with back ends:*}
  if [[ $1 == cuda && ${found##*:} != *CUDA* ]]; then
    die_without_cuda_kokkos "found no Kokkos with CUDA${found:+, only $found}"
  elif [[ $1 == host && ${found##*:} == *CUDA* ]]; then
    die "the Kokkos in $folder has CUDA, so it cannot start without a GPU. Ask for 'cuda', or unset Kokkos_ROOT"
  elif [[ -n ${Kokkos_ROOT:-} && -n $found && $folder/ != "$Kokkos_ROOT"/* ]]; then
    die "Kokkos_ROOT is $Kokkos_ROOT, which holds no installed Kokkos (no KokkosConfig.cmake)"
  fi
}

# configure KIND FOLDER PARTS CMAKE_ARGUMENT...: PARTS is command, tests, benchmarks or all.
configure() {
  local kind=$1 folder=$2 parts=$3 tests=OFF benchmarks=OFF status=0
  shift 3
  local packages=(g++ cmake ninja-build libcli11-dev libcsv-dev libfast-float-dev libfmt-dev
    libtomlplusplus-dev zlib1g-dev)
  if [[ $kind == host && -z ${Kokkos_ROOT:-} ]]; then packages+=(libtrilinos-kokkos-dev); fi
  if [[ $parts == tests || $parts == all ]]; then tests=ON packages+=(libgtest-dev libgmock-dev); fi
  if [[ $parts == benchmarks || $parts == all ]]; then benchmarks=ON packages+=(libbenchmark-dev); fi
  install_packages "${packages[@]}"

  # A cache would keep the last run's Kokkos, compiler and flags. Compiled objects stay.
  mkdir -p "$folder"
  rm -f "$folder/CMakeCache.txt"
  say "Configuring $folder"
  cmake -S . -B "$folder" -G Ninja -DSAGITTA_BUILD_TESTS=$tests \
    -DSAGITTA_BUILD_BENCHMARKS=$benchmarks "$@" >"$folder/configure.log" 2>&1 || status=$?
  ((status == 0)) || cat "$folder/configure.log" >&2
  check_kokkos "$kind" "$folder/configure.log"
  ((status == 0)) || die "CMake could not configure $folder"
  grep 'Sagitta uses Kokkos' "$folder/configure.log"
}

# build KIND FOLDER PARTS CMAKE_ARGUMENT...
build() {
  configure "$@"
  say "Building $2"
  cmake --build "$2" --parallel "$job_count"
}

# run_tests FOLDER
run_tests() {
  say "Testing $("$1/sagitta" --version | tail -n 1)"
  # Tests run side by side, so their threads must neither spin nor be pinned to the same cores.
  OMP_PROC_BIND=${OMP_PROC_BIND:-false} OMP_WAIT_POLICY=${OMP_WAIT_POLICY:-passive} \
    ctest --test-dir "$1" --parallel "$job_count" --output-on-failure --no-tests=error \
    --timeout 900 --output-junit tests.xml
}
