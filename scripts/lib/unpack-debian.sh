# unpack-debian.sh ARCHITECTURE PACKAGE...: unpacks packages of the unstable suite, and their dependencies, into this folder.
# apt gets lists and a cache of its own, so this machine's are untouched.
set -euo pipefail
architecture=$1
shift
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' 'Identifier: Packages' | sed -n 1p)
state=$PWD/apt
mkdir -p "$state"/{lists/partial,archives/partial,none}
touch "$state/status"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror unstable main" >"$state/sources.list"
own=(
  -o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/none" -o "Dir::State::Lists=$state/lists"
  -o "Dir::State::Status=$state/status" -o "Dir::Cache=$state" -o "Dir::Cache::Archives=$state/archives"
  -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture" -o Debug::NoLocking=true
)
apt-get -qq "${own[@]}" --error-on=any update
apt-get -qq "${own[@]}" install --yes --download-only --no-install-recommends "$@"
for package in "$state"/archives/*.deb; do dpkg-deb --extract "$package" .; done
rm -r "$state"
for folder in bin lib lib64; do [ -e $folder ] || ln -s usr/$folder .; done
