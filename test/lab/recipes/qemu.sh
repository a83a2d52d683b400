# Debian's own kernel, and an initial disk with the modules that the guest needs.
image=$({ apt-cache depends linux-image-6.12-amd64 2>/dev/null || apt-cache depends linux-image-amd64; } |
  sed -n 's/.*Depends: \(linux-image-6\.12\..*\)/\1/p')
release=${image#linux-image-}
version=${release%-amd64}
apt-get download -qq "$image" "linux-headers-$release" "linux-headers-$version-common" "linux-kbuild-$version"
tar -xf "$SOURCE/linux.tar.xz" --strip-components=3 linux-source-6.12/drivers/infiniband/{sw/siw,core} &
for package in *.deb; do dpkg-deb --extract "$package" root; done
wait $!
[ -d root/lib/modules ] || ln -s usr/lib root/lib

# Debian leaves siw out. Its headers expect to be in /usr/src, and ask for pahole if they find a vmlinux.
headers=$PWD/root/usr/src/linux-headers
echo "include $headers-$version-common/Makefile" >"$headers-$release/Makefile"
rm -f "$headers-$release/vmlinux"
make -s -j"$(nproc)" -C "$headers-$release" M="$PWD/sw/siw" CONFIG_RDMA_SIW=m modules
install -D sw/siw/siw.ko "root/lib/modules/$release/extra/siw.ko"
depmod --basedir root "$release"

mkdir -p disk/{bin,modules,job,mnt}
install /bin/busybox disk/bin/busybox
install "$RECIPES/qemu-init" disk/init
# Numbered, so that loading them by name loads each after those it depends on.
modprobe --dirname root --set-version "$release" --show-depends --all \
  virtio_pci virtio_net 9p 9pnet_virtio overlay crc32_generic crc32c_generic \
  dummy veth sch_netem 8021q bonding macvlan rdma_rxe siw rdma_ucm |
  awk '$1 == "insmod" && !seen[$2]++ { print 100 + NR, $2 }' |
  while read -r number module; do
    xz --decompress --stdout --force "$module" >"disk/modules/$number-$(basename "$module" .xz)"
  done
(cd disk && find . | cpio --create --format=newc --quiet) >"$OUT/initrd"
cp "root/boot/vmlinuz-$release" "$OUT/vmlinuz"
