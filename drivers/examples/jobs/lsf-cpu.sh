#!/usr/bin/env bash
# INPUT=copper.toml bsub < lsf-cpu.sh
# If it ends with exit code 4, submit it again to go on.
#BSUB -J kokkr
#BSUB -n 4
#BSUB -R "span[ptile=2] affinity[core(10,same=socket):cpubind=core:membind=localprefer]"
#BSUB -W 01:00
#BSUB -o kokkr.%J.out
#BSUB -e kokkr.%J.err
set -euo pipefail
input=${INPUT:?usage: INPUT=copper.toml bsub < lsf-cpu.sh}

# One rank on each POWER8 socket, and one thread on each of its cores.
export OMP_NUM_THREADS=10 OMP_PLACES=cores OMP_PROC_BIND=spread
mpirun kokkr green "$input" -o "${input%.toml}.h5" --report "${input%.toml}.json" --restart --wall-time 3400
