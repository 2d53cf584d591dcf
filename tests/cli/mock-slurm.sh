#!/bin/sh
# Stands in for sbatch, squeue and scancel, by the name that it is called by, with their options as Slurm's manuals
# give them. There are two clusters, each with one hidden partition. A job stays in the queue until the test removes
# its file. The folder that MOCK names holds:
#   CLUSTER.job       a queued job's script, with its task numbers in CLUSTER.tasks
#   calls             a line for each call
#   COMMAND.before    shell code that the command runs first; COMMAND.after, last
command=$(basename "$0")
cd "$MOCK" || exit 1
[ "$1" = --version ] && exec echo "slurm 22.05.8"
echo "$command" >>calls
cluster="" all=""
for word; do
    case $command$word in
    *--wrap=*) script=${word#--wrap=} ;;
    *--array=*) tasks=${word#--array=} ;;
    *--clusters=*) cluster=${word#--clusters=} ;;
    squeue--all) all=yes ;;
    scancel--all) echo "scancel: unrecognized option '--all'" >&2 && exit 1 ;;
    esac
done
[ -e "$command.before" ] && eval "$(cat "$command.before")"
queue=${cluster:-home}
case $command in
sbatch)
    echo "$tasks" >"$queue.tasks"
    echo "$script" >new && mv new "$queue.job"
    echo "Maintenance on Friday"
    echo "7${cluster:+;$cluster}"
    ;;
squeue)
    [ -n "$cluster" ] && echo "CLUSTER: $cluster"
    [ -e "$queue.job" ] && [ -n "$all" ] && [ -z "$SQUEUE_PARTITION" ] && echo "7_[1]"
    ;;
scancel) [ -z "$SCANCEL_STATE" ] && rm -f "$queue.job" ;;
esac
[ -e "$command.after" ] && eval "$(cat "$command.after")"
exit 0
