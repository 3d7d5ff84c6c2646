#!/usr/bin/env bash
# sbatch slurm-gpu.sh INPUT.toml
# If it ends with exit code 4, submit it again to go on.
#SBATCH --job-name=kokkr
#SBATCH --nodes=1 --ntasks-per-node=4 --cpus-per-task=16 --gpus-per-task=1
#SBATCH --gres-flags=enforce-binding
#SBATCH --time=00:30:00 --signal=USR1@60
set -euo pipefail
input=${1:?usage: sbatch slurm-gpu.sh INPUT.toml}

# The host's threads build the operator. Each task sees its own GPU alone, and takes it.
export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK OMP_PLACES=cores OMP_PROC_BIND=spread
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores --gpu-bind=single:1 \
  kokkr green "$input" -o "${input%.toml}.h5" --report "${input%.toml}.json" --restart
