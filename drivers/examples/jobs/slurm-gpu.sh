#!/usr/bin/env bash
# sbatch slurm-gpu.sh INPUT.toml
#SBATCH --job-name=kokkr
#SBATCH --nodes=1 --ntasks=1 --cpus-per-task=8 --gpus-per-task=1
#SBATCH --gres-flags=enforce-binding
#SBATCH --time=00:30:00
set -euo pipefail
input=${1:?usage: sbatch slurm-gpu.sh INPUT.toml}

# The host's threads build the operator. The task sees its own GPU alone, which Kokkos takes.
export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK OMP_PLACES=cores OMP_PROC_BIND=spread
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --cpu-bind=cores --gpu-bind=single:1 \
  kokkr green "$input" -o "${input%.toml}.h5" --report "${input%.toml}.json"
