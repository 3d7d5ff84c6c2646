#!/usr/bin/env bash
# INPUT=copper.toml bsub < lsf-gpu.sh
#BSUB -J kokkr
#BSUB -n 1
#BSUB -R "affinity[core(5,same=socket):cpubind=core]"
#BSUB -gpu "num=1:j_exclusive=yes:aff=yes"
#BSUB -W 00:30
#BSUB -o kokkr.%J.out
#BSUB -e kokkr.%J.err
set -euo pipefail
input=${INPUT:?usage: INPUT=copper.toml bsub < lsf-gpu.sh}

# LSF shows the job one GPU, next to its cores, and Kokkos takes it.
export OMP_NUM_THREADS=5 OMP_PLACES=cores OMP_PROC_BIND=spread
kokkr green "$input" -o "${input%.toml}.h5" --report "${input%.toml}.json"
