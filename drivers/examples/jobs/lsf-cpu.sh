#!/usr/bin/env bash
# INPUT=copper.toml bsub < lsf-cpu.sh
#BSUB -J kokkr
#BSUB -n 1
#BSUB -R "affinity[core(10,same=socket):cpubind=core:membind=localprefer]"
#BSUB -W 01:00
#BSUB -o kokkr.%J.out
#BSUB -e kokkr.%J.err
set -euo pipefail
input=${INPUT:?usage: INPUT=copper.toml bsub < lsf-cpu.sh}

# One thread on each core of a POWER8 socket.
export OMP_NUM_THREADS=10 OMP_PLACES=cores OMP_PROC_BIND=spread
kokkr green "$input" -o "${input%.toml}.h5" --report "${input%.toml}.json"
