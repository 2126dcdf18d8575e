# shellcheck shell=bash
# What the other scripts share: installing packages, and building in build/.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

product_packages=(cmake g++ ninja-build pkg-config libassimp-dev libcpp-httplib-dev libcxxopts-dev libdraco-dev libfccp-dev
  libfmt-dev libisal-dev libmeshoptimizer-dev libopenexr-dev libstb-dev libtbb-dev libtinygltf-dev libtinyobjloader-dev
  libtomlplusplus-dev libwebp-dev libxsimd-dev nlohmann-json3-dev python3-dev python3-venv zlib1g-dev)
test_packages=(chromium chromium-driver ffmpeg gdal-bin jq libgl-dev libgmock-dev libgtest-dev libkissfft-dev
  libosmesa6-dev libpng-dev librapidcheck-dev libzstd-dev pngcheck python3-selenium)

install_missing() {
  local missing=() package as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Make sure that you have: ${missing[*]}" >&2
    return 0
  fi
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

python_tools=$root/build/python/bin

install_python_tools() {
  install_missing python3-dev python3-venv
  cmp -s "$root/scripts/requirements.txt" "$root/build/python/requirements.txt" && return
  python3 -m venv "$root/build/python"
  "$python_tools/pip" install --quiet --disable-pip-version-check -r "$root/scripts/requirements.txt" >&2
  cp "$root/scripts/requirements.txt" "$root/build/python"
}

configure_product() {
  install_missing "${product_packages[@]}"
  [[ -f $root/build/build.ninja ]] || cmake -S "$root" --preset release -DSPINDRIFT_TESTS=OFF >&2
}

configure_with_tests() {
  install_missing "${product_packages[@]}" "${test_packages[@]}"
  install_python_tools
  cmake -S "$root" --preset release -DSPINDRIFT_TESTS=ON -DSPINDRIFT_STRICT="${SPINDRIFT_STRICT:-OFF}" \
    -DSPINDRIFT_PYTHON=ON -DPython_EXECUTABLE="$python_tools/python" >&2
}

build() {
  cmake --build "$root/build" --parallel "$(nproc)" --target "$@" >&2
}

# Builds the CPU back end of a commit, unless that was done before, and prints the program's path.
build_commit() {
  local folder
  folder=$root/build/commits/$(git -C "$root" rev-parse --short=12 "$1^{commit}") || return
  if [[ ! -x $folder/build/spindrift ]]; then
    mkdir -p "$folder" && git -C "$root" archive "$1" | tar -x -C "$folder" &&
      cmake -S "$folder" -B "$folder/build" -G Ninja -DSPINDRIFT_CUDA=OFF -DSPINDRIFT_TESTS=OFF >&2 &&
      cmake --build "$folder/build" --parallel "$(nproc)" --target spindrift >&2 || return
  fi
  echo "$folder/build/spindrift"
}
