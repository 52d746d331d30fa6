# shellcheck shell=bash
# Debian sid, which has the newer Kokkos releases. Source it after common.sh.

debian_mirror() {
  # shellcheck disable=SC2016 # These are apt's variables.
  apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
    awk '$1 ~ /^(bookworm|trixie|oldstable|stable|sid)$/ && !found { print $2; found = 1 }'
}

# unpack_from_sid FOLDER PACKAGE...
# From the machine's own mirror, with signatures checked, and leaving the system's apt alone.
unpack_from_sid() {
  local folder=$1 work package
  shift
  work=$(mktemp -d)
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache")
  mkdir -p "$folder" "$work/lists/partial" "$work/cache/archives/partial"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) sid main" \
    >"$work/sources.list"
  "${apt[@]}" update
  (cd "$work" && "${apt[@]}" download "$@")
  for package in "$work"/*.deb; do dpkg-deb -x "$package" "$folder"; done
  rm -r "$work"
}
