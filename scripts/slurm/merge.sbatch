#!/usr/bin/env bash
#SBATCH --job-name=textune-merge
#SBATCH --time=10
# Joins the array's shards. It fails, and keeps them, where one is missing.
# Arguments: TEXTUNE FOLDER SHARDS OUT.json
set -euo pipefail
textune=$1 folder=$2 shards=$3 output=$4

shopt -s nullglob
finished=("$folder"/*-of-"$shards".json)
if ((${#finished[@]} == 0)); then
  echo "every shard is missing; see the logs in $folder" >&2
  exit 1
fi
"$textune" merge "${finished[@]}" -o "$output"
rm -- "${finished[@]}"
