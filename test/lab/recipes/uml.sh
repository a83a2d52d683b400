# User-Mode Linux with rxe and siw built in.
tar -xf "$SOURCE/linux.tar.xz" --strip-components=1 --exclude='*/drivers/gpu/drm/amd/include'
cp "$RECIPES/uml.config" lab.config
make -s ARCH=um KCONFIG_ALLCONFIG=lab.config allnoconfig
make -s ARCH=um -j"$(nproc)" linux
mv linux "$OUT/linux"
