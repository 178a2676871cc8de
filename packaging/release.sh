#!/usr/bin/env bash
# Makes stripped packages in target/dist. docs/internals/releasing.md says what each needs.
#
#   packaging/release.sh            on Linux, `linux windows`; on a Mac, `macos`
#   packaging/release.sh linux      a Debian package and a tarball
#   packaging/release.sh windows    a zip, built with MinGW
#   packaging/release.sh macos      an application, in a zip
set -euo pipefail
cd "$(dirname "$0")/.."

version=$(cargo pkgid --package agar | sed 's/.*[#@]//')
host=$(rustc --print host-tuple)
dist=$PWD/target/dist
export PATH=$PWD/target/tools/bin:$PATH

# Installs a cargo subcommand into target/tools, unless it is there.
install_tool() {
    command -v "$1" >/dev/null || cargo install --locked --root target/tools "$@"
}

# Builds the program. The arguments are cargo's.
build() {
    cargo rustc --locked --release --bin agar "$@" -- -C strip=symbols
}

# Makes an empty folder called $1 in target/dist, and prints its path.
fresh_folder() {
    rm -rf "${dist:?}/$1"
    mkdir -p "$dist/$1"
    echo "$dist/$1"
}

# Puts the manual into the folder $2, with the licences of all that is in the program for target $1.
add_documents() {
    install_tool cargo-about --version 0.9.3 --features cli
    mkdir -p "$2"
    cp -R README.md CHANGELOG.md LICENSE-MIT LICENSE-APACHE docs "$2"
    cp "$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html" "$2/LICENSE-RUST.html"
    cargo fetch --locked
    cargo about generate --frozen --fail --target "$1" --config packaging/about.toml \
        --output-file "$2/LICENSE-THIRD-PARTY.txt" packaging/third-party.hbs
}

linux() {
    local name=agar-$version-linux-${host%%-*} folder
    install_tool cargo-deb --version 3.8.0
    build
    # Cargo.toml lists what the Debian package takes from this folder.
    folder=$(fresh_folder linux)
    install -D target/release/agar "$folder/bin/agar"
    "$folder/bin/agar" extras "$folder/share" --exec agar >/dev/null
    mv "$folder/share/zsh/site-functions" "$folder/share/zsh/vendor-completions"
    add_documents "$host" "$folder/share/doc/agar"
    cargo deb --locked --no-build --no-strip --output "$dist"
    tar -C "$dist" -czf "$dist/$name.tar.gz" --owner 0 --group 0 --transform "s/^linux/$name/" linux
    rm -r "$folder"
}

windows() {
    local target=x86_64-pc-windows-gnu name=agar-$version-windows-x86_64 folder
    build --target $target
    folder=$(fresh_folder "$name")
    cp target/$target/release/agar.exe "$folder"
    add_documents $target "$folder"
    cp /usr/share/doc/mingw-w64-common/copyright "$folder/LICENSE-MINGW.txt"
    (cd "$dist" && rm -f "$name.zip" && zip -q -9 -r -m "$name.zip" "$name")
}

macos() {
    local app
    build
    app=$(fresh_folder agar.app)
    mkdir -p "$app/Contents/MacOS"
    cp target/release/agar "$app/Contents/MacOS"
    add_documents "$host" "$app/Contents/Resources"
    cp packaging/agar.icns "$app/Contents/Resources"
    sed "s/@VERSION@/$version/" packaging/Info.plist >"$app/Contents/Info.plist"
    codesign --sign - --options runtime --entitlements packaging/entitlements.plist "$app"
    ditto -c -k --keepParent "$app" "$dist/agar-$version-macos-${host%%-*}.zip"
    rm -r "$app"
}

if (($# == 0)); then
    if [[ $host == *-darwin ]]; then set -- macos; else set -- linux windows; fi
fi
for system in "$@"; do
    case $system in
    linux) linux ;;
    windows) windows ;;
    macos) macos ;;
    *)
        echo "usage: $0 [linux] [windows] [macos]" >&2
        exit 2
        ;;
    esac
done
ls -l "$dist"
