# enter.sh LIBRARY_FOLDER COMMAND...
# Runs in a mount namespace of its own, where it replaces /sys/class with one that has a single InfiniBand port.
set -eu
mount -t tmpfs bypass /sys/class
device=/sys/class/infiniband/bypass0
export BYPASS_DIR=/sys/class/bypass LD_LIBRARY_PATH="$1${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
mkdir -p $BYPASS_DIR /sys/class/infiniband_verbs $device/ports/1/gids $device/ports/1/pkeys

put() { echo "$2" >"$device/$1"; }
put node_type '1: CA'
put ports/1/link_layer InfiniBand
put ports/1/state '4: ACTIVE'
put ports/1/pkeys/0 0xffff
put ports/1/gids/0 fe80:0000:0000:0000:0002:c903:0000:0001

shift
exec "$@"
