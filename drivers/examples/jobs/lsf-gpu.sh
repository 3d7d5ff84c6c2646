#!/usr/bin/env bash
# INPUT=copper.toml bsub < lsf-gpu.sh
# If it ends with exit code 4, submit it again to go on.
#BSUB -J kokkr
#BSUB -n 4
#BSUB -R "span[ptile=4] affinity[core(5,same=socket):cpubind=core]"
#BSUB -gpu "num=4:mode=shared:j_exclusive=yes:aff=yes"
#BSUB -W 00:30
#BSUB -o kokkr.%J.out
#BSUB -e kokkr.%J.err
set -euo pipefail
input=${INPUT:?usage: INPUT=copper.toml bsub < lsf-gpu.sh}

# The ranks of a node go round the GPUs that LSF shows them.
export OMP_NUM_THREADS=5 OMP_PLACES=cores OMP_PROC_BIND=spread
mpirun kokkr green "$input" -o "${input%.toml}.h5" --report "${input%.toml}.json" --restart --wall-time 1700
