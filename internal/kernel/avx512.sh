#!/usr/bin/env bash
# Runs the tests of some packages on an emulated processor with AVX-512, which QEMU lacks. It needs Debian's
# bochs bochs-term bochsbios vgabios isolinux syslinux-common genisoimage cpio busybox-static, and downloads a Linux kernel.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/root" "$work/disc"
CGO_ENABLED=0 go test -c -o "$work/root/" "${@:-./internal/kernel}"
cd "$work"

cp /bin/busybox root
(ldd root/*.test 2>/dev/null || true) | awk '{ for (i = 1; i <= NF; i++) if ($i ~ /^\//) print $i }' | xargs -r cp --parents -t root # for tests that load a library
cat >root/init <<'END'
#!/busybox sh
/busybox mkdir /proc && /busybox mount -t proc proc /proc
result=passed
/busybox grep -q avx512f /proc/cpuinfo || result=failed
for test in /*.test; do $test -test.v -test.short || result=failed; done
echo "emulation $result"
/busybox sleep 1 && /busybox poweroff -f
END
chmod +x root/init
(cd root && find . | cpio -o -H newc --quiet) >disc/initrd

apt-get download -qq "$(apt-cache depends linux-image-cloud-amd64 | awk '/Depends/ {print $2}')"
dpkg --fsys-tarfile linux-image-*.deb | tar -xO --wildcards './boot/vmlinuz-*' >disc/linux
cp /usr/lib/ISOLINUX/isolinux.bin /usr/lib/syslinux/modules/bios/ldlinux.c32 disc
# Bochs 2.7 misstates the size of the compact saved state, and Linux would then turn AVX off.
echo 'default /linux initrd=/initrd console=ttyS0,115200 quiet mitigations=off clearcpuid=xsaves,xsavec' >disc/isolinux.cfg
genisoimage -quiet -o disc.iso -b isolinux.bin -no-emul-boot -boot-load-size 4 -boot-info-table disc

cat >bochsrc <<'END'
cpu: model=corei7_skylake_x, ips=200000000
megs: 512
ata0-master: type=cdrom, path=disc.iso, status=inserted
boot: cdrom
com1: enabled=1, mode=file, dev=console.txt
display_library: term
sound: driver=dummy
log: bochs.txt
END
echo continue >commands # for the debugger, in which Debian's build starts
TERM=xterm bochs -q -f bochsrc -rc commands </dev/null >/dev/null 2>&1 || true # powering off counts as a failure
cat console.txt
grep -q 'emulation passed' console.txt
