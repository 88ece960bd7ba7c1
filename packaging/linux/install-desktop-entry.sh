#!/bin/sh
# Adds Tokenizer Inspector to this user's application menu and to "Open with".
# Run it again after moving the folder. With --remove, it takes the entry out.
set -eu
name=tokenizer-inspector
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/$name.desktop

case "${1:-}" in
"")
    mkdir -p "$data/applications"
    cp -R "$here/share/icons" "$data/"
    # Exec is unescaped twice, as a string and as a quoted argument, and % starts a field code.
    program=$(printf '%s' "$here/$name" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    grep -v '^Exec=' "$here/share/applications/$name.desktop" >"$entry"
    printf 'Exec="%s" %%F\n' "$program" >>"$entry"
    echo "Installed $entry"
    ;;
--remove)
    rm -f "$entry" "$data"/icons/hicolor/*/apps/$name.*
    echo "Removed $entry"
    ;;
*)
    echo "usage: $0 [--remove]" >&2
    exit 2
    ;;
esac
if command -v update-desktop-database >/dev/null && [ -d "$data/applications" ]; then
    update-desktop-database "$data/applications"
fi
