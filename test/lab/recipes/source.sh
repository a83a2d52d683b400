# Debian's kernel source, which both guests are built from. It is unpacked, never installed.
apt-get download -qq linux-source-6.12
dpkg-deb --extract linux-source-6.12_*.deb .
mv usr/src/linux-source-6.12.tar.xz "$OUT/linux.tar.xz"
