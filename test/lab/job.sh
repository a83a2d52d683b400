# Runs in the guest: makes the two RDMA devices, runs /job/command, and leaves its output and status in /job.
set -e
export PATH=/usr/sbin:/usr/bin:/sbin:/bin
me=${LAB_HOST:-1}

add_device() { # RDMA device, driver, netdev, subnet, the card that a paired guest uses
  if [ -n "$LAB_HOST" ]; then ip link set "$5" name "$3"; else ip link add "$3" type dummy; fi
  ip -batch - <<<"address add $4.$me/24 dev $3"$'\n'"link set $3 mtu 9000 up"
  rdma link add "$1" type "$2" netdev "$3"
}
barrier() { # both guests of a pair reach the named point before either goes on
  : >"/job/$1-$me"
  while [ -n "$LAB_HOST" ] && [ ! -e "/job/$1-$((3 - me))" ]; do sleep 0.1; done
}

ip link set lo up
add_device rxe0 rxe roce0 192.0.2 eth0
add_device siw0 siw iw0 198.51.100 eth1
chmod 666 /dev/infiniband/*
ln -s /proc/self/fd /dev/fd
ln -s fd/1 /dev/stdout
ln -s fd/2 /dev/stderr
ulimit -l unlimited -n 65536

mkfifo -m 666 /dev/job-{stdout,stderr}
cat /dev/job-stdout >>"/job/stdout-$me" &
cat /dev/job-stderr >>"/job/stderr-$me" &
barrier ready
status=0
bash /job/command </dev/null >/dev/job-stdout 2>/dev/job-stderr || status=$?

# The copiers end with the last writer. A process that the command left behind gets a second to finish.
for ((tries = 0; tries < 20; tries++)); do
  [ -n "$(jobs -r)" ] || break
  sleep 0.05
done
echo $status >"/job/status-$me"
barrier done
