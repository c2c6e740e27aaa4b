#!/usr/bin/env bash
# Measures weak and strong scaling, from one rank up to all of the job's, doubling each time.
#
#   sbatch scaling.sbatch PATH/TO/scripts/scaling [ITS OPTION]...
#
#SBATCH --job-name=scree-scaling
#SBATCH --ntasks=256
#SBATCH --exclusive
#SBATCH --time=00:40:00
set -euo pipefail

export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1} OMP_PROC_BIND=close OMP_PLACES=cores
export SRUN_CPUS_PER_TASK=$OMP_NUM_THREADS
# This is srun's --wait. If a rank is killed, the others would wait for it until the time limit.
export SLURM_WAIT=${SLURM_WAIT:-30}

# Unless the site has a default, srun starts tasks that MPI does not connect. This is its --mpi.
if [[ -z ${SLURM_MPI_TYPE:-} && ! $(scontrol show config) =~ MpiDefault\ *=\ *(pmi|cray) ]]; then
  export SLURM_MPI_TYPE=pmi2
  if [[ $(ldd "$(command -v scree || echo "${1%/*}/../build/bin/scree")") == *libopen-pal* ]]; then SLURM_MPI_TYPE=pmix; fi
fi

ranks=()
for ((count = 1; count <= SLURM_NTASKS; count *= 2)); do ranks+=("$count"); done
for kind in weak strong; do
  "$1" "$kind" --launcher "srun --ntasks" --ranks "${ranks[@]}" "${@:2}"
done
