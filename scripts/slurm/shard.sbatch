#!/usr/bin/env bash
#SBATCH --job-name=textune
#SBATCH --requeue
#SBATCH --open-mode=append
# One task of the array. After a requeue or a lost node it continues from its journal.
# Arguments: TEXTUNE FOLDER SHARDS sweep|tune SPEC [FLAG...]
set -euo pipefail
textune=$1 folder=$2 shards=$3
shift 3

results=$folder/$SLURM_ARRAY_TASK_ID-of-$shards.json
if [[ -e $results ]]; then
  echo "$results is finished already"
  exit 0
fi
exec "$textune" "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" --resume -o "$results"
