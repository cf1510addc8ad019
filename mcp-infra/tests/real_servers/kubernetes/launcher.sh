#!/usr/bin/env bash
# Runs init.sh in namespaces of its own. A kubelet manages the cgroups that it starts in, so it gets new ones below ours.
groups=()
while IFS=: read -r _ controller path; do
    [[ -n $controller ]] && groups+=("/sys/fs/cgroup/${controller#name=}${path%/}/mcp-test-$$")
done </proc/self/cgroup
mkdir "${groups[@]}" || exit
for file in "${groups[@]/%//cpuset.cpus}" "${groups[@]/%//cpuset.mems}"; do
    [[ -e $file ]] && cat "${file%/*}/../${file##*/}" >"$file"
done
(
    for group in "${groups[@]}"; do echo "$BASHPID" >"$group/cgroup.procs" || exit; done
    exec setsid unshare --pid --fork --kill-child --mount --net --uts --ipc --cgroup bash init.sh
)
for _ in {1..50}; do
    find "${groups[@]}" -depth -type d -delete 2>/dev/null
    [[ -n $(find "${groups[@]}" -maxdepth 0 2>/dev/null) ]] || break
    sleep 0.1
done
