# shellcheck shell=bash
# Installs the Debian or Ubuntu packages that the other scripts need.

# A linker, Mesa's Vulkan and OpenGL, and what a window needs from X11 and Wayland.
export RUN_PACKAGES="gcc libc6-dev libvulkan1 mesa-vulkan-drivers libx11-xcb1 libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2"
RUN_PACKAGES+=" libegl1 libgl1-mesa-dri libwayland-client0 libwayland-egl1"
# Two displays and keys to press, fonts to fall back on, and what the exported OpenGL calls are compiled with.
export TEST_PACKAGES="$RUN_PACKAGES xvfb xdotool weston fonts-dejavu-core fonts-wqy-microhei g++ libgl-dev libglu1-mesa-dev"
export SITE_PACKAGES="gcc libc6-dev xz-utils"

# Takes one list, separated by spaces.
install_missing() {
    local package wanted missing=() as_root=()
    read -ra wanted <<<"$1"
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. There, it would need: $1" >&2
        return
    fi
    for package in "${wanted[@]}"; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing missing packages: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}
