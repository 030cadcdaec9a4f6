#!/usr/bin/env bash
# Installs a .deb, uses it and removes it. Run it as root in a throwaway Debian with no Python.
set -euo pipefail
deb=$(realpath "${1:?usage: check-deb.sh FILE.deb}")
package=$(dpkg-deb --field "$deb" Package)
export DEBIAN_FRONTEND=noninteractive

fail() { echo "FAILED  $*" >&2; exit 1; }
as_user() { runuser --user analyst -- "$@"; }
install() { apt-get install -qq --no-install-recommends "$@" >/dev/null; }

apt-get update -qq
install "$deb"
# Before Xvfb brings libraries of its own. NVIDIA's are left out, as they need the driver.
lacking=$(find /usr/lib/deg-desk -type f -name '*.so*' -not -path '*/nvidia/*' -print0 |
  LD_LIBRARY_PATH=/usr/lib/deg-desk/_internal xargs -0 ldd 2>/dev/null |
  awk '/not found/ && !/libcuda\.|libnvidia-/ { print $1 }' | sort -u) || true
for library in $lacking; do
  [ -n "$(find /usr/lib/deg-desk -name "$library")" ] || fail "Depends does not bring $library"
done
echo "ok      install"

install xvfb xauth desktop-file-utils shared-mime-info
if command -v python3; then fail "this system has Python"; fi
grep -q 'x-deg-project:\*\.deg' /usr/share/mime/globs2 || fail "projects have no file type"
grep -q 'x-deg-project=deg-desk' /usr/share/applications/mimeinfo.cache || fail "nothing opens projects"
echo "ok      open projects from the desktop"

id analyst >/dev/null 2>&1 || useradd --create-home analyst
cd ~analyst
as_user deg models download
as_user xvfb-run --auto-servernum deg-desk --self-test

# A choice is decided by T5, which only transformers can load.
echo '{"properties": {"mood": {"enum": ["pleased", "angry"]}}}' >schema.json
echo 'The kettle leaked all over my floor and nobody answers. I am furious.' >letter.txt
as_user deg fill --schema schema.json letter.txt | grep '"mood": *"angry"' >/dev/null || fail "deg fill"
echo "ok      fill a choice"

# The window is closed once it has saved the letter, however slow the machine is.
as_user xvfb-run --auto-servernum bash -c 'deg-desk letter.txt &
  for _ in {1..300}; do grep -rqs kettle .local && break; sleep 1; done
  kill $! && wait $!'
mine=$(find . -name '*.deg')
[ -n "$mine" ] || fail "the window made no project"
apt-get purge -qq "$package" >/dev/null
left=$(find /usr -name '*deg[-_]desk*' -o -name deg)
[ -z "$left" ] || fail "removal left $left"
[ "$(find . -name '*.deg')" = "$mine" ] || fail "removal took a project"
echo "ok      remove, keeping the user's projects"
