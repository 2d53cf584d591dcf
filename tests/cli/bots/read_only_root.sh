# Run in a mount namespace of its own, from a test's folder. It makes all but that folder read-only, so that not even a
# faulty build can do harm, runs the mounts that it is given, and holds the namespace until its input ends.
set -eu
here=$(pwd -P)
mount --bind "$here" "$here"
awk '$4 !~ /^ro/ && $3 != "proc" { print $2 }' /proc/self/mounts | sort -u | while read -r point; do
    [ "$point" = "$here" ] || mount -o remount,bind,ro "$point" 2>/dev/null || true
done
for folder in / /usr /etc "$HOME"; do
    if [ -w "$folder" ]; then echo "$folder is still writable" >&2 && exit 1; fi
done
cd "$here"
eval "$1"
echo ready
read -r _
