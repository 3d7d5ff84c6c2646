#!/usr/bin/env bash
# sbatch slurm-cpu.sh INPUT.toml
#SBATCH --job-name=kokkr
#SBATCH --nodes=1 --ntasks=1 --cpus-per-task=16
#SBATCH --hint=nomultithread
#SBATCH --time=01:00:00
set -euo pipefail
input=${1:?usage: sbatch slurm-cpu.sh INPUT.toml}

export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK OMP_PLACES=cores OMP_PROC_BIND=spread
# Some versions of srun do not inherit --cpus-per-task.
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores \
  kokkr green "$input" -o "${input%.toml}.h5" --report "${input%.toml}.json"
