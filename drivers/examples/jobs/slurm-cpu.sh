#!/usr/bin/env bash
# sbatch slurm-cpu.sh INPUT.toml
# If it ends with exit code 4, submit it again to go on.
#SBATCH --job-name=kokkr
#SBATCH --nodes=2 --ntasks-per-node=2 --cpus-per-task=16
#SBATCH --hint=nomultithread
#SBATCH --time=01:00:00 --signal=USR1@60
set -euo pipefail
input=${1:?usage: sbatch slurm-cpu.sh INPUT.toml}

export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK OMP_PLACES=cores OMP_PROC_BIND=spread
# Some versions of srun do not inherit --cpus-per-task.
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores \
  kokkr green "$input" -o "${input%.toml}.h5" --report "${input%.toml}.json" --restart
