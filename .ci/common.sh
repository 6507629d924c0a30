# Shared by the scripts in this folder: where things are, and how to build and run the bare-metal runner.
# shellcheck shell=bash
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m "${CARGO_TARGET_DIR:-$root/target}")
export CARGO_TARGET_DIR=$build
tools=${SINEW_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/sinew-tools}
PATH=$PATH:$tools/bin:$tools/qemu/usr/bin

bare_targets=(thumbv6m-none-eabi thumbv7em-none-eabihf riscv32imac-unknown-none-elf)
pico_targets=(thumbv6m-none-eabi thumbv8m.main-none-eabihf)
# These have `std`, and run under QEMU's user mode or Node.js.
hosted_targets=(i686-unknown-linux-musl aarch64-unknown-linux-musl powerpc64-unknown-linux-musl wasm32-wasip1)
declare -A processor=(
    [i686-unknown-linux-musl]=i686
    [aarch64-unknown-linux-musl]=aarch64
    [powerpc64-unknown-linux-musl]=powerpc64
    [wasm32-wasip1]=wasm32
    [thumbv6m-none-eabi]=Cortex-M0
    [thumbv7em-none-eabihf]=Cortex-M4F
    [riscv32imac-unknown-none-elf]=RV32IMAC
)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "error: $*" >&2
    exit 1
}

need() {
    local program
    for program; do
        command -v "$program" >/dev/null || fail "$program is missing; run .ci/setup"
    done
}

# Installs the packages of .ci/js, unless that is done.
install_js() {
    need node npm
    local js=$root/.ci/js
    cmp -s "$js/package-lock.json" "$js/node_modules/installed.json" && return
    (cd "$js" && npm ci --silent --ignore-scripts --no-audit --no-fund) || fail "npm cannot install .ci/js/package.json"
    cp "$js/package-lock.json" "$js/node_modules/installed.json"
}

# check_js FILE...: eslint, and tsc with checkJs, on files that are named from the project's root.
check_js() {
    install_js
    local modules=.ci/js/node_modules
    (cd "$root" && $modules/.bin/eslint --config .ci/js/eslint.config.mjs "$@" &&
        $modules/.bin/tsc --checkJs --noEmit --strict --skipLibCheck --module nodenext --typeRoots $modules/@types "$@") ||
        fail "eslint or tsc refuses $*"
}

# Runs a cargo command in the workspace of the boards.
boards_cargo() {
    (cd "$root/firmware/boards" && CARGO_TARGET_DIR=$build/boards cargo "$@")
}

# Runs a cargo command in the workspace of the benchmarks against other engines.
peers_cargo() {
    (cd "$root/tests/peers" && CARGO_TARGET_DIR=$build/peers cargo "$@")
}

# Builds every library, program and example as `cargo test` does, so that the two share their work, and the command as
# $scratch/sinew. `cargo run` would build all of it again, since the tests turn on more features.
build_workspace() {
    (cd "$root" && cargo build --quiet --locked --workspace --lib --bins --examples)
    cp "$build/debug/sinew" "$scratch"
    export SINEW=$scratch/sinew
}

# install_npm_package: packs core/ffi/js, and installs that into a new project in the working folder.
install_npm_package() {
    (cd "$root/core/ffi/js" && npm pack --silent --pack-destination "$scratch" >/dev/null)
    echo '{}' >package.json
    npm install --silent --offline --no-audit --no-fund "$scratch"/sinew-ffi-*.tgz
}

# One target at a time, since the Arm and RISC-V crates ask for features of critical-section that exclude each other.
build_runners() {
    local target
    for target in "${bare_targets[@]}"; do
        boards_cargo build --quiet --locked --release --package sinew-replay-emulated --bin sinew-replay-emulated --target "$target" ||
            fail "the runner does not build for $target; if that target is missing, run .ci/setup"
    done
}

build_hosted_runners() {
    boards_cargo build --quiet --locked --profile quick --package sinew-replay-desktop "${hosted_targets[@]/#/--target=}" ||
        fail "the runner does not build for ${hosted_targets[*]}; if one of them is missing, run .ci/setup"
}

# count_steps TRACE PROFILE: replays it on this machine, and prints the instructions of all its steps.
count_steps() {
    valgrind --quiet --tool=callgrind --toggle-collect='*measured_step*' --callgrind-out-file="$2" \
        "$build/boards/release/sinew-replay-desktop" "$1" >/dev/null || fail "$1 does not replay"
    awk '$1 == "totals:" && $2 > 0 { print $2; found = 1 } END { exit !found }' "$2" || fail "callgrind counted nothing"
}

runner() {
    echo "$build/boards/$1/release/sinew-replay-emulated"
}

# emulate TARGET TRACE [IMAGE]: replays TRACE in QEMU, prints the decoded log and returns the runner's exit status.
emulate() {
    local target=$1 trace=$2 image start end size machine
    image=${3:-$(runner "$target")}
    read -r end start < <(nm "$image" | awk '$3 ~ /^_recording_(end|start)$/ { printf "0x%s ", $1 } END { print "" }')
    size=$(wc -c <"$trace")
    if ((size > end - start - 4)); then
        echo "error: $trace has $size bytes, and the emulated flash holds $((end - start - 4)); record a shorter run"
        return 2
    fi
    # The length goes first, as a little-endian word.
    printf '%b' "$(printf '\\x%02x' $((size & 255)) $((size >> 8 & 255)) $((size >> 16 & 255)) 0)" |
        cat - "$trace" >"$scratch/flash.bin"
    case $target in
    thumbv6m*)
        machine=(qemu-system-arm -M microbit -global nrf51-soc.flash-size=0x400000 -global nrf51-soc.sram-size=0x400000)
        ;;
    thumbv7em*) machine=(qemu-system-arm -M mps2-an386) ;;
    thumbv7m*) machine=(qemu-system-arm -M mps2-an385) ;;
    riscv32*) machine=(qemu-system-riscv32 -M virt -bios none -cpu rv32,f=false,d=false) ;;
    esac
    timeout "${SINEW_EMULATOR_SECONDS:-600}" "${machine[@]}" -kernel "$image" -icount shift=0 \
        -display none -monitor none -serial none -nic none -semihosting-config enable=on,target=native \
        -device "loader,addr=$start,file=$scratch/flash.bin,force-raw=on" </dev/null |
        defmt-print -e "$image" --log-format '{s}'
}
